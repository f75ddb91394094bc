import { transfer } from "comlink";
import type { CameraFrame } from "../../model/source.ts";
import type { FrameEstimate, InitOptions, InitResult } from "../../services/workers/protocol.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import { trackTargets } from "../../services/workers/tracking.ts";
import type { ViewerWorker } from "../../services/workers/ViewerWorker.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";

/** The workbench's targets, which share the worker, count from 1. */
const TARGET_ID = 0;

/** The tracker of one live target, in the shared tracker worker. */
export class LiveTracker {
  readonly #worker: WorkerClient<TrackerWorker>;
  readonly #markedFrame: CameraFrame;
  readonly #freed: AbortSignal;
  /** The previous cube's buffer, for reuse. */
  #buffer?: Float32Array;

  /** The tracker is freed when `freed` is aborted. */
  constructor(worker: WorkerClient<TrackerWorker>, markedFrame: CameraFrame, freed: AbortSignal) {
    freed.throwIfAborted();
    this.#worker = worker;
    this.#markedFrame = markedFrame;
    this.#freed = freed;
    // A worker that has crashed holds no tracker.
    const freeTracker = () => worker.call((api) => api.freeTracker(TARGET_ID)).catch(() => undefined);
    freed.addEventListener("abort", freeTracker, { once: true });
  }

  init(options: Omit<InitOptions, "frame">): Promise<InitResult> {
    return this.#worker.callWithSource(this.#markedFrame, (api) =>
      api.initTracker({ ...options, frame: 1 }, TARGET_ID),
    );
  }

  /** Decodes `frame` in `viewer`, and locates the target in it. */
  async update(viewer: WorkerClient<ViewerWorker>, frame: CameraFrame): Promise<FrameEstimate | undefined> {
    const spare = this.#buffer;
    const cube = await viewer.call((api) =>
      api.decodeCameraFrame(frame, spare && transfer(spare, [spare.buffer])),
    );
    // The next target has the same id, and must not receive this frame.
    this.#freed.throwIfAborted();
    const { output, buffer } = await trackTargets(this.#worker, this.#markedFrame, 1, cube, [TARGET_ID]);
    this.#buffer = buffer;
    return output[0];
  }
}
