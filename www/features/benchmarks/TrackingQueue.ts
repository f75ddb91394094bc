import { signal } from "@preact/signals";
import { isDownloadError, type Rect } from "vlhtrack";
import type { Source } from "../../model/source.ts";
import { runSequence } from "../../services/runSequence.ts";
import type { CustomWeights } from "../../services/workers/protocol.ts";
import type { SequenceWorker } from "../../services/workers/SequenceWorker.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import { createFrameDecoder, trackTargets } from "../../services/workers/tracking.ts";
import type { ViewerWorker } from "../../services/workers/ViewerWorker.ts";
import { createWorkerProvider, type WorkerClient } from "../../services/workers/WorkerClient.ts";
import type { AppStores } from "../../stores/appStores.ts";
import type { BenchmarkSequence, SequenceResult, Setup } from "./records.ts";

/** A benchmark sequence has one target. */
const TARGET_ID = 1;

export interface QueueOptions {
  stores: Pick<AppStores, "engine" | "activity">;
  setup: Setup;
  weights: CustomWeights | undefined;
  sequences: BenchmarkSequence[];
  createSource(sequence: BenchmarkSequence): Source;
  onResult(result: SequenceResult): Promise<void>;
  /** Called for an error that affects only `sequence`. The queue continues with the next one. */
  onSequenceError(sequence: BenchmarkSequence, error: unknown): void;
}

export interface QueueProgress {
  sequence?: BenchmarkSequence;
  /** The last tracked frame of `sequence`. */
  frame: number;
  /** Over the whole queue. */
  completedFrameCount: number;
}

/** Tracks sequences one after another. It has its own workers, so the workbench remains usable. */
export class TrackingQueue {
  readonly isPaused = signal(false);
  readonly progress = signal<QueueProgress>({ frame: 0, completedFrameCount: 0 });
  readonly sequences: BenchmarkSequence[];
  readonly totalFrameCount: number;
  readonly #options: QueueOptions;
  readonly #controller = new AbortController();
  readonly #workers: Pick<WorkerClient<SequenceWorker>, "close">[] = [];
  readonly #getViewer = createWorkerProvider(() =>
    this.#registerWorker(this.#options.stores.engine.startSequenceWorker<ViewerWorker>()),
  );
  readonly #getTracker = createWorkerProvider(() =>
    this.#registerWorker(this.#options.stores.engine.startTrackerWorker()),
  );
  readonly #timing = { totalMs: 0, frameCount: 0 };
  /** The frames of the sequences before the current one. */
  #precedingFrameCount = 0;
  #trackerCrashCount = 0;

  constructor(options: QueueOptions) {
    this.#options = options;
    this.sequences = options.sequences;
    this.totalFrameCount = options.sequences.reduce((sum, { frames }) => sum + frames, 0);
  }

  get isStopped(): boolean {
    return this.#controller.signal.aborted;
  }

  get hasTrackedFrames(): boolean {
    return this.#timing.frameCount > 0;
  }

  /** An estimate from the mean time per frame so far; undefined before the first frame. */
  get remainingSeconds(): number | undefined {
    const { totalMs, frameCount } = this.#timing;
    const remainingFrameCount = this.totalFrameCount - this.progress.value.completedFrameCount;
    return frameCount > 0 ? (remainingFrameCount * totalMs) / frameCount / 1000 : undefined;
  }

  /**
   * Tracks every sequence, with its entry in `descriptions` (by name) or else its measured description. Rejects if the
   * queue is stopped, or with an error that would affect every sequence. The caller calls `stop` afterwards.
   */
  async run(descriptions: Map<string, string | undefined>): Promise<void> {
    for (const sequence of this.sequences) {
      await this.#trackWithRetry(sequence, descriptions.get(sequence.name) ?? "");
      this.#precedingFrameCount += sequence.frames;
    }
  }

  /** Abandons the current sequence and terminates the workers. */
  stop(): void {
    this.#controller.abort();
    this.isPaused.value = false;
    for (const worker of this.#workers) worker.close("the queue has ended");
  }

  async #registerWorker<Api extends SequenceWorker>(
    pendingWorker: Promise<WorkerClient<Api>>,
  ): Promise<WorkerClient<Api>> {
    const worker = await pendingWorker;
    this.#workers.push(worker);
    if (this.isStopped) this.stop();
    return worker;
  }

  async #trackWithRetry(sequence: BenchmarkSequence, text: string, canRetry = true): Promise<void> {
    const { stores, onResult, onSequenceError } = this.#options;
    await this.#waitWhilePaused();
    this.#controller.signal.throwIfAborted();
    this.progress.value = { sequence, frame: 0, completedFrameCount: this.#precedingFrameCount };
    const [viewer, tracker] = await Promise.all([this.#getViewer(), this.#getTracker()]);
    try {
      const result = await this.#trackSequence(sequence, text, viewer, tracker);
      this.#controller.signal.throwIfAborted();
      await onResult(result);
    } catch (error) {
      if (this.isStopped || isDownloadError(error)) throw error;
      // A crashed worker or a lost GPU device is rarely caused by the sequence.
      const hasCrashed = !viewer.isAlive || !tracker.isAlive;
      const hasFallenBack =
        !tracker.isAlive && ++this.#trackerCrashCount > 1 && (await stores.engine.fallBackToCpu());
      if (hasFallenBack || (canRetry && hasCrashed)) return this.#trackWithRetry(sequence, text, false);
      onSequenceError(sequence, error);
    }
  }

  async #trackSequence(
    sequence: BenchmarkSequence,
    text: string,
    viewer: WorkerClient<ViewerWorker>,
    tracker: WorkerClient<TrackerWorker>,
  ): Promise<SequenceResult> {
    const { stores, setup, weights, createSource } = this.#options;
    const source = createSource(sequence);
    const { info, groundTruth } = await viewer.openSource(source);
    const box = groundTruth[0] as Rect;
    const { description } = await tracker
      .callWithSource(source, (api) =>
        api.initTracker({ frame: 1, box, text, mode: setup.mode, weights }, TARGET_ID),
      )
      .finally(() => stores.activity.report(undefined));
    const boxes = [box];
    const events = runSequence({
      first: 2,
      last: info.frames,
      decoder: createFrameDecoder(async () => viewer, source, info),
      prepareFrame: () => this.#waitWhilePaused(),
      trackFrame: (frame, cube) => trackTargets(tracker, source, frame, cube, [TARGET_ID]),
      signal: this.#controller.signal,
    });
    for await (const { frame, output, totalMs } of events) {
      boxes.push(...output.map((estimate) => estimate.box));
      this.#timing.totalMs += totalMs;
      this.#timing.frameCount += 1;
      this.progress.value = { sequence, frame, completedFrameCount: this.#precedingFrameCount + frame };
    }
    const boxFile = await viewer.call((api) => api.formatBoxes(boxes));
    return { sequence: sequence.key, setup, sentence: description, boxes: boxFile, finished: Date.now() };
  }

  async #waitWhilePaused(): Promise<void> {
    if (!this.isPaused.peek()) return;
    let unsubscribe = (): void => {};
    await new Promise<void>((resolve) => {
      unsubscribe = this.isPaused.subscribe((isPaused) => isPaused || resolve());
    });
    unsubscribe();
  }
}
