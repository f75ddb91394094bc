import { useSignal } from "@preact/signals";
import type { TargetedFocusEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Rect } from "vlhtrack";
import { clipBox } from "../../../model/box.ts";
import {
  findStartKeyframe,
  GROUND_TRUTH_TARGET_ID,
  isSameBox,
  keepOnlyStart,
  removeCorrection,
  type Target,
} from "../../../model/target.ts";
import { useSequence } from "../../../stores/context.ts";
import { isCompleteRect, RectFields } from "../../../ui/components/RectFields.tsx";
import { t } from "../../../ui/i18n/index.ts";

/** The active target's box at the playhead. Typing a box has the same effect as drawing it. */
export function BoxFields(): VNode {
  const { info, busy, targets, playback, annotation } = useSequence();
  const target = targets.active.value;
  // During tracking the fields show the starting box, because the current one would only flicker.
  const frame = (busy.value && findStartKeyframe(target)?.frame) || playback.playhead.value;
  const box = target.results.at(frame)?.box;
  const draft = useSignal<Partial<Rect>>({});
  const fieldset = useRef<HTMLFieldSetElement>(null);
  const isDraftApplied = (): boolean =>
    Boolean(box) && isCompleteRect(draft.value) && isSameBox(clipBox(draft.value, info), box);
  useLayoutEffect(() => {
    // The clipped box must not replace the other fields while the user is still typing.
    const isTyping = fieldset.current?.contains(document.activeElement);
    if (!isTyping || !isDraftApplied()) draft.value = box ?? {};
  }, [box, frame, target.id, busy.value]);
  const onFocusOut = ({ currentTarget, relatedTarget }: TargetedFocusEvent<HTMLElement>): void => {
    if (box && !currentTarget.contains(relatedTarget as Node | null) && isDraftApplied()) draft.value = box;
  };
  const isDraftInvalid = draft.value !== box && isCompleteRect(draft.value) && !clipBox(draft.value, info);
  const editDraft = (value: Partial<Rect>): void => {
    draft.value = value;
    if (isCompleteRect(draft.value)) annotation.setBox(frame, draft.value, `box ${frame}`);
  };
  return (
    <fieldset
      ref={fieldset}
      onFocusOut={onFocusOut}
      aria-label={t("The box on frame {frame}, in pixels", { frame })}
    >
      <RectFields value={draft.value} invalid={isDraftInvalid} onInput={editDraft} />
      {busy.value ? (
        <p class="hint">{t("This is the starting box. Pause to make a correction.")}</p>
      ) : (
        <BoxHint target={target} frame={frame} />
      )}
    </fieldset>
  );
}

function BoxHint({ target, frame }: { target: Target; frame: number }): VNode {
  const { groundTruth, targets, playback, annotation } = useSequence();
  const start = findStartKeyframe(target);
  const { boxCount, trackedCount } = target.results.counts;
  const groundTruthBox = target.id === GROUND_TRUTH_TARGET_ID ? groundTruth[frame - 1] : undefined;
  const isGroundTruth = groundTruthBox && isSameBox(target.results.at(frame)?.box, groundTruthBox);
  return (
    <p class="hint">
      {isGroundTruth && `${t("This is the ground truth.")} `}
      {boxCount > 1
        ? t("Drag or click on a frame to correct it.")
        : t("Drag or click on any frame to start there.")}{" "}
      {start && start.frame !== frame && (
        <button type="button" class="link" onClick={() => playback.seek(start.frame)}>
          {t("Go to the start")}
        </button>
      )}
      {target.results.at(frame)?.kind === "correction" && (
        <button
          type="button"
          class="link"
          data-testid="remove-correction"
          onClick={() => targets.updateActive((active) => removeCorrection(active, frame))}
        >
          {t("Remove this correction")}
        </button>
      )}
      {boxCount > 1 && trackedCount === 0 && (
        <button
          type="button"
          class="link"
          data-testid="keep-only-start"
          onClick={() => targets.updateActive(keepOnlyStart)}
        >
          {t("Keep only the starting box")}
        </button>
      )}
      {groundTruthBox && !isGroundTruth && (
        <button
          type="button"
          class="link"
          data-testid="use-truth"
          onClick={() => annotation.applyGroundTruth(frame)}
        >
          {t("Use the ground truth")}
        </button>
      )}
    </p>
  );
}
