import { clear, createStore, del, entries, set } from "idb-keyval";
import {
  type Baseline,
  type Benchmark,
  type BenchmarkSettings,
  getSetupId,
  type SequenceResult,
} from "./records.ts";

const RECORD_VERSION = 1;

/** The records that exist once, by their stored keys. */
export interface SingletonRecords {
  benchmark: Benchmark;
  choices: BenchmarkSettings;
  rivals: Baseline[];
}

/** Each result has its own record, so that two tabs do not overwrite each other's. */
function getResultKey({ sequence, setup }: SequenceResult): string[] {
  return [sequence, getSetupId(setup)];
}

/** The benchmarks' records in IndexedDB. It is separate from the page so that it can be cleared without loading that. */
export class BenchmarkStorage {
  /** Called when the storage is about to be cleared, or another tab has cleared it. */
  onClear?: () => void;
  readonly #database = createStore("vlhtrack-benchmarks", "records");
  readonly #requestPersistence: () => void;

  constructor(requestPersistence: () => void) {
    this.#requestPersistence = requestPersistence;
  }

  /** Returns the results oldest first. Records of another version are ignored and left in storage. */
  async loadAll(): Promise<Partial<SingletonRecords> & { results: SequenceResult[] }> {
    const stored = await entries<string | string[], { version: number; value: unknown }>(this.#database);
    const singletons: Record<string, unknown> = {};
    const results: SequenceResult[] = [];
    for (const [key, { version, value }] of stored) {
      if (version !== RECORD_VERSION) continue;
      if (Array.isArray(key)) results.push(value as SequenceResult);
      else singletons[key] = value;
    }
    return { ...singletons, results: results.sort((a, b) => a.finished - b.finished) };
  }

  async saveRecord<Key extends keyof SingletonRecords>(
    key: Key,
    value: SingletonRecords[Key],
  ): Promise<void> {
    await set(key, { version: RECORD_VERSION, value }, this.#database);
  }

  async saveResult(result: SequenceResult): Promise<void> {
    await set(getResultKey(result), { version: RECORD_VERSION, value: result }, this.#database);
    this.#requestPersistence();
  }

  async deleteResult(result: SequenceResult): Promise<void> {
    await del(getResultKey(result), this.#database);
  }

  async clear(): Promise<void> {
    this.onClear?.();
    await clear(this.#database);
  }
}
