import type { VNode } from "preact";
import { formatError } from "../../ui/i18n/errors.ts";
import { type Phrase, t } from "../../ui/i18n/index.ts";
import { formatSensorName } from "../../ui/sensors.ts";
import { useBenchmarks } from "./context.ts";
import { ReportButtons } from "./ReportButtons.tsx";
import type { Benchmark, BenchmarkSequence } from "./records.ts";
import type { Grouping, ScoreRow } from "./scoring.ts";

const GROUPINGS: [Grouping, Phrase][] = [
  ["sequence", "By sequence"],
  ["sensor", "By sensor"],
  ["attribute", "By attribute"],
];

export function ScoreTable({ benchmark }: { benchmark: Benchmark }): VNode {
  const { latest, tableGrouping } = useBenchmarks().scores;
  const scores = latest.value;
  const grouping = tableGrouping.value;
  const trackerNames = scores?.trackers.map(({ name }) => name) ?? [];
  const rowsByName = new Map(scores?.report[grouping].map((row) => [row.name, row]));
  const renderScores = (row: ScoreRow | undefined): VNode => (
    <ScoreCells row={row} trackerCount={trackerNames.length} />
  );
  return (
    <section class="score-card" aria-label={t("Table")}>
      <div class="score-controls">
        <div class="groupings">
          {GROUPINGS.map(([value, label]) => (
            <button
              type="button"
              data-testid={`by-${value}`}
              aria-pressed={grouping === value}
              onClick={() => {
                tableGrouping.value = value;
              }}
            >
              {t(label)}
            </button>
          ))}
        </div>
        {scores && trackerNames.length > 0 && <ReportButtons scores={scores} />}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must be scrollable by keyboard */}
      <div class="score-table" tabIndex={0}>
        <table data-testid="scores">
          <thead>
            <tr>
              <th scope="col" rowSpan={2}>
                {t("Name")}
              </th>
              <th scope="col" rowSpan={2}>
                {t(grouping === "sequence" ? "Frames" : "Sequences")}
              </th>
              {trackerNames.map((name) => (
                <th scope="colgroup" colSpan={2}>
                  {name}
                </th>
              ))}
            </tr>
            <tr>
              {trackerNames.flatMap(() => ["AUC", "DP@20"].map((metric) => <th scope="col">{metric}</th>))}
            </tr>
          </thead>
          <tbody>
            {grouping === "sequence"
              ? benchmark.sequences.map((sequence) => (
                  <tr key={sequence.name} data-name={sequence.name}>
                    <SequenceCells sequence={sequence} />
                    {renderScores(rowsByName.get(sequence.name))}
                  </tr>
                ))
              : [...rowsByName.values()].map((row) => (
                  <tr key={row.name} data-name={row.name}>
                    <th scope="row">{formatSensorName(row.name)}</th>
                    <td>{row.sequenceCount}</td>
                    {renderScores(row)}
                  </tr>
                ))}
          </tbody>
          {scores && trackerNames.length > 0 && (
            <tfoot>
              <tr>
                <th scope="row" colSpan={2}>
                  {t("Mean of all ({count})", { count: scores.report.all.sequenceCount })}
                </th>
                {renderScores(scores.report.all)}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      {grouping === "attribute" && rowsByName.size === 0 && (
        <p class="hint">
          {t("Attributes come from each sequence's description.txt, and these sequences have none.")}
        </p>
      )}
    </section>
  );
}

function SequenceCells({ sequence }: { sequence: BenchmarkSequence }): VNode {
  const { records, queue } = useBenchmarks();
  const { name, key, sensor, truth: groundTruth, problem, problemDetail, warnings, frames } = sequence;
  const { leftOut: excludedNames } = records.settings.value;
  const isIncluded = !excludedNames.includes(name);
  const error = problem
    ? Object.assign(new Error(problem), { detail: problemDetail })
    : queue.sequenceErrors.value.get(key);
  const toggleIncluded = (): void =>
    records.updateSettings({
      leftOut: isIncluded ? [...excludedNames, name] : excludedNames.filter((other) => other !== name),
    });
  return (
    <>
      <th scope="row">
        <label>
          <input
            type="checkbox"
            checked={isIncluded}
            disabled={Boolean(queue.active.value)}
            onChange={toggleIncluded}
          />
          <span>{name}</span> <span class="hint">{sensor && formatSensorName(sensor)}</span>
        </label>
        {isIncluded && error !== undefined && <p class="sequence-error">{formatError(error)}</p>}
        {isIncluded && !problem && !groundTruth && (
          <p class="hint">{t("No ground truth: tracked, but not scored.")}</p>
        )}
        {isIncluded && warnings.map((warning) => <p class="hint">{warning}</p>)}
      </th>
      <td>
        <CurrentFrame sequence={sequence} />
        {frames || "–"}
      </td>
    </>
  );
}

/** A separate component, so that only this text is re-rendered on every tracked frame. */
function CurrentFrame({ sequence }: { sequence: BenchmarkSequence }): VNode | null {
  const progress = useBenchmarks().queue.active.value?.progress.value;
  return progress?.sequence === sequence ? <strong>{progress.frame} / </strong> : null;
}

function ScoreCells({ row, trackerCount }: { row: ScoreRow | undefined; trackerCount: number }): VNode {
  const availableScores = row?.scores.flatMap((score) => score ?? []) ?? [];
  const renderCell = (trackerIndex: number, metric: "auc" | "dp20"): VNode => {
    const value = row?.scores[trackerIndex]?.[metric];
    const isBest =
      availableScores.length > 1 && availableScores.every((other) => other[metric] <= (value ?? -1));
    return <td class={isBest ? "best" : undefined}>{value?.toFixed(3) ?? "–"}</td>;
  };
  return (
    <>
      {Array.from({ length: trackerCount }, (_, index) => [
        renderCell(index, "auc"),
        renderCell(index, "dp20"),
      ])}
    </>
  );
}
