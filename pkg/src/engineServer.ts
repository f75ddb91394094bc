import { transfer } from "comlink";
import { createEngine, type Engine, type StartOptions, type Track, type TrackResult } from "./engine.ts";
import type { FrameInput, FrameSnapshot } from "./frame.ts";
import type { EngineSetup } from "./loadOptions.ts";
import type { Progress } from "./progress.ts";
import type { SearchOptions } from "./search.ts";
import type { BandSelection, FoundObject, Rect } from "./wasm.ts";

/** The message that the worker posts besides Comlink's replies. */
export interface ProgressMessage {
  progress: Progress;
}

/** A track's handle in the worker, and a copy of its properties. */
export interface TrackInfo extends Pick<Track, "description" | "bands" | "initialBox"> {
  id: number;
}

/** The worker's side of `WorkerEngine`. */
export class EngineServer {
  /** `WorkerEngine` calls nothing else until `load` has resolved. */
  #engine!: Engine;
  readonly #tracks = new Map<number, Track>();
  #nextTrackId = 0;

  async load(setup: EngineSetup): Promise<void> {
    this.#engine = await createEngine(setup, (progress) =>
      postMessage({ progress } satisfies ProgressMessage),
    );
  }

  loadGrounding(): Promise<void> {
    return this.#engine.loadGrounding();
  }

  find(snapshot: FrameSnapshot, text: string, options?: SearchOptions): Promise<FoundObject[]> {
    return consumeSnapshot(snapshot, (frame) => this.#engine.find(frame, text, options));
  }

  async init(snapshot: FrameSnapshot, target: Rect | string, options?: StartOptions): Promise<TrackInfo> {
    return this.#addTrack(
      await consumeSnapshot(snapshot, (frame) => this.#engine.init(frame, target, options)),
    );
  }

  async restore(state: Uint8Array): Promise<TrackInfo> {
    return this.#addTrack(await this.#engine.restore(state));
  }

  async update(id: number, snapshot: FrameSnapshot): Promise<{ result: TrackResult; bands: BandSelection }> {
    const result = await consumeSnapshot(snapshot, (frame) => this.#getTrack(id).update(frame));
    return transfer(
      { result, bands: this.#getTrack(id).bands },
      result.mask ? [result.mask.data.buffer] : [],
    );
  }

  async save(id: number): Promise<Uint8Array> {
    const state = await this.#getTrack(id).save();
    return transfer(state, [state.buffer]);
  }

  freeTrack(id: number): void {
    this.#tracks.get(id)?.free();
    this.#tracks.delete(id);
  }

  #addTrack(track: Track): TrackInfo {
    const id = this.#nextTrackId++;
    this.#tracks.set(id, track);
    return { id, description: track.description, bands: track.bands, initialBox: track.initialBox };
  }

  #getTrack(id: number): Track {
    const track = this.#tracks.get(id);
    if (!track) throw new Error("the track has been freed");
    return track;
  }
}

/** Calls `callback`, which must copy its frame synchronously, and then closes the snapshot if it is an image. */
function consumeSnapshot<T>(snapshot: FrameSnapshot, callback: (frame: FrameInput) => T): T {
  try {
    return callback(snapshot as FrameInput);
  } finally {
    if ("close" in snapshot) snapshot.close();
  }
}
