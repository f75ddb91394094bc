import type { ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Activity } from "../../services/workers/protocol.ts";
import { type Phrase, t } from "../i18n/index.ts";

const STAGE_LABELS: Record<Activity["stage"], Phrase> = {
  bundle: "Downloading the program",
  device: "Checking the device",
  weights: "Downloading the model",
  model: "Unpacking the model",
  "warm-up": "Warming up the GPU",
  target: "Studying the target",
  "text-weights": "Downloading the text encoder",
  sentence: "Encoding the description",
  "grounding-weights": "Loading the grounding model",
  grounding: "Unpacking the model",
};

export function ActivityMeter({
  activity,
}: {
  activity: ReadonlySignal<Activity | undefined>;
}): VNode | null {
  if (!activity.value) return null;
  const { stage, bytes } = activity.value;
  const formatMegabytes = (byteCount: number): string => (byteCount / 1e6).toFixed(1);
  return (
    <p class="activity hint" data-testid="activity" data-stage={stage}>
      {t(STAGE_LABELS[stage])}
      {bytes &&
        `: ${formatMegabytes(bytes.loaded)}${bytes.total ? ` / ${formatMegabytes(bytes.total)}` : ""} MB`}
      {bytes?.total ? (
        <progress key="known" aria-label={t(STAGE_LABELS[stage])} value={bytes.loaded} max={bytes.total} />
      ) : (
        <progress key="unknown" aria-label={t(STAGE_LABELS[stage])} />
      )}
    </p>
  );
}
