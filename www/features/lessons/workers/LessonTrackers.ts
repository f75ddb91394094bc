import { type ProxyMarked, proxy } from "comlink";
import {
  type BandSelection,
  type FoundObject,
  type Inspection,
  lend,
  type Rect,
  type Target,
  type Tracker,
  type TrackOptions,
} from "vlhtrack";
import type { PackedCube } from "../../../services/workers/protocol.ts";
import type { ModelRuntime, TrackerWorker } from "../../../services/workers/TrackerWorker.ts";

/** How to initialise and run one tracker. */
export interface TrackerSpec {
  /** Empty for the measured description. */
  text: string;
  options: TrackOptions;
  /** Whether to return the network's intermediate values on each frame. */
  inspect: boolean;
}

export interface TrackedFrame {
  box: Rect;
  lost: boolean;
  inspection: Inspection | null;
}

/** A target and the trackers that were initialised on it. */
interface Session {
  target: Target;
  trackers: Map<string, Tracker>;
}

export type LessonTrackerWorker = TrackerWorker & { lessons: LessonTrackers & ProxyMarked };

/** Exposes the lessons' API on the tracker worker, so that lessons do not load a second model. */
export function addLessonTrackers(worker: TrackerWorker): LessonTrackerWorker {
  return Object.assign(worker, { lessons: proxy(new LessonTrackers(() => worker.getRuntime())) });
}

/** The lessons' trackers. They use the worker's model, and are independent of the workbench's trackers. */
export class LessonTrackers {
  readonly #getRuntime: () => ModelRuntime;
  readonly #sessions = new Map<number, Session>();
  #nextSessionId = 1;

  constructor(getRuntime: () => ModelRuntime) {
    this.#getRuntime = getRuntime;
  }

  /** Marks a target. Returns the new session's id and the target's measured description. */
  async openSession({ values, layout }: PackedCube, box: Rect): Promise<{ id: number; description: string }> {
    const { wasm, model } = this.#getRuntime();
    const target = await lend(wasm.Cube.rebuild(values, layout), (cube) => model.mark(cube, box));
    const id = this.#nextSessionId++;
    this.#sessions.set(id, { target, trackers: new Map() });
    return { id, description: target.description() };
  }

  async selectBands(sessionId: number, text: string): Promise<BandSelection> {
    const { target } = this.#getSession(sessionId);
    return target.bands(await this.#embedText(target, text));
  }

  /** Tracks one more frame with the tracker stored under `key`, which is initialised from `spec` if it is new. */
  async updateTracker(
    sessionId: number,
    key: string,
    spec: TrackerSpec,
    { values, layout }: PackedCube,
  ): Promise<TrackedFrame> {
    const { target, trackers } = this.#getSession(sessionId);
    const { wasm } = this.#getRuntime();
    const tracker =
      trackers.get(key) ??
      (await wasm.Tracker.init(target, await this.#embedText(target, spec.text), spec.options));
    trackers.set(key, tracker);
    return lend(wasm.Cube.rebuild(values, layout), async (cube) => {
      const { box, lost, inspection } = spec.inspect
        ? await tracker.inspect(cube)
        : { ...(await tracker.update(cube)), inspection: null };
      return { box, lost, inspection };
    });
  }

  /**
   * Returns the objects that `text` describes in the whole frame, or undefined if grounding must first be downloaded.
   * `frameKey` identifies the cube, whose features are kept for the next phrase.
   */
  async findObjects(
    frameKey: string,
    { values, layout }: PackedCube,
    text: string,
  ): Promise<FoundObject[] | undefined> {
    const { wasm, grounder } = this.#getRuntime();
    if (!(await grounder.loadIfCached())) return undefined;
    if (!text) return [];
    const readCube = () => wasm.Cube.rebuild(values, layout);
    return grounder.findObjects({ key: frameKey, readCube }, text, { skipTiles: true });
  }

  freeTracker(sessionId: number, key: string): void {
    const { trackers } = this.#getSession(sessionId);
    trackers.get(key)?.free();
    trackers.delete(key);
  }

  closeSession(sessionId: number): void {
    const { target, trackers } = this.#getSession(sessionId);
    for (const object of [target, ...trackers.values()]) object.free();
    this.#sessions.delete(sessionId);
  }

  #getSession(sessionId: number): Session {
    const session = this.#sessions.get(sessionId);
    if (!session) throw new Error(`Lesson session ${sessionId} is not open.`);
    return session;
  }

  /** Does not store the embedding, so that a student's text is not written to IndexedDB. */
  #embedText(target: Target, text: string): Promise<Float32Array> {
    return this.#getRuntime().embeddings.of(text.trim() || target.description(), false);
  }
}
