import { instantiate } from "./bundles.ts";
import { CallQueue } from "./callQueue.ts";
import type { DeviceChoice } from "./device.ts";
import { Embeddings } from "./embeddings.ts";
import { createCube, type FrameInput } from "./frame.ts";
import { warnIfForeign } from "./language.ts";
import { lend } from "./lend.ts";
import { type EngineSetup, type LoadOptions, startEngine } from "./loadOptions.ts";
import { createFrameSearch, loadGrounding, loadModel } from "./model.ts";
import type { OnProgress } from "./progress.ts";
import { Search, type SearchOptions } from "./search.ts";
import type {
  BandSelection,
  Cube,
  Estimate,
  FoundObject,
  Mask,
  Model,
  Rect,
  Tracker,
  TrackOptions,
  Wasm,
} from "./wasm.ts";
import { Weights } from "./weights.ts";

export interface StartOptions extends TrackOptions {
  /** An English description of the target. Defaults to the phrase that found it, or to the measured description. */
  text?: string;
}

/** A mask at frame size. The inherited fields are the network's own mask, which covers only its search region. */
export interface FrameMask extends Mask {
  width: number;
  height: number;
  /** `height` × `width` values, row-major: 255 on the target and 0 elsewhere. */
  data: Uint8Array;
}

export interface TrackResult extends Estimate {
  /** `null` if the network did not run on this frame. */
  mask: FrameMask | null;
}

/** Instantiates the bundle on the calling thread, and loads the model. */
export async function createEngine(setup: EngineSetup, onProgress?: OnProgress): Promise<Engine> {
  const wasm = await instantiate(setup.bundle);
  const weights = new Weights(new URL(setup.weightsUrl));
  const model = await loadModel(wasm, setup.choice, weights, onProgress, setup.additions);
  return new Engine(setup.choice, wasm, model, weights, onProgress);
}

/** The loaded model. It runs on the thread that loads it: `WorkerEngine` keeps a page responsive. */
export class Engine {
  /** The device in use, and the reason for it. */
  readonly device: DeviceChoice;
  readonly #wasm: Wasm;
  readonly #model: Model;
  readonly #embeddings: Embeddings;
  readonly #weights: Weights;
  readonly #onProgress?: OnProgress;
  /** Shared by concurrent calls. A failure is not cached. */
  #groundingLoad?: Promise<void>;

  constructor(device: DeviceChoice, wasm: Wasm, model: Model, weights: Weights, onProgress?: OnProgress) {
    this.device = device;
    this.#wasm = wasm;
    this.#model = model;
    this.#embeddings = new Embeddings(wasm, weights, onProgress);
    this.#weights = weights;
    this.#onProgress = onProgress;
  }

  /** Downloads the bundle, and any weights that are not in Cache Storage. Call it once per thread. */
  static load(options: LoadOptions): Promise<Engine> {
    return startEngine(options, (setup) => createEngine(setup, options.onProgress));
  }

  /**
   * Loads the grounding model, which finds objects from words, and downloads its weights unless they are cached.
   * `onProgress` defaults to that of `Engine.load`.
   */
  loadGrounding({ onProgress = this.#onProgress }: Pick<LoadOptions, "onProgress"> = {}): Promise<void> {
    this.#groundingLoad ??= loadGrounding(this.#model, this.#weights, onProgress).catch((error) => {
      this.#groundingLoad = undefined;
      throw error;
    });
    return this.#groundingLoad;
  }

  /** Returns up to three objects in `frame` that `text` describes, best first, or none. It loads grounding. */
  async find(frame: FrameInput, text: string, options?: SearchOptions): Promise<FoundObject[]> {
    return lend(await this.createSearch(frame), (search) => search.find(text, options));
  }

  /** Returns a search of `frame` for any number of phrases. `frame` is copied synchronously. */
  async createSearch(frame: FrameInput): Promise<Search> {
    return lend(createCube(this.#wasm, frame), (cube) => this.#createCubeSearch(cube));
  }

  /**
   * Starts tracking the object in a box, or the best one that `find` gives for a phrase; it rejects if there is none.
   * Any number of tracks can be active at once. If grounding is loaded, the measured description names the object, and
   * re-detection also searches for the description. `frame` is copied synchronously.
   */
  async init(
    frame: FrameInput,
    target: Rect | string,
    { text, ...options }: StartOptions = {},
  ): Promise<Track> {
    const phrase = typeof target === "string" ? target.trim() : undefined;
    const [box, markedTarget] = await lend(createCube(this.#wasm, frame), async (cube) => {
      const box = typeof target === "string" ? await this.#findBestBox(cube, target) : target;
      return [box, await this.#model.mark(cube, box)] as const;
    });
    return lend(markedTarget, async () => {
      if (markedTarget.isBlank())
        console.warn("vlhtrack: the frame is uniform around the box, so every frame is reported as lost");
      if (text) warnIfForeign(this.#wasm, text);
      const description = text?.trim() || phrase || (await markedTarget.describe());
      const embedding = await this.#embeddings.of(description, false);
      const tracker = await this.#wasm.Tracker.init(markedTarget, embedding, options);
      tracker.description = description;
      tracker.setPhrase(description);
      return new Track(this.#wasm, tracker, box);
    });
  }

  /**
   * Continues the track that `Track.save` saved as `state`. Rejects if `state` is damaged, or was saved by another
   * version of this package or with other `additions`. A track that began with grounding loaded needs it loaded again
   * to give the same results.
   */
  async restore(state: Uint8Array): Promise<Track> {
    return new Track(this.#wasm, this.#wasm.Tracker.restoreState(this.#model, state));
  }

  /** Frees the model's memory, which the garbage collector would not reclaim promptly. */
  free(): void {
    this.#model.free();
    this.#embeddings.free();
  }

  #createCubeSearch(cube: Cube): Search {
    return new Search(this.#wasm, createFrameSearch(this.#wasm, this.#model, cube), () =>
      this.loadGrounding(),
    );
  }

  async #findBestBox(cube: Cube, phrase: string): Promise<Rect> {
    const [best] = await lend(this.#createCubeSearch(cube), (search) => search.find(phrase));
    if (!best) throw new Error(`no object in the frame matches ${JSON.stringify(phrase)}`);
    return best.box;
  }
}

/** The tracker of one target, created by `Engine.init` or `Engine.restore`. */
export class Track {
  /** The sentence in use. */
  readonly description: string;
  /** The box that `init` was given or found. A restored track has none. */
  readonly initialBox?: Rect;
  readonly #wasm: Wasm;
  readonly #tracker: Tracker;
  /** A copy, because the tracker cannot be read during an update. */
  #bands: BandSelection;
  readonly #queue = new CallQueue();

  constructor(wasm: Wasm, tracker: Tracker, initialBox?: Rect) {
    this.#wasm = wasm;
    this.#tracker = tracker;
    this.description = tracker.description;
    this.initialBox = initialBox;
    this.#bands = tracker.bands();
  }

  /** The three bands that the description selected, and the candidates. They change if the target is marked again. */
  get bands(): BandSelection {
    return this.#bands;
  }

  /** Locates the target in the next frame. `frame` is copied synchronously; concurrent calls are queued. */
  async update(frame: FrameInput): Promise<TrackResult> {
    const cube = createCube(this.#wasm, frame);
    const { width, height } = cube;
    return this.#queue.enqueue(async () => {
      const { mask, ...estimate } = await lend(cube, () => this.#tracker.update(cube));
      this.#bands = this.#tracker.bands();
      return {
        ...estimate,
        mask: mask && { ...mask, width, height, data: this.#wasm.renderMask(mask, width, height) },
      };
    });
  }

  /** Returns the track's state after all earlier calls of `update`, for `Engine.restore`. */
  save(): Promise<Uint8Array> {
    return this.#queue.enqueue(() => this.#tracker.saveState());
  }

  /** Frees the tracker's memory after all pending calls have settled. */
  free(): void {
    this.#queue.enqueue(() => this.#tracker.free());
  }
}
