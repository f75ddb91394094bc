import {
  type Cube,
  createFrameSearch,
  type FoundObject,
  type FrameSearch,
  GROUNDING_PARTS,
  lend,
  loadGrounding,
  type Model,
  type OnProgress,
  type SearchOptions,
  type Wasm,
  type Weights,
} from "vlhtrack";

/** A frame to search. `readCube` is called only if `key` differs from that of the previous search. */
export interface SearchedFrame {
  key: string;
  readCube(): Cube | Promise<Cube>;
}

/** Loads grounding into one model, and keeps the features of the frame that was searched last. */
export class Grounder {
  /** The growth of the bundle's memory while grounding was loaded. */
  memoryBytes = 0;
  readonly #wasm: Wasm;
  readonly #model: Model;
  readonly #weights: Weights;
  readonly #onProgress: OnProgress;
  #cachedSearch?: { key: string; search: FrameSearch };

  constructor(wasm: Wasm, model: Model, weights: Weights, onProgress: OnProgress) {
    this.#wasm = wasm;
    this.#model = model;
    this.#weights = weights;
    this.#onProgress = onProgress;
  }

  /** Returns the number of bytes that `load` would download. */
  async countMissingBytes(): Promise<number> {
    return this.#model.hasGrounding ? 0 : this.#weights.countMissingBytes(GROUNDING_PARTS);
  }

  /** Downloads whatever is not cached, so call it only with the user's consent. */
  async load(): Promise<void> {
    const { memory } = await this.#wasm.default();
    const initialBytes = memory.buffer.byteLength;
    await loadGrounding(this.#model, this.#weights, this.#onProgress);
    this.memoryBytes += memory.buffer.byteLength - initialBytes;
  }

  /** Loads grounding if that needs no download. Resolves to true if it is then loaded. */
  async loadIfCached(): Promise<boolean> {
    if ((await this.countMissingBytes().catch(() => Infinity)) > 0) return false;
    await this.load();
    return true;
  }

  /** Returns up to three objects that `text` describes, best first. Grounding must be loaded. */
  async findObjects(
    { key, readCube }: SearchedFrame,
    text: string,
    options: SearchOptions,
  ): Promise<FoundObject[]> {
    if (this.#cachedSearch?.key !== key) {
      this.freeSearch();
      const search = await lend(await readCube(), (cube) => createFrameSearch(this.#wasm, this.#model, cube));
      this.#cachedSearch = { key, search };
    }
    return this.#cachedSearch.search.find(text, options);
  }

  freeSearch(): void {
    this.#cachedSearch?.search.free();
    this.#cachedSearch = undefined;
  }
}
