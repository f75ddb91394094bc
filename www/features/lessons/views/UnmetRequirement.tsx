import type { VNode } from "preact";
import type { Rect } from "vlhtrack";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";
import type { Message } from "../course/lesson.ts";

interface Props {
  firstImage: ImageData;
  /** Undefined if the sequence lacks only a target. */
  message: Message | undefined;
  onBox: (box: Rect) => void;
}

/** Explains why the lesson cannot run on the user's sequence, or asks for a target box. */
export function UnmetRequirement({ firstImage, message, onBox }: Props): VNode {
  const store = useLessonStore();
  return (
    <div class="lesson-notice" data-testid="lesson-obstacle">
      <p role="status">
        {message ? t(...message) : t("Drag a box around something to follow, or mark it in the workbench.")}
      </p>
      {!message && <FrameView image={firstImage} label={t("The scene in false colour")} onBox={onBox} />}
      <button type="button" onClick={() => store.selectScene(store.state.peek().scene, false)}>
        {t("Use a simulated scene")}
      </button>
    </div>
  );
}
