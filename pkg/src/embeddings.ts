import { clear, createStore, get, set } from "idb-keyval";
import type { OnProgress } from "./progress.ts";
import { tryStorage } from "./storage.ts";
import type { SentenceEncoder, Wasm } from "./wasm.ts";
import type { Weights } from "./weights.ts";

const openStore = () => createStore("vlhtrack", "embeddings");

/** Sentence embeddings: precomputed if possible, then cached in IndexedDB, and otherwise from the text encoder. */
export class Embeddings {
  readonly #store = openStore();
  readonly #wasm: Wasm;
  readonly #weights: Weights;
  readonly #onProgress?: OnProgress;
  /** Shared by concurrent calls. A failure is not cached. */
  #encoder?: Promise<SentenceEncoder>;

  /** Deletes every cached embedding. */
  static erase(): Promise<void> {
    return clear(openStore());
  }

  constructor(wasm: Wasm, weights: Weights, onProgress?: OnProgress) {
    this.#wasm = wasm;
    this.#weights = weights;
    this.#onProgress = onProgress;
  }

  /** Returns the embedding of `sentence`. If `persist` is false, a newly encoded embedding is not cached. */
  async of(sentence: string, persist = true): Promise<Float32Array> {
    const precomputed = this.#wasm.SentenceEncoder.precomputed(sentence);
    if (precomputed) return precomputed;

    const key = this.#wasm.SentenceEncoder.cacheKey(sentence);
    const cached: unknown = await tryStorage(() => get(key, this.#store));
    if (cached instanceof Float32Array) return cached;

    const embedding = await this.#encode(sentence);
    if (persist) await tryStorage(() => set(key, embedding, this.#store));
    return embedding;
  }

  /** Frees the encoder, if one was loaded or is loading. */
  free(): void {
    this.#encoder?.then((encoder) => encoder.free()).catch(() => undefined);
    this.#encoder = undefined;
  }

  async #encode(sentence: string): Promise<Float32Array> {
    this.#encoder ??= this.#loadEncoder().catch((error) => {
      this.#encoder = undefined;
      throw error;
    });
    const encoder = await this.#encoder;
    this.#onProgress?.({ stage: "sentence" });
    return encoder.encode(sentence);
  }

  async #loadEncoder(): Promise<SentenceEncoder> {
    const { text, tokenizer } = await this.#weights.load(["text", "tokenizer"], (bytes) =>
      this.#onProgress?.({ stage: "text-weights", bytes }),
    );
    return new this.#wasm.SentenceEncoder(text, tokenizer);
  }
}
