import { findStartKeyframe } from "../model/target.ts";
import { formatError } from "../ui/i18n/errors.ts";
import { t } from "../ui/i18n/index.ts";
import type { AppStores } from "./appStores.ts";
import type { SequenceStore } from "./sequence/SequenceStore.ts";

export interface Status {
  state: "empty" | "loading" | "ready" | "tracking" | "paused" | "done" | "error";
  message: string;
  /** True if `message` says why the model did not load, which can be retried. */
  isModelError?: boolean;
}

/** Returns the instruction for a target that has no box. */
export function describeMarking({ canSelectByClick }: SequenceStore["annotation"]): string {
  return t(
    canSelectByClick.value ? "Drag a box around the target, or click it." : "Drag a box around the target.",
  );
}

function describeNextStep({ targets, annotation, plans, search }: SequenceStore): string {
  const target = targets.active.value;
  if (annotation.findingObject.value) return t("Looking for the object that you clicked…");
  if (search.state.value?.kind === "found") return t("Choose one of the outlined objects, or all of them.");
  if (search.state.value?.kind === "consent") return t("Accept the download to search, or drag a box.");
  if (search.needsBox.value) return t("Press Find to look for it, or drag a box around it.");
  if (!findStartKeyframe(target)) return describeMarking(annotation);
  if (target.results.counts.trackedCount === 0) return t("Ready to track.");
  const plan = plans.forward.value;
  return plan?.kind === "start" && plan.fromFrame
    ? t("Ready to track the change from frame {frame}.", { frame: plan.fromFrame })
    : t("Check the boxes. Draw on any frame to correct one.");
}

/** Derives the workbench's status from signals. Call it inside `computed` or a component. */
export function getStatus({ workspace, engine, settings }: AppStores): Status {
  if (workspace.opening.value) return { state: "loading", message: t("Opening the sequence…") };
  const sequence = workspace.sequence.value;
  const error = workspace.openError.value ?? sequence?.tracking.failure.value?.error;
  if (error) return { state: "error", message: formatError(error) };
  if (engine.modelError.value)
    return { state: "error", message: engine.modelError.value, isModelError: true };
  if (!sequence) return { state: "empty", message: t("Open a sequence to begin.") };

  if (sequence.search.isRunning.value)
    return { state: "loading", message: t("Looking for “{text}”…", { text: sequence.search.text.value }) };

  const modeName = settings.mode.value === "full" ? t("full mode") : t("fast mode");
  if (sequence.tracking.replayProgress.value)
    return { state: "tracking", message: t("Replaying earlier frames to restore the tracker…") };
  switch (sequence.phase.value) {
    case "idle":
      return { state: "ready", message: describeNextStep(sequence) };
    case "starting":
      return { state: "tracking", message: t("Getting ready to track…") };
    case "running":
      return { state: "tracking", message: t("Tracking in {how}…", { how: modeName }) };
    case "pausing":
      return { state: "tracking", message: t("Pausing after this frame…") };
    case "paused":
      return {
        state: "paused",
        message: t("Paused after frame {frame} of {frames}. Draw on any frame to correct its box.", {
          frame: sequence.tracking.position.value.frame,
          frames: sequence.info.frames,
        }),
      };
    case "done": {
      const count = sequence.targets.active.value.results.counts.boxCount;
      const phrase = count === 1 ? "Tracked 1 frame in {how}." : "Tracked {count} frames in {how}.";
      return { state: "done", message: t(phrase, { count, how: modeName }) };
    }
  }
}
