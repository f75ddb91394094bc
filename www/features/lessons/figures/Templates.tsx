import type { VNode } from "preact";
import { ImageCanvas } from "../../../ui/frame/ImageCanvas.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { useLessonStore } from "../context.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import { type ComparisonData, findLastInspection, type TrackerRun } from "../experiments/withModel.ts";
import { createSquareImage } from "../images.ts";
import { createFrameChart } from "./charts.ts";
import { Heatmap } from "./Heatmap.tsx";
import { getIouChartTitle } from "./labels.ts";
import { Player } from "./Player.tsx";
import { RunView } from "./RunView.tsx";
import { Tile } from "./Tile.tsx";

const ZERO_CHANGE_MAP = Array<number>(14 * 14).fill(0);

export function TemplatesFigure({ data, clip }: ExperimentResult<ComparisonData>): VNode {
  const store = useLessonStore();
  const [mamba, average, fixed] = data.runs as [TrackerRun, TrackerRun, TrackerRun];
  const inspection = findLastInspection(mamba);
  const updatingRuns = [
    { label: t("Running average"), run: average, colour: 1, pattern: 1 },
    { label: t("Mamba (DTUM)"), run: mamba, colour: 0, pattern: 0 },
  ];
  const allRuns = [{ label: t("Fixed"), run: fixed, colour: 2, pattern: 2 }, ...updatingRuns];
  const getDrifts = ({ history }: TrackerRun) =>
    history.map(({ inspection }, index) => (index === 0 ? 0 : (inspection?.dtum?.drift ?? null)));
  const changes = updatingRuns.flatMap(({ run }) =>
    run.history.map(({ inspection }) => Math.max(...(inspection?.dtum?.change ?? [0]))),
  );
  const onPick = (frame: number): void => store.updateSettings({ frame: Math.max(2, frame) });
  return (
    <div class="lesson-tiles">
      {allRuns.map(({ label, run }) => {
        const dtum = findLastInspection(run)?.dtum;
        const template = dtum?.template ?? inspection?.firstTemplate;
        return (
          <Tile key={label} span={4} narrowSpan={4} title={label} testId="lesson-lane">
            <RunView clip={clip} image={data.image} run={run} label={label} />
            <div class="lesson-row">
              <div class="lesson-template">
                <p>{t("Template")}</p>
                {template && <ImageCanvas image={createSquareImage(template)} label={t("Template")} />}
              </div>
              <div data-testid="lesson-learning" data-updated={dtum?.updated ?? false}>
                <p>{dtum ? (dtum.updated ? t("Changed here") : t("Waiting")) : t("Never changes")}</p>
                <Heatmap
                  values={dtum?.change ?? ZERO_CHANGE_MAP}
                  range={[0, Math.max(...changes) || 1]}
                  label={t("Changed here")}
                />
              </div>
            </div>
          </Tile>
        );
      })}
      <Tile
        span={12}
        note={t(
          "A template is 14 × 14 lists of numbers, drawn here as colours. The target is in its middle.",
        )}
      >
        <Player displayedFrame={data.frame} frameCount={clip.frameCount} minFrame={2} />
      </Tile>
      <Tile span={4}>
        <LinePlot
          title={getIouChartTitle(clip)}
          yLabel="IoU"
          yRange={[0, 1]}
          height={170}
          onPick={onPick}
          {...createFrameChart(
            clip.frameCount,
            data.frame,
            allRuns.map(({ run, ...style }) => ({ ...style, y: run.scores.ious })),
          )}
        />
      </Tile>
      <Tile span={4}>
        <LinePlot
          title={t("Drift from the first template")}
          yLabel={t("1 − cosine")}
          height={170}
          onPick={onPick}
          {...createFrameChart(
            clip.frameCount,
            data.frame,
            updatingRuns.map(({ run, ...style }) => ({ ...style, y: getDrifts(run) })),
          )}
        />
      </Tile>
      <Tile
        span={4}
        note={t("Inside Mamba, a larger step forgets more of its state, and takes in more of this frame.")}
      >
        <div class="lesson-row">
          {(
            [
              [t("Step size, Δ"), inspection?.dtum?.stepSize],
              [t("State, h"), inspection?.dtum?.state],
            ] as const
          ).map(([label, values]) => (
            <div key={label}>
              <p>
                <strong>{label}</strong>
              </p>
              {values && <Heatmap values={values} label={label} testId="lesson-mamba" />}
            </div>
          ))}
        </div>
      </Tile>
    </div>
  );
}
