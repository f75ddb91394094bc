import type { ComponentType, VNode } from "preact";
import { useCallback } from "preact/hooks";
import type { PickedFiles } from "../../model/source.ts";
import { DropZone } from "../../ui/components/DropZone.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { formatError } from "../../ui/i18n/errors.ts";
import { t } from "../../ui/i18n/index.ts";
import { BenchmarkFilePicker } from "./BenchmarkFilePicker.tsx";
import {
  type BenchmarkDependencies,
  type BenchmarkStores,
  BenchmarksContext,
  createBenchmarkStores,
  useBenchmarks,
} from "./context.ts";
import { DatasetPanel } from "./DatasetPanel.tsx";
import { QueuePanel } from "./QueuePanel.tsx";
import { ScorePlots } from "./ScorePlots.tsx";
import { ScoreTable } from "./ScoreTable.tsx";
import { TrackersPanel } from "./TrackersPanel.tsx";

/** Creates the feature's stores and returns its page. Call it once. */
export function createBenchmarksPage(dependencies: BenchmarkDependencies): ComponentType {
  const benchmarks = createBenchmarkStores(dependencies);
  return () => (
    <BenchmarksContext.Provider value={benchmarks}>
      <BenchmarksPage />
    </BenchmarksContext.Provider>
  );
}

function getPageState({ records, dataset, scores, queue }: BenchmarkStores): string {
  if (queue.active.value) return queue.active.value.isPaused.value ? "paused" : "tracking";
  if (dataset.scanProgress.value || scores.isComputing.value) return "loading";
  return records.benchmark.value ? "ready" : "empty";
}

function BenchmarksPage(): VNode | null {
  const benchmarks = useBenchmarks();
  const { records, dataset, scores, queue, runAction } = benchmarks;
  const openDroppedFiles = useCallback(
    (files: Promise<PickedFiles>) => runAction(async () => dataset.openFiles(await files)),
    [dataset, runAction],
  );
  if (!records.isRestored.value) return null;
  const benchmark = records.benchmark.value;
  return (
    <div class="benchmarks" data-testid="benchmarks" data-state={getPageState(benchmarks)}>
      <Notices />
      {!queue.active.value && <DropZone onFiles={openDroppedFiles} />}
      {benchmark ? (
        <>
          <div class="side">
            <DatasetPanel benchmark={benchmark} />
            {!benchmark.isGroundTruthOnly && <QueuePanel />}
            <TrackersPanel />
          </div>
          <div class="scores">
            {scores.latest.value && <ScorePlots {...scores.latest.value} />}
            <ScoreTable benchmark={benchmark} />
          </div>
        </>
      ) : (
        <Introduction />
      )}
    </div>
  );
}

function Notices(): VNode {
  const { records, dataset, error } = useBenchmarks();
  const progress = dataset.scanProgress.value;
  return (
    <>
      {progress && (
        <p class="scan-progress">
          <progress
            aria-label={t("Reading the sequences")}
            value={progress.total ? progress.done / progress.total : undefined}
          />
          {t("Reading the sequences")} {progress.total > 0 && `${progress.done} / ${progress.total}`}
        </p>
      )}
      {error.value !== undefined && (
        <p class="warning" role="alert" data-testid="benchmark-failure">
          <Icon name="warning" /> {formatError(error.value)}
        </p>
      )}
      {records.hasStorageFailed.value && (
        <p class="warning" role="alert" data-testid="benchmark-unsaved">
          <Icon name="warning" />
          {t(
            "The browser's storage is full or denied, so results last only while this tab is open. Export them before you leave.",
          )}
        </p>
      )}
    </>
  );
}

function Introduction(): VNode {
  const { dataset } = useBenchmarks();
  const openFiles = (files: PickedFiles): Promise<void> => dataset.openFiles(files);
  return (
    <section class="benchmark-start">
      <h2>{t("Track a whole benchmark, and score it")}</h2>
      <p class="lead">
        {t(
          "Open a folder of sequences with their box files. You get success and precision plots, a table by sequence, sensor and attribute, and other trackers' results beside ours.",
        )}
      </p>
      <div class="buttons">
        <BenchmarkFilePicker kind="directory" testId="benchmark-folder" class="primary" onPicked={openFiles}>
          <Icon name="folder" /> {t("Open a folder of sequences")}
        </BenchmarkFilePicker>
        <BenchmarkFilePicker kind="files" testId="benchmark-files" onPicked={openFiles}>
          {t("Choose ZIPs or videos")}
        </BenchmarkFilePicker>
      </div>
      <p class="lead">
        {t("To compare trackers from their box files, open the ground truth alone. No frames are needed.")}
      </p>
      <BenchmarkFilePicker kind="directory" testId="benchmark-truth" onPicked={openFiles}>
        <Icon name="folder" /> {t("Open ground truth")}
      </BenchmarkFilePicker>
      <p class="hint">
        {t("Each sequence's result is kept in this browser as it finishes. Nothing is uploaded.")}
      </p>
    </section>
  );
}
