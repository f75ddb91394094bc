import { type Folder, isCrash, type ReadOptions, type Wasm } from "vlhtrack";
import type { PickedFiles } from "../../model/source.ts";
import { findVideos, type VideoEntry } from "../video/findVideos.ts";
import { type FrameSource, wrapSequence } from "./frameSource.ts";

/** The sequences among the picked files: first those that Rust reads, then the videos, which the browser decodes. */
export class SequenceCatalogue {
  readonly #wasm: Wasm;
  /** Undefined if the files hold only videos. */
  readonly #directory?: Folder;
  readonly #cubeSequenceNames: string[];
  readonly #videos: VideoEntry[];

  constructor(wasm: Wasm, picked: PickedFiles) {
    this.#wasm = wasm;
    try {
      this.#directory = new wasm.Folder(picked.files, picked.paths);
    } catch (error) {
      if (isCrash(error) || findVideos(picked, []).length === 0) throw error;
    }
    this.#cubeSequenceNames = this.#directory?.names() ?? [];
    this.#videos = findVideos(picked, this.#cubeSequenceNames);
  }

  listNames(): string[] {
    return [...this.#cubeSequenceNames, ...this.#videos.map(({ name }) => name)];
  }

  async open(index: number, options: ReadOptions): Promise<FrameSource> {
    const video = this.#videos[index - this.#cubeSequenceNames.length];
    if (video) return (await import("../video/openVideo.ts")).openVideo(this.#wasm, video);
    if (!this.#directory) throw new Error(`There is no sequence at index ${index}.`);
    return wrapSequence(this.#directory.open(index, options));
  }

  free(): void {
    this.#directory?.free();
  }
}
