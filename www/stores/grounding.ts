import { isDownloadError } from "vlhtrack";
import type { TrackerWorker } from "../services/workers/TrackerWorker.ts";
import type { WorkerClient } from "../services/workers/WorkerClient.ts";
import type { DownloadStep } from "../ui/components/GroundingDownload.tsx";
import type { ActivityStore } from "./activity.ts";
import type { EngineStore } from "./engine.ts";
import type { SettingsStore } from "./settings.ts";

interface GroundingDependencies {
  activity: ActivityStore;
  engine: EngineStore;
  settings: SettingsStore;
}

/**
 * Resolves to the shared tracker worker with grounding loaded. If that needs a download, it first reports a "consent"
 * step and waits for its `accept`. The last step reported is undefined. Rejects once `cancelled` is aborted.
 */
export async function prepareGrounding(
  { activity, engine, settings }: GroundingDependencies,
  onStep: (step: DownloadStep | undefined) => void,
  cancelled: AbortSignal,
): Promise<WorkerClient<TrackerWorker>> {
  const byteCount = await (await engine.getTrackerWorker()).call((api) => api.countMissingGroundingBytes());
  cancelled.throwIfAborted();
  if (byteCount > 0) {
    await new Promise<void>((accept, reject) => {
      cancelled.addEventListener("abort", () => reject(cancelled.reason), { once: true });
      onStep({ kind: "consent", byteCount, accept: () => accept() });
    });
    onStep({ kind: "download", loaded: 0, total: byteCount });
    await engine
      .prefetchGrounding((bytes) => onStep({ kind: "download", ...bytes }), cancelled)
      .catch((error) => {
        // If storage is denied or full, the worker downloads the remaining shards into memory.
        if (isDownloadError(error)) throw error;
      });
    cancelled.throwIfAborted();
  }
  onStep(undefined);
  // The worker may have been replaced during the download.
  const worker = await engine.getTrackerWorker();
  await worker.call((api) => api.loadGrounding()).finally(() => activity.report(undefined));
  settings.usesGrounding.value = true;
  cancelled.throwIfAborted();
  return worker;
}
