import type { VNode } from "preact";
import type { Protocol } from "vlhtrack";
import { t } from "../../ui/i18n/index.ts";
import type { Series } from "../../ui/plots/chart.ts";
import { LinePlot, type PlotProps } from "../../ui/plots/Plot.tsx";
import { formatSensorName } from "../../ui/sensors.ts";
import { useBenchmarks } from "./context.ts";
import { formatTruncatedList } from "./format.ts";
import type { Scores } from "./ScoreStore.ts";
import { downloadPlot, IMAGE_EXTENSIONS } from "./scoreDownloads.ts";
import type { ScoreReport, ScoreRow } from "./scoring.ts";

function explainMissingPlots({ all, issues }: ScoreReport): string {
  if (all.sequenceCount === 0)
    return t(
      "No ticked sequence has a ground truth, so there is nothing to score. Boxes can still be tracked and exported.",
    );
  const missingNames = issues[0]?.missingNames ?? [];
  const rule = t("The plots appear once a tracker has a whole result for every ticked sequence.");
  if (missingNames.length === 0) return rule;
  return `${rule} ${t("Still missing: {names}", { names: formatTruncatedList(missingNames) })}`;
}

function formatGroupName({ name, sequenceCount }: ScoreRow): string {
  return `${name ? formatSensorName(name) : t("All sequences")} (${sequenceCount})`;
}

export function ScorePlots(latest: Scores): VNode {
  const { report, trackers } = latest;
  const benchmarks = useBenchmarks();
  const { records, scores, runAction } = benchmarks;
  const groups = [report.all, ...report.sensor, ...report.attribute];
  const group = groups.find(({ name }) => name === scores.plottedGroup.value) ?? report.all;

  // A tracker's index fixes its style in every plot, and the legend is ranked by `metric`.
  const createSeries = (curve: "success" | "precision", metric: "auc" | "dp20"): Series[] =>
    group.scores
      .flatMap((curves, trackerIndex) => (curves ? [{ curves, trackerIndex }] : []))
      .sort((a, b) => b.curves[metric] - a.curves[metric])
      .map(({ curves, trackerIndex }) => ({
        label: `${trackers[trackerIndex]?.name} [${curves[metric].toFixed(3)}]`,
        x: curves[curve].map(([x]) => x),
        y: curves[curve].map(([, y]) => y),
        colour: trackerIndex,
        pattern: trackerIndex,
      }));
  const createCommonProps = (
    kind: "success" | "precision",
    name: string,
  ): Pick<PlotProps, "title" | "height" | "yRange" | "actions" | "testId"> => {
    const title = `${name} · ${formatGroupName(group)}`;
    const buttons = IMAGE_EXTENSIONS.map((extension) => (
      <button
        type="button"
        class="link"
        aria-label={t("Save {format}: {title}", { format: extension.toUpperCase(), title })}
        onClick={() =>
          runAction(() => downloadPlot(benchmarks, latest, { kind, groupName: group.name, extension }))
        }
      >
        {t("Save {format}", { format: extension.toUpperCase() })}
      </button>
    ));
    const actions = <span class="plot-actions">{buttons}</span>;
    return { title, actions, height: 280, yRange: [0, 1], testId: `${kind}-plot` };
  };

  return (
    <section class="score-card" aria-label={t("Plots")}>
      <div class="score-controls">
        <label class="field">
          <span>{t("Plot")}</span>
          <select
            data-testid="benchmark-group"
            value={group.name}
            onChange={({ currentTarget }) => {
              scores.plottedGroup.value = currentTarget.value;
            }}
          >
            {groups.map((row) => (
              <option value={row.name}>{formatGroupName(row)}</option>
            ))}
          </select>
        </label>
        <label class="field">
          <span>{t("Scoring rule")}</span>
          <select
            data-testid="benchmark-protocol"
            value={records.settings.value.protocol}
            onChange={({ currentTarget }) =>
              records.updateSettings({ protocol: currentTarget.value as Protocol })
            }
          >
            <option value="hot">HOT</option>
            <option value="otb">OTB</option>
          </select>
        </label>
      </div>
      {group.scores.some(Boolean) ? (
        <div class="score-plots">
          <LinePlot
            {...createCommonProps("success", t("Success [AUC]"))}
            xLabel={t("Overlap threshold")}
            yLabel={t("Success rate")}
            xRange={[0, 1]}
            series={createSeries("success", "auc")}
          />
          <LinePlot
            {...createCommonProps("precision", t("Precision [DP@20]"))}
            xLabel={t("Location error threshold (px)")}
            yLabel={t("Precision")}
            marks={[{ x: 20 }]}
            series={createSeries("precision", "dp20")}
          />
        </div>
      ) : (
        <p class="no-plots" data-testid="no-plots">
          {explainMissingPlots(report)}
        </p>
      )}
    </section>
  );
}
