import type { Remote } from "comlink";
import type { BandSelection, FoundObject } from "vlhtrack";
import { runSequence } from "../../services/runSequence.ts";
import type { PackedCube } from "../../services/workers/protocol.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";
import type { AppStores } from "../../stores/appStores.ts";
import type { Clip } from "./Clip.ts";
import type {
  LessonTrackers,
  LessonTrackerWorker,
  TrackedFrame,
  TrackerSpec,
} from "./workers/LessonTrackers.ts";

/** Bounds memory: each cached run holds a tracker, and a crop for every frame that it has inspected. */
const MAX_CACHED_RUNS = 8;

type Dependencies = Pick<AppStores, "engine" | "activity">;

interface Session {
  worker: WorkerClient<LessonTrackerWorker>;
  id: number;
  description: string;
}

/** The trackers of one clip's target. Each runs only up to the requested frame, and its results are cached. */
export class TrackerPool {
  readonly #clip: Clip;
  readonly #dependencies: Dependencies;
  /** The results from frame 1, by serialised `TrackerSpec`. The least recently used comes first. */
  readonly #histories = new Map<string, TrackedFrame[]>();
  /** Identifies the clip's first frame to the worker's search. */
  readonly #frameKey = `clip ${Math.random()}`;
  #session?: Session;

  constructor(clip: Clip, dependencies: Dependencies) {
    this.#clip = clip;
    this.#dependencies = dependencies;
  }

  /** Returns the target's measured description. */
  async getDescription(): Promise<string> {
    return (await this.#openSession()).description;
  }

  selectBands(text: string): Promise<BandSelection> {
    return this.#callWorker((api, sessionId) => api.selectBands(sessionId, text));
  }

  /** Searches frame 1, with no session. Resolves to undefined if the grounding model must first be downloaded. */
  async findObjects(text: string): Promise<FoundObject[] | undefined> {
    const cube = await this.#clip.decodeFrame(1);
    return (await this.#getWorker())
      .call((api) => api.lessons.findObjects(this.#frameKey, cube, text))
      .finally(() => this.#dependencies.activity.report(undefined));
  }

  /** Yields each spec's results from frame 1: first the cached ones, then again after each frame up to `lastFrame`. */
  async *track(specs: TrackerSpec[], lastFrame: number): AsyncGenerator<TrackedFrame[][]> {
    await this.#openSession();
    const runs = specs.map((spec) => ({ spec, ...this.#getHistory(spec) }));
    await this.#evictRuns();
    const sliceHistories = (frameCount: number): TrackedFrame[][] =>
      runs.map(({ history }) => history.slice(0, frameCount));
    const trackFrame = async (frame: number, cube: PackedCube) => {
      for (const { key, spec, history } of runs)
        if (history.length < frame)
          history.push(
            await this.#callWorker((api, sessionId) => api.updateTracker(sessionId, key, spec, cube)),
          );
      return { output: sliceHistories(frame) };
    };

    const cachedCount = Math.min(lastFrame, ...runs.map(({ history }) => history.length));
    yield sliceHistories(cachedCount);
    const decoder = { readAheadCount: 0, decode: (frame: number) => this.#clip.decodeFrame(frame) };
    for await (const { output } of runSequence({
      first: cachedCount + 1,
      last: lastFrame,
      decoder,
      trackFrame,
    }))
      yield output;
  }

  /** Frees the trackers. No call may be in progress. */
  dispose(): void {
    if (!this.#session) return;
    const { worker, id } = this.#session;
    worker.call((api) => api.lessons.closeSession(id)).catch(() => undefined);
  }

  /** Returns the cached results of `spec`, and marks them as the most recently used. */
  #getHistory(spec: TrackerSpec): { key: string; history: TrackedFrame[] } {
    const key = JSON.stringify(spec);
    const history = this.#histories.get(key) ?? [{ box: this.#clip.box, lost: false, inspection: null }];
    this.#histories.delete(key);
    this.#histories.set(key, history);
    return { key, history };
  }

  async #evictRuns(): Promise<void> {
    for (const key of [...this.#histories.keys()].slice(0, -MAX_CACHED_RUNS)) {
      this.#histories.delete(key);
      await this.#callWorker((api, sessionId) => api.freeTracker(sessionId, key));
    }
  }

  async #getWorker(): Promise<Session["worker"]> {
    // www/workers/tracker.ts adds the `lessons` API to every tracker worker.
    return (await this.#dependencies.engine.getTrackerWorker()) as unknown as Session["worker"];
  }

  async #openSession(): Promise<Session> {
    if (this.#session?.worker.isAlive) return this.#session;
    const worker = await this.#getWorker();
    const cube = await this.#clip.decodeFrame(1);
    // The trackers behind any cached results were lost when the previous worker crashed.
    this.#histories.clear();
    this.#session = {
      worker,
      ...(await worker.call((api) => api.lessons.openSession(cube, this.#clip.box))),
    };
    return this.#session;
  }

  async #callWorker<T>(call: (api: Remote<LessonTrackers>, sessionId: number) => Promise<T>): Promise<T> {
    const { worker, id } = this.#session ?? (await this.#openSession());
    // Encoding a new sentence reports the text encoder's download as an activity, which nothing else would clear.
    return worker.call((api) =>
      call(api.lessons, id).finally(() => this.#dependencies.activity.report(undefined)),
    );
  }
}
