import { transfer } from "comlink";
import { CallQueue } from "./callQueue.ts";
import type { DeviceChoice } from "./device.ts";
import type { StartOptions, TrackResult } from "./engine.ts";
import { EngineClient } from "./engineClient.ts";
import type { TrackInfo } from "./engineServer.ts";
import { type FrameInput, type FrameSnapshot, snapshotFrame } from "./frame.ts";
import { type LoadOptions, startEngine } from "./loadOptions.ts";
import type { SearchOptions } from "./search.ts";
import type { BandSelection, FoundObject, Rect } from "./wasm.ts";

/** Copies `frame` before it returns, and marks the copy to be transferred instead of cloned. */
async function prepareFrame(frame: FrameInput): Promise<FrameSnapshot> {
  const [snapshot, transferable] = await snapshotFrame(frame);
  return transfer(snapshot, [transferable]);
}

/**
 * An `Engine` in this package's own worker, so that the page stays responsive. Each method copies its frame before it
 * returns, so the caller may then redraw or close the frame.
 */
export class WorkerEngine {
  /** The device in use, and the reason for it. */
  readonly device: DeviceChoice;
  readonly #client: EngineClient;

  private constructor(device: DeviceChoice, client: EngineClient) {
    this.device = device;
    this.#client = client;
  }

  /** Starts the worker, and downloads the bundle and any weights that are not in Cache Storage. */
  static load(options: LoadOptions): Promise<WorkerEngine> {
    return startEngine(options, async (setup) => {
      const client = new EngineClient(options.onProgress);
      const engine = new WorkerEngine(setup.choice, client);
      try {
        await client.call((server) => server.load(setup));
        return engine;
      } catch (error) {
        engine.dispose();
        throw error;
      }
    });
  }

  /** Loads the grounding model, which finds objects from words, and downloads its weights unless they are cached. */
  loadGrounding(): Promise<void> {
    return this.#client.call((server) => server.loadGrounding());
  }

  /** Returns up to three objects in `frame` that `text` describes, best first, or none. It loads grounding. */
  async find(frame: FrameInput, text: string, options?: SearchOptions): Promise<FoundObject[]> {
    const snapshot = await prepareFrame(frame);
    return this.#client.call((server) => server.find(snapshot, text, options));
  }

  /** Starts tracking the object in a box, or the best one that `find` gives for a phrase. See `Engine.init`. */
  async init(frame: FrameInput, target: Rect | string, options?: StartOptions): Promise<WorkerTrack> {
    const snapshot = await prepareFrame(frame);
    return new WorkerTrack(
      this.#client,
      await this.#client.call((server) => server.init(snapshot, target, options)),
    );
  }

  /** Continues the track that `save` saved as `state`. See `Engine.restore`. */
  async restore(state: Uint8Array): Promise<WorkerTrack> {
    return new WorkerTrack(this.#client, await this.#client.call((server) => server.restore(state)));
  }

  /** Terminates the worker, which frees the model and every track. Pending and later calls reject with an `AbortError`. */
  dispose(): void {
    this.#client.terminate(new DOMException("the engine has been disposed", "AbortError"));
  }
}

/** The tracker of one target, created by `WorkerEngine.init` or `WorkerEngine.restore`. */
export class WorkerTrack {
  /** The sentence in use. */
  readonly description: string;
  /** The box that `init` was given or found. A restored track has none. */
  readonly initialBox?: Rect;
  readonly #client: EngineClient;
  readonly #id: number;
  #bands: BandSelection;
  /** Keeps calls in order, because snapshots may resolve out of order. */
  readonly #queue = new CallQueue();

  constructor(client: EngineClient, { id, description, bands, initialBox }: TrackInfo) {
    this.description = description;
    this.initialBox = initialBox;
    this.#client = client;
    this.#id = id;
    this.#bands = bands;
  }

  /** The three bands that the description selected, and the candidates. They change if the target is marked again. */
  get bands(): BandSelection {
    return this.#bands;
  }

  /** Locates the target in the next frame. Concurrent calls are queued. */
  update(frame: FrameInput): Promise<TrackResult> {
    const pendingSnapshot = prepareFrame(frame);
    // Its error is reported when this call leaves the queue, and must not count as unhandled until then.
    pendingSnapshot.catch(() => undefined);
    return this.#queue.enqueue(async () => {
      const snapshot = await pendingSnapshot;
      const { result, bands } = await this.#client.call((server) => server.update(this.#id, snapshot));
      this.#bands = bands;
      return result;
    });
  }

  /** Returns the track's state after all earlier calls of `update`, for `restore`. */
  save(): Promise<Uint8Array> {
    return this.#queue.enqueue(() => this.#client.call((server) => server.save(this.#id)));
  }

  /** Frees the tracker's memory after all pending calls have settled. */
  free(): void {
    this.#queue.enqueue(() => this.#client.call((server) => server.freeTrack(this.#id)));
  }
}
