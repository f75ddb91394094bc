import { downloadFile } from "../../services/files/download.ts";
import { t } from "../../ui/i18n/index.ts";
import type { BenchmarkStores } from "./context.ts";
import { formatTruncatedList } from "./format.ts";
import type { RecordStore } from "./RecordStore.ts";
import type { BenchmarkSequence } from "./records.ts";
import type { TrackedSequence } from "./resultFiles.ts";
import type { BenchmarkRun } from "./trackers.ts";

export function getDownloadName(records: RecordStore, suffix: string): string {
  return `${records.benchmark.peek()?.folder}-${suffix}`;
}

/** Returns those of `sequences` that have a result in `run`. */
export function listTrackedSequences(run: BenchmarkRun, sequences: BenchmarkSequence[]): TrackedSequence[] {
  return sequences.flatMap(({ key, name, sensor }): TrackedSequence[] => {
    const result = run.results.get(key);
    return result ? [[{ name, sensor }, result]] : [];
  });
}

export async function downloadBoxArchive(
  { records, getBenchmarkWorker }: BenchmarkStores,
  run: BenchmarkRun,
): Promise<void> {
  const included = records.includedSequences.peek();
  const tracked = listTrackedSequences(run, included);
  const partialSuffix = tracked.length < included.length ? `-${tracked.length}-of-${included.length}` : "";
  downloadFile(
    getDownloadName(records, `${run.setup.mode}-boxes${partialSuffix}.zip`),
    await (await getBenchmarkWorker()).call((api) => api.createBoxArchive(tracked)),
  );
}

/** Rejects unless every included sequence has a result in `run`. */
export async function downloadSubmission(
  { records, getBenchmarkWorker }: BenchmarkStores,
  run: BenchmarkRun,
): Promise<void> {
  const included = records.includedSequences.peek();
  const missing = included.filter(({ key }) => !run.results.has(key));
  if (missing.length > 0)
    throw new Error(
      t("A submission needs every ticked sequence. Still missing: {names}", {
        names: formatTruncatedList(missing.map(({ name }) => name)),
      }),
    );
  downloadFile(
    getDownloadName(records, `${run.setup.mode}-submission.csv`),
    await (await getBenchmarkWorker()).call((api) =>
      api.createSubmission(listTrackedSequences(run, included)),
    ),
  );
}
