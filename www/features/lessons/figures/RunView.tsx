import type { ComponentChildren, VNode } from "preact";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { Outline } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import type { Clip } from "../Clip.ts";
import type { TrackerRun } from "../experiments/withModel.ts";

interface Props {
  clip: Clip;
  image: ImageData;
  run: TrackerRun;
  label: string;
  children?: ComponentChildren;
}

/** The last frame of `run`, with the tracker's box, the ground truth and the AUC so far. */
export function RunView({ clip, image, run, label, children }: Props): VNode {
  const frame = run.history.length;
  const [estimate, groundTruthBox] = [run.history.at(-1), clip.groundTruth?.[frame - 1]];
  return (
    <FrameView hideZoomButtons image={image} label={label} frame={frame} testId="lesson-frame">
      {children}
      {groundTruthBox && <Outline box={groundTruthBox} kind="truth" />}
      {estimate && (
        <Outline
          box={estimate.box}
          lost={estimate.lost}
          tag={estimate.lost ? t("lost") : undefined}
          testId="lesson-box"
        />
      )}
      {clip.groundTruth && <p class="lesson-score">{t("Score {auc}", { auc: run.scores.auc.toFixed(2) })}</p>}
    </FrameView>
  );
}
