import { signal } from "@preact/signals";
import type { DisplayOptions } from "../../model/display.ts";
import type { Project } from "../../model/project.ts";
import type { SequenceMetadata, Source } from "../../model/source.ts";
import { downloadFile } from "../../services/files/download.ts";
import type { WorkerClient, WorkerProvider } from "../../services/workers/WorkerClient.ts";
import type { ExportWorker } from "./ExportWorker.ts";
import type { ExportedFile } from "./writer.ts";

/** An immutable snapshot of what to export, so that tracking and editing can continue meanwhile. */
export interface ExportInput extends Project, Pick<SequenceMetadata, "info" | "groundTruth"> {
  source: Source;
  display: DisplayOptions;
  /** Resolves to the name of each frame's file, even if the files have become unreadable. */
  listFrameNames(): Promise<string[]>;
}

export interface ExportContext {
  /** Returns this export's own worker, which is started on first use. */
  getWorker: WorkerProvider<ExportWorker>;
  /** `fraction` is from 0 to 1, or undefined if the remaining work is unknown. */
  reportProgress(fraction: number | undefined): void;
}

export type Exporter = (input: ExportInput, context: ExportContext) => Promise<ExportedFile>;

/** Runs one export at a time. An export continues if another sequence is opened. */
export class ExportStore {
  readonly job = signal<{ progress: number | undefined; cancel: () => void } | undefined>(undefined);
  /** Why the last export failed. */
  readonly error = signal<unknown>(undefined);
  readonly #startWorker: () => Promise<WorkerClient<ExportWorker>>;

  constructor(startWorker: () => Promise<WorkerClient<ExportWorker>>) {
    this.#startWorker = startWorker;
  }

  /** Runs `exporter` and downloads its file. Does nothing if an export is already running. */
  async runExport(exporter: Exporter, input: ExportInput): Promise<void> {
    if (this.job.value) return;
    let worker: Promise<WorkerClient<ExportWorker>> | undefined;
    let hasEnded = false;
    const endJob = (): void => {
      if (!hasEnded) this.job.value = undefined;
      hasEnded = true;
      worker?.then((client) => client.close("the export has ended")).catch(() => undefined);
    };
    const reportProgress = (progress: number | undefined): void => {
      if (!hasEnded) this.job.value = { progress, cancel: endJob };
    };
    this.error.value = undefined;
    reportProgress(0);
    try {
      const getWorker = async (): Promise<WorkerClient<ExportWorker>> => {
        // `endJob` would not close a worker that started after it.
        if (hasEnded) throw new Error("The export was cancelled.");
        worker ??= this.#startWorker();
        return worker;
      };
      const { suffix, contents } = await exporter(input, { getWorker, reportProgress });
      if (!hasEnded) downloadFile(input.info.name + suffix, contents);
    } catch (error) {
      if (!hasEnded) this.error.value = error;
    }
    endJob();
  }
}
