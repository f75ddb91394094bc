import { type Bundle, type Cube, instantiate, lend, type Wasm } from "vlhtrack";
import type { PickedFiles, SequenceMetadata } from "../../model/source.ts";
import { openCameraFrame } from "./cameraFrame.ts";
import { type FrameSource, openScene } from "./frameSource.ts";
import type { OpenRequest } from "./protocol.ts";
import { SequenceCatalogue } from "./SequenceCatalogue.ts";

/** The base class of the workers: it instantiates a wasm bundle, and reads the frames of one sequence on demand. */
export class SequenceWorker {
  #wasm?: Wasm;
  #catalogue?: SequenceCatalogue;
  #frameSource?: FrameSource;

  async instantiate(bundle: Bundle): Promise<void> {
    this.#wasm = await instantiate(bundle);
  }

  /** Returns the size of the bundle's linear memory in bytes. */
  async getMemoryBytes(): Promise<number> {
    // Once a bundle is instantiated, its initialiser only returns its exports.
    return (await this.wasm.default()).memory.buffer.byteLength;
  }

  /** Acquires the Web Lock `name` for the worker's lifetime. Resolves to false if locks are unavailable. */
  holdLock(name: string): Promise<boolean> {
    return new Promise((resolve) => {
      if (!navigator.locks) return resolve(false);
      navigator.locks.request(name, () => new Promise(() => resolve(true))).catch(() => resolve(false));
    });
  }

  /** Returns the names of the sequences in `picked`. `open` takes an index into that list. */
  openFiles(picked: PickedFiles): string[] {
    const catalogue = new SequenceCatalogue(this.wasm, picked);
    this.#catalogue?.free();
    this.#catalogue = catalogue;
    return catalogue.listNames();
  }

  async open(request: OpenRequest): Promise<SequenceMetadata> {
    const frameSource = await this.#createFrameSource(request);
    this.#frameSource?.free();
    this.#frameSource = frameSource;
    return frameSource.metadata;
  }

  /** Returns true if `sentence` is probably not in English. */
  isProbablyForeign(sentence: string): boolean {
    return this.wasm.isProbablyForeign(sentence);
  }

  protected get wasm(): Wasm {
    return requireLoaded(this.#wasm, "bundle");
  }

  protected get frameSource(): FrameSource {
    return requireLoaded(this.#frameSource, "sequence");
  }

  /** Calls `task` with the cube of `frame`, and frees the cube afterwards. */
  protected async withFrame<T>(frame: number, task: (cube: Cube) => T | Promise<T>): Promise<T> {
    return lend(await this.frameSource.readCube(frame), task);
  }

  #createFrameSource(request: OpenRequest): Promise<FrameSource> {
    switch (request.kind) {
      case "files":
        return requireLoaded(this.#catalogue, "files").open(request.index, request.options);
      case "scene":
        return openScene(this.wasm, request);
      case "camera":
        return openCameraFrame(this.wasm, request);
    }
  }
}

/** Returns `value`. Throws an error that mentions `name` if it is undefined, which means calls came out of order. */
export function requireLoaded<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new Error(`The worker has no ${name} yet.`);
  return value;
}
