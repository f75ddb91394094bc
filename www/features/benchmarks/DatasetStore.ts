import { batch, signal } from "@preact/signals";
import { getErrorDetail, type ReadOptions } from "vlhtrack";
import type { PickedFiles } from "../../model/source.ts";
import type { WorkerProvider } from "../../services/workers/WorkerClient.ts";
import { checkFileCount } from "../../stores/fileLimit.ts";
import type { BenchmarkWorker } from "./BenchmarkWorker.ts";
import type { RecordStore } from "./RecordStore.ts";
import {
  type Benchmark,
  type BenchmarkSequence,
  createUnreadableSequence,
  DEFAULT_SETTINGS,
  type TextFile,
} from "./records.ts";
import { readTextFile } from "./textFiles.ts";

function getFileErrorCode(error: unknown): string | undefined {
  const detail = getErrorDetail(error);
  return detail?.kind === "file" ? detail.data.cause.code : undefined;
}

/** Opens a benchmark's files: its sequences and its descriptions. */
export class DatasetStore {
  /** The files of the open benchmark. They cannot be stored, so this is undefined after a reload. */
  readonly files = signal<PickedFiles | undefined>(undefined);
  /** Defined while `openFiles` is running. */
  readonly scanProgress = signal<{ done: number; total: number } | undefined>(undefined);
  readonly #records: RecordStore;
  readonly #getWorker: WorkerProvider<BenchmarkWorker>;

  constructor(records: RecordStore, getWorker: WorkerProvider<BenchmarkWorker>) {
    this.#records = records;
    this.#getWorker = getWorker;
    records.benchmark.subscribe((benchmark) => {
      if (!benchmark) this.files.value = undefined;
    });
  }

  /**
   * Reads the first frame of each sequence in `files` or, if there are no frames, each box file as a ground truth. The
   * settings are reset unless a sequence has the same name as one in the open benchmark. If there is no sequence, it
   * rejects and the open benchmark is unchanged.
   */
  async openFiles(files: PickedFiles): Promise<void> {
    if (this.scanProgress.peek()) return;
    checkFileCount(files);
    const records = this.#records;
    this.scanProgress.value = { done: 0, total: 0 };
    try {
      const contents = await this.#readSequences(files);
      const isSameBenchmark = this.#includesOpenSequence(contents.sequences.map(({ name }) => name));
      const [rootName, ...innerComponents] = files.paths[0]?.split("/") ?? [];
      batch(() => {
        if (!isSameBenchmark)
          records.updateSettings({ ...DEFAULT_SETTINGS, protocol: records.settings.peek().protocol });
        records.setBenchmark({
          folder: (innerComponents.length > 0 && rootName) || "benchmark",
          ...contents,
        });
        this.files.value = contents.isGroundTruthOnly ? undefined : files;
      });
    } finally {
      this.scanProgress.value = undefined;
    }
  }

  /** Rejects, leaving the settings unchanged, if `file` lacks a description for an included sequence. */
  async openDescriptions(file: File): Promise<void> {
    const descriptions = await readTextFile(file);
    await this.parseDescriptions(descriptions);
    this.#records.updateSettings({ descriptions });
  }

  /** Maps the name of each included, readable sequence to its description. Rejects if `file` lacks one. */
  async parseDescriptions(file: TextFile | null): Promise<Map<string, string | undefined>> {
    const names = this.#records.includedSequences
      .peek()
      .flatMap(({ name, problem }) => (problem ? [] : name));
    const descriptions = file
      ? await (await this.#getWorker()).call((api) => api.parseDescriptions(file, names))
      : [];
    return new Map(names.map((name, index) => [name, descriptions[index]]));
  }

  /** Returns the names of the included sequences whose description in `file` is probably not in English. */
  async listForeignSequences(file: TextFile): Promise<string[]> {
    const descriptions = await this.parseDescriptions(file);
    return (await this.#getWorker()).call(async (api) => {
      const flags = await Promise.all(
        [...descriptions.values()].map((text) => api.isProbablyForeign(text ?? "")),
      );
      return [...descriptions.keys()].filter((_, index) => flags[index]);
    });
  }

  #includesOpenSequence(names: string[]): boolean {
    return this.#records.benchmark.peek()?.sequences.some(({ name }) => names.includes(name)) ?? false;
  }

  async #readSequences(files: PickedFiles): Promise<Omit<Benchmark, "folder">> {
    const worker = await this.#getWorker();
    let names: string[];
    try {
      names = await worker.listSequenceNames(files);
    } catch (error) {
      if (getFileErrorCode(error) !== "noFrames") throw error;
      const sequences = await worker
        .call((api) => api.readGroundTruths(files))
        .catch((groundTruthError) => {
          throw getFileErrorCode(groundTruthError) === "noBoxFile" ? error : groundTruthError;
        });
      return { sequences, isGroundTruthOnly: true };
    }
    const fallback = this.#includesOpenSequence(names) ? this.#records.settings.peek().fallback : null;
    const sequences: BenchmarkSequence[] = [];
    for (const [index, name] of names.entries()) {
      this.scanProgress.value = { done: index, total: names.length };
      sequences.push(await this.#scanSequence(files, index, name, fallback));
    }
    return { sequences };
  }

  async #scanSequence(
    files: PickedFiles,
    index: number,
    name: string,
    fallback: ReadOptions | null,
  ): Promise<BenchmarkSequence> {
    // The previous sequence may have crashed the worker, and its replacement needs the files again.
    const worker = await this.#getWorker();
    await worker.listSequenceNames(files);
    return worker
      .call((api) => api.scanSequence(index, name, fallback))
      .catch((error) => createUnreadableSequence(name, error));
  }
}
