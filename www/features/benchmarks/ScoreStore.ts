import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { PickedFiles } from "../../model/source.ts";
import type { WorkerProvider } from "../../services/workers/WorkerClient.ts";
import type { BenchmarkWorker } from "./BenchmarkWorker.ts";
import { readBaselines, type SuggestStems } from "./baselines.ts";
import type { RecordStore } from "./RecordStore.ts";
import type { Grouping, ScoreReport, ScoringInput } from "./scoring.ts";
import { type BenchmarkRun, type ComparedTracker, collectBoxFiles, groupResultsBySetup } from "./trackers.ts";

export interface Scores {
  report: ScoreReport;
  /** What `report` was computed from. */
  input: ScoringInput;
  /** The report's columns: vlhtrack's runs, then the baselines. */
  trackers: ComparedTracker[];
}

/** Recomputes the scores whenever the included sequences, the trackers or the protocol change. */
export class ScoreStore {
  readonly runs: ReadonlySignal<BenchmarkRun[]>;
  readonly latest = signal<Scores | undefined>(undefined);
  readonly isComputing = signal(false);
  readonly tableGrouping = signal<Grouping>("sequence");
  /** The name of the sensor or attribute that is plotted; empty for all sequences. */
  readonly plottedGroup = signal("");
  readonly #records: RecordStore;
  readonly #getWorker: WorkerProvider<BenchmarkWorker>;

  constructor(
    records: RecordStore,
    getWorker: WorkerProvider<BenchmarkWorker>,
    onError: (error: unknown) => void,
  ) {
    this.#records = records;
    this.#getWorker = getWorker;
    this.runs = computed(() =>
      groupResultsBySetup(records.results.value, records.benchmark.value?.sequences ?? []),
    );
    effect(() => {
      if (!records.benchmark.value) {
        this.latest.value = undefined;
        this.isComputing.value = false;
        return undefined;
      }
      const controller = new AbortController();
      this.#updateScores(controller.signal, onError);
      return () => controller.abort();
    });
  }

  async addBaselines(files: PickedFiles): Promise<void> {
    const sequences = this.#records.benchmark.peek()?.sequences ?? [];
    this.#records.addBaselines(await readBaselines(files, sequences, this.suggestStems));
  }

  readonly suggestStems: SuggestStems = async (sequenceNames, unusedStems) =>
    (await this.#getWorker()).call((api) => api.suggestStems(sequenceNames, unusedStems));

  async #updateScores(signal: AbortSignal, onError: (error: unknown) => void): Promise<void> {
    // These reads come before the first await, so the calling effect subscribes to them.
    const sequences = this.#records.includedSequences.value;
    const trackers = [...this.runs.value, ...this.#records.baselines.value];
    const { protocol } = this.#records.settings.value;
    this.isComputing.value = true;
    try {
      const scores = await (await this.#getWorker()).call(async (api) => {
        signal.throwIfAborted();
        const boxFiles = trackers.map((tracker) => collectBoxFiles(tracker, sequences));
        const input = { sequences, trackers: boxFiles, protocol };
        return { report: await api.computeReport(input), input, trackers };
      });
      signal.throwIfAborted();
      this.latest.value = scores;
    } catch (error) {
      if (signal.aborted) return;
      this.latest.value = undefined;
      onError(error);
    }
    this.isComputing.value = false;
  }
}
