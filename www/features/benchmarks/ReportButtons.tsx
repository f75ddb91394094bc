import type { VNode } from "preact";
import { Icon } from "../../ui/components/Icon.tsx";
import { t } from "../../ui/i18n/index.ts";
import { TABLE_FORMATS } from "./comparison.ts";
import { useBenchmarks } from "./context.ts";
import { formatTruncatedList } from "./format.ts";
import type { Scores } from "./ScoreStore.ts";
import { downloadReport, downloadScoreTable } from "./scoreDownloads.ts";

/** Downloads the tables and plots of the trackers that have a score for every included sequence. */
export function ReportButtons({ scores }: { scores: Scores }): VNode {
  const benchmarks = useBenchmarks();
  const { report, trackers } = scores;
  const omittedNames = trackers.flatMap(({ name }, index) => (report.all.scores[index] ? [] : name));
  const renderButton = (testId: string, label: string, download: () => Promise<void>): VNode => (
    <button
      type="button"
      data-testid={testId}
      disabled={omittedNames.length === trackers.length}
      onClick={() => benchmarks.runAction(download)}
    >
      <Icon name="download" /> {label}
    </button>
  );
  return (
    <>
      <div class="buttons">
        {TABLE_FORMATS.map(([extension, label]) =>
          renderButton(extension === "csv" ? "benchmark-table" : `benchmark-table-${extension}`, label, () =>
            downloadScoreTable(benchmarks, scores, extension),
          ),
        )}
        {renderButton("benchmark-report", t("All tables and plots"), () =>
          downloadReport(benchmarks, scores),
        )}
      </div>
      {omittedNames.length > 0 && (
        <p class="hint" data-testid="omitted-trackers">
          {t("Downloads omit trackers without a score for every ticked sequence: {names}", {
            names: formatTruncatedList(omittedNames),
          })}
        </p>
      )}
    </>
  );
}
