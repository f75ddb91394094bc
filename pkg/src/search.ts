import { CallQueue } from "./callQueue.ts";
import { warnIfForeign } from "./language.ts";
import type { FoundObject, FrameSearch, Wasm } from "./wasm.ts";

export interface SearchOptions {
  /** If nothing fits in the whole frame, stop there. Otherwise four tiles are searched, at four times the cost. */
  skipTiles?: boolean;
}

/** The search of one frame, created by `Engine.createSearch`. The frame is encoded once for all phrases. */
export class Search {
  readonly #wasm: Wasm;
  readonly #search: FrameSearch;
  readonly #loadGrounding: () => Promise<void>;
  readonly #queue = new CallQueue();

  constructor(wasm: Wasm, search: FrameSearch, loadGrounding: () => Promise<void>) {
    this.#wasm = wasm;
    this.#search = search;
    this.#loadGrounding = loadGrounding;
  }

  /** Returns up to three objects that `text` describes, best first, or none. Concurrent calls are queued. */
  find(text: string, { skipTiles = false }: SearchOptions = {}): Promise<FoundObject[]> {
    return this.#queue.enqueue(async () => {
      warnIfForeign(this.#wasm, text);
      await this.#loadGrounding();
      return this.#search.find(text, { skipTiles });
    });
  }

  /** Frees the frame and its features after all pending calls have settled. */
  free(): void {
    this.#queue.enqueue(() => this.#search.free());
  }
}
