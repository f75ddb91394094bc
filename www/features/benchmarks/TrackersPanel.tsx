import type { VNode } from "preact";
import { Icon } from "../../ui/components/Icon.tsx";
import { IconButton } from "../../ui/components/IconButton.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { t } from "../../ui/i18n/index.ts";
import { BenchmarkFilePicker } from "./BenchmarkFilePicker.tsx";
import { useBenchmarks } from "./context.ts";
import { downloadBoxArchive, downloadSubmission, listTrackedSequences } from "./downloads.ts";
import { formatTruncatedList } from "./format.ts";
import { ResultAliases } from "./ResultAliases.tsx";
import { type Baseline, getSetupId } from "./records.ts";
import type { Scores } from "./ScoreStore.ts";
import type { ScoringIssues } from "./scoring.ts";
import { type BenchmarkRun, type ComparedTracker, isBenchmarkRun } from "./trackers.ts";

export function TrackersPanel(): VNode {
  const { records, scores } = useBenchmarks();
  return (
    <Panel title={t("Results")}>
      {scores.runs.value.map((run) => (
        <RunCard key={getSetupId(run.setup)} run={run} />
      ))}
      {records.baselines.value.map((baseline) => (
        <BaselineCard key={baseline.name} baseline={baseline} />
      ))}
      <BenchmarkFilePicker
        kind="directory"
        testId="benchmark-rivals"
        onPicked={(files) => scores.addBaselines(files)}
      >
        <Icon name="plus" /> {t("Add other trackers' results")}
      </BenchmarkFilePicker>
      <p class="hint">{t("A folder with a NAME.txt for each sequence, or a folder of such folders.")}</p>
    </Panel>
  );
}

/** Matches by name and kind, because `scores` may predate the `tracker` object. */
function findIssues(scores: Scores | undefined, tracker: ComparedTracker): ScoringIssues {
  const isSameTracker = (other: ComparedTracker): boolean =>
    other.name === tracker.name && isBenchmarkRun(other) === isBenchmarkRun(tracker);
  return (
    scores?.report.issues[scores.trackers.findIndex(isSameTracker)] ?? { missingNames: [], errorMessages: [] }
  );
}

function RunCard({ run }: { run: BenchmarkRun }): VNode {
  const benchmarks = useBenchmarks();
  const { records, dataset, scores, queue, runAction } = benchmarks;
  const { name, setup } = run;
  const included = records.includedSequences.value;
  const { errorMessages } = findIssues(scores.latest.value, run);
  const canContinue =
    getSetupId(setup) !== getSetupId(queue.currentSetup.value) &&
    dataset.files.value &&
    !queue.active.value &&
    queue.listUntrackedSequences(setup).length > 0;
  const deleteRun = (): void => {
    if (confirm(t("Delete the results of {name}? They cannot be brought back.", { name })))
      records.deleteResults([...run.results.values()]);
  };
  return (
    <div class="tracker-card" data-testid="own-run">
      <p>
        <strong>{name}</strong>{" "}
        <span class="hint">
          {t("{count} of {all} tracked", {
            count: listTrackedSequences(run, included).length,
            all: included.length,
          })}
        </span>
      </p>
      <IconButton
        icon="close"
        label={t("Remove {name}", { name })}
        disabled={Boolean(queue.active.value)}
        onClick={deleteRun}
      />
      <p class="hint">
        {t("Release {release}. Weights: {weights}.", { release: setup.release, weights: setup.weights })}{" "}
        {t("Descriptions: {name}.", { name: setup.descriptions?.name ?? t("measured") })}
      </p>
      {errorMessages.length > 0 && (
        <p class="warning">
          {t("Not scored: {reasons}", { reasons: formatTruncatedList(errorMessages, 2, "; ") })}
        </p>
      )}
      <div class="buttons">
        <button
          type="button"
          data-testid="benchmark-boxes"
          onClick={() => runAction(() => downloadBoxArchive(benchmarks, run))}
        >
          <Icon name="download" /> {t("Box files")}
        </button>
        <button
          type="button"
          data-testid="benchmark-submission"
          onClick={() => runAction(() => downloadSubmission(benchmarks, run))}
        >
          <Icon name="download" /> {t("Submission CSV")}
        </button>
        {canContinue && (
          <button
            type="button"
            data-testid="benchmark-continue"
            onClick={() => runAction(() => queue.start(setup))}
          >
            <Icon name="play" /> {t("Continue")}
          </button>
        )}
      </div>
    </div>
  );
}

function BaselineCard({ baseline }: { baseline: Baseline }): VNode {
  const { records, scores } = useBenchmarks();
  const { name } = baseline;
  const { missingNames, errorMessages } = findIssues(scores.latest.value, baseline);
  const reasons = [
    ...(missingNames.length > 0
      ? [t("no result for {names}", { names: formatTruncatedList(missingNames) })]
      : []),
    ...errorMessages,
  ];
  return (
    <div class="tracker-card" data-testid="rival">
      <strong>{name}</strong>
      <IconButton
        icon="close"
        label={t("Remove {name}", { name })}
        onClick={() => records.deleteBaseline(baseline)}
      />
      {reasons.length > 0 && (
        <p class="warning">
          {t("Not scored: {reasons}", { reasons: formatTruncatedList(reasons, 3, "; ") })}
        </p>
      )}
      <ResultAliases baseline={baseline} />
    </div>
  );
}
