import type { VNode } from "preact";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { Outline, Trail } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { useLessonStore } from "../context.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { ScoringData } from "../experiments/withoutModel.ts";
import { createFrameChart } from "./charts.ts";
import { DraggableBox } from "./DraggableBox.tsx";
import { Player } from "./Player.tsx";
import { Tile } from "./Tile.tsx";

export function ScoringFigure({ data, clip }: ExperimentResult<ScoringData>): VNode {
  const store = useLessonStore();
  const { groundTruth, frame, scores } = data;
  const groundTruthBox = groundTruth[frame - 1];
  // Read from the store, so that the box follows the pointer without waiting for its scores.
  const box = clip.clampSettings(store.state.value.settings).box ?? data.box;
  return (
    <div class="lesson-tiles">
      <Tile
        span={8}
        title={t("Your box, and the truth (dashed)")}
        note={
          clip.groundTruth
            ? t("Drag the box, move it with the arrow keys, or draw another.")
            : t("There is no ground truth, so the marked box stands in for it, on one frame.")
        }
      >
        <FrameView
          image={data.image}
          label={t("The scene in false colour")}
          onBox={(box) => store.updateSettings({ box })}
          testId="lesson-frame"
        >
          <Trail boxes={groundTruth.filter((row) => row !== null)} colour="#56b4e9" />
          {groundTruthBox && <Outline box={groundTruthBox} kind="truth" />}
          <DraggableBox box={box} name={t("Your box")} onMove={(box) => store.updateSettings({ box })} />
        </FrameView>
        {groundTruth.length > 1 && <Player displayedFrame={frame} frameCount={groundTruth.length} />}
      </Tile>
      <Tile span={4}>
        <dl class="lesson-metrics">
          <div>
            <dt>{t("IoU on this frame")}</dt>
            <dd data-testid="lesson-iou">{(scores.ious[frame - 1] ?? 0).toFixed(2)}</dd>
          </div>
          <div>
            <dt>{t("AUC over all")}</dt>
            <dd data-testid="lesson-auc">{scores.auc.toFixed(2)}</dd>
          </div>
        </dl>
        <LinePlot
          title={t("Overlap with the truth")}
          yLabel="IoU"
          yRange={[0, 1]}
          height={180}
          onPick={(frame) => store.updateSettings({ frame })}
          {...createFrameChart(groundTruth.length, frame, [
            { label: "IoU", y: scores.ious, colour: "target" },
          ])}
        />
        <LinePlot
          title={t("The success curve")}
          xLabel={t("IoU needed")}
          yLabel={t("Share of frames")}
          xRange={[0, 1]}
          yRange={[0, 1]}
          height={210}
          series={[
            {
              label: t("Share of frames"),
              x: scores.success.map(([x]) => x),
              y: scores.success.map(([, y]) => y),
              colour: "target",
            },
          ]}
        />
      </Tile>
    </div>
  );
}
