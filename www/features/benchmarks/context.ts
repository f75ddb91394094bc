import { type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { createWorkerProvider, type WorkerProvider } from "../../services/workers/WorkerClient.ts";
import type { AppStores } from "../../stores/appStores.ts";
import type { BenchmarkWorker } from "./BenchmarkWorker.ts";
import { DatasetStore } from "./DatasetStore.ts";
import { QueueStore } from "./QueueStore.ts";
import { RecordStore } from "./RecordStore.ts";
import { ScoreStore } from "./ScoreStore.ts";
import type { BenchmarkStorage } from "./storage.ts";

export interface BenchmarkDependencies {
  stores: AppStores;
  storage: BenchmarkStorage;
  /** The `Setup.release` of new results. */
  release: string;
  /** Called when a queue that tracked at least one frame ends. */
  onTracked: () => void;
}

export interface BenchmarkStores {
  records: RecordStore;
  dataset: DatasetStore;
  scores: ScoreStore;
  queue: QueueStore;
  getBenchmarkWorker: WorkerProvider<BenchmarkWorker>;
  /** The error to show at the top of the page. */
  error: Signal<unknown>;
  /** Clears `error`, runs a user's action, and sets `error` if it rejects. */
  runAction(action: () => Promise<unknown>): Promise<void>;
}

/** The stores last as long as the app, so that a queue continues while another page is shown. */
export function createBenchmarkStores({
  stores,
  storage,
  release,
  onTracked,
}: BenchmarkDependencies): BenchmarkStores {
  const error = signal<unknown>(undefined);
  const setError = (value: unknown): void => {
    error.value = value;
  };
  const runAction = async (action: () => Promise<unknown>): Promise<void> => {
    setError(undefined);
    await action().catch(setError);
  };
  const getBenchmarkWorker = createWorkerProvider(() =>
    stores.engine.startSequenceWorker<BenchmarkWorker>("benchmarks"),
  );
  const records = new RecordStore(storage);
  const dataset = new DatasetStore(records, getBenchmarkWorker);
  const scores = new ScoreStore(records, getBenchmarkWorker, setError);
  const queue = new QueueStore({ stores, release, records, dataset, onTracked });
  stores.unloadGuard.addCondition(
    () => Boolean(queue.active.value) || (records.hasStorageFailed.value && records.results.value.length > 0),
  );
  records.restore();
  return { records, dataset, scores, queue, getBenchmarkWorker, error, runAction };
}

export const BenchmarksContext = createContext<BenchmarkStores | undefined>(undefined);

export function useBenchmarks(): BenchmarkStores {
  const benchmarks = useContext(BenchmarksContext);
  if (!benchmarks) throw new Error("useBenchmarks() needs a BenchmarksContext provider.");
  return benchmarks;
}
