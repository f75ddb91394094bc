import type { VNode } from "preact";
import { Trail } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { useLessonStore } from "../context.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { AblationData, TrackerRun } from "../experiments/withModel.ts";
import { createFrameChart } from "./charts.ts";
import { getIouChartTitle } from "./labels.ts";
import { Player } from "./Player.tsx";
import { RunView } from "./RunView.tsx";
import { Tile } from "./Tile.tsx";

const RUN_LABELS = ["The whole tracker", "Without the spectrum", "Without language", "Without DTUM"] as const;

export function AblationFigure({ data, clip, settings }: ExperimentResult<AblationData>): VNode {
  const store = useLessonStore();
  const runs = RUN_LABELS.map((label, index) => ({ label: t(label), run: data.runs[index] as TrackerRun }));
  return (
    <div class="lesson-tiles">
      <Tile span={8}>
        <div class="lesson-tiles">
          {runs.map(({ label, run }) => (
            <Tile key={label} span={6} narrowSpan={6} title={label} testId="lesson-lane">
              <RunView clip={clip} image={data.image} run={run} label={label}>
                <Trail boxes={run.history.map(({ box }) => box)} />
              </RunView>
            </Tile>
          ))}
        </div>
        <Player displayedFrame={data.frame} frameCount={clip.frameCount} />
        <p class="hint" data-testid="lesson-sentence">
          {t("They are told: “{sentence}”", { sentence: settings.text.trim() || data.description })}
        </p>
      </Tile>
      <Tile
        span={4}
        note={t(
          "An IoU of 1 is a perfect box, and 0 a miss. The score is about its mean; lesson 8 shows how it is made.",
        )}
      >
        <LinePlot
          title={getIouChartTitle(clip)}
          yLabel="IoU"
          yRange={[0, 1]}
          height={340}
          onPick={(frame) => store.updateSettings({ frame })}
          {...createFrameChart(
            clip.frameCount,
            data.frame,
            runs.map(({ label, run }) => ({ label, y: run.scores.ious })),
          )}
        />
      </Tile>
    </div>
  );
}
