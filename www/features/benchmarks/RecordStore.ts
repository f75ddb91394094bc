import { batch, computed, signal } from "@preact/signals";
import { isSameBaseline, listUnmatchedNames, listUnusedStems, selectBaselines } from "./baselines.ts";
import {
  type Baseline,
  type Benchmark,
  type BenchmarkSequence,
  type BenchmarkSettings,
  DEFAULT_SETTINGS,
  type ResultAlias,
  type SequenceResult,
} from "./records.ts";
import type { BenchmarkStorage } from "./storage.ts";

/** The persistent state of the benchmarks page. Change it through the methods, which also write to storage. */
export class RecordStore {
  /** The benchmark that was last opened. Its scores and exports need none of its files. */
  readonly benchmark = signal<Benchmark | undefined>(undefined);
  readonly settings = signal<BenchmarkSettings>(DEFAULT_SETTINGS);
  /** The baselines of all benchmarks, oldest first. */
  readonly #allBaselines = signal<Baseline[]>([]);
  /** The baselines of the open benchmark, with unique names. */
  readonly baselines = computed(() =>
    selectBaselines(this.#allBaselines.value, this.benchmark.value?.sequences ?? []),
  );
  /** The results of all benchmarks, oldest first. */
  readonly results = signal<SequenceResult[]>([]);
  readonly isRestored = signal(false);
  /** Whether a storage operation has failed, so that some state may exist only in this tab. */
  readonly hasStorageFailed = signal(false);
  readonly includedSequences = computed<BenchmarkSequence[]>(
    () =>
      this.benchmark.value?.sequences.filter(({ name }) => !this.settings.value.leftOut.includes(name)) ?? [],
  );
  readonly #storage: BenchmarkStorage;

  constructor(storage: BenchmarkStorage) {
    this.#storage = storage;
    storage.onClear = () => this.#replaceState({ results: [] });
  }

  async restore(): Promise<void> {
    await this.#catchStorageError(this.#storage.loadAll().then((records) => this.#replaceState(records)));
    this.isRestored.value = true;
  }

  setBenchmark(benchmark: Benchmark): void {
    this.benchmark.value = benchmark;
    this.#catchStorageError(this.#storage.saveRecord("benchmark", benchmark));
  }

  updateSettings(changes: Partial<BenchmarkSettings>): void {
    const settings = { ...this.settings.peek(), ...changes };
    this.settings.value = settings;
    this.#catchStorageError(this.#storage.saveRecord("choices", settings));
  }

  /** Adds those of `added` that are not already there. It never replaces one. */
  addBaselines(added: Baseline[]): void {
    const existing = this.#allBaselines.peek();
    const isNew = (baseline: Baseline): boolean => !existing.some((other) => isSameBaseline(baseline, other));
    this.#setBaselines([...existing, ...added.filter(isNew)]);
  }

  /** Deletes one of `baselines`. */
  deleteBaseline({ files }: Baseline): void {
    this.#setBaselines(this.#allBaselines.peek().filter((other) => other.files !== files));
  }

  /** Adds `alias` to each of `baselines` that has no file for its sequence, and has its file unused. */
  addAlias(alias: ResultAlias): void {
    const sequences = this.benchmark.peek()?.sequences ?? [];
    const needsAlias = (baseline: Baseline): boolean =>
      this.baselines.peek().some(({ files }) => files === baseline.files) &&
      listUnmatchedNames(baseline, sequences).includes(alias.sequenceName) &&
      listUnusedStems(baseline, sequences).includes(alias.stem);
    this.#updateAliases(needsAlias, (aliases) => [...aliases, alias]);
  }

  /** Deletes `alias` from one of `baselines`. */
  deleteAlias({ files }: Baseline, alias: ResultAlias): void {
    this.#updateAliases(
      (baseline) => baseline.files === files,
      (aliases) => aliases.filter((other) => other !== alias),
    );
  }

  async addResult(result: SequenceResult): Promise<void> {
    this.results.value = [...this.results.peek(), result];
    await this.#catchStorageError(this.#storage.saveResult(result));
  }

  deleteResults(deleted: SequenceResult[]): void {
    this.results.value = this.results.peek().filter((result) => !deleted.includes(result));
    for (const result of deleted) this.#catchStorageError(this.#storage.deleteResult(result));
  }

  #updateAliases(
    isSelected: (baseline: Baseline) => boolean,
    update: (aliases: ResultAlias[]) => ResultAlias[],
  ): void {
    const updateBaseline = (baseline: Baseline): Baseline =>
      isSelected(baseline) ? { ...baseline, aliases: update(baseline.aliases ?? []) } : baseline;
    this.#setBaselines(this.#allBaselines.peek().map(updateBaseline));
  }

  #setBaselines(baselines: Baseline[]): void {
    this.#allBaselines.value = baselines;
    this.#catchStorageError(this.#storage.saveRecord("rivals", baselines));
  }

  #replaceState(records: Awaited<ReturnType<BenchmarkStorage["loadAll"]>>): void {
    batch(() => {
      this.benchmark.value = records.benchmark;
      this.settings.value = records.choices ?? DEFAULT_SETTINGS;
      this.#allBaselines.value = records.rivals ?? [];
      this.results.value = records.results;
    });
  }

  #catchStorageError(operation: Promise<void>): Promise<void> {
    return operation.catch(() => {
      this.hasStorageFailed.value = true;
    });
  }
}
