import {
  type Checkpoint,
  createResultKey,
  matchesResults,
  selectResumableCheckpoints,
  thinCheckpoints,
} from "../../model/checkpoint.ts";
import type { FrameResult } from "../../model/results.ts";
import type { Target } from "../../model/target.ts";
import { createWorkKey, type WorkKey } from "../../services/storage/projectStore.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import { type WorkerClient, WorkerCrashError } from "../../services/workers/WorkerClient.ts";
import type { SequenceScope } from "./scope.ts";

/** The minimum tracking time between periodic checkpoints, and so the usual maximum time of a replay. */
export const MIN_CHECKPOINT_INTERVAL_MS = 5000;
/** The interval grows if saving the states would take more than this fraction of it. */
const MAX_COST_FRACTION = 0.01;
const MAX_BYTES_PER_TARGET = 16e6;

/** A target's tracker, whose latest output is `result` on `frame`. */
export interface TrackerPosition {
  targetId: number;
  frame: number;
  result: FrameResult;
}

/** Takes checkpoints of a sequence's trackers, keeps them in memory, and stores the latest for a reload. */
export class CheckpointStore {
  /** Oldest first. */
  readonly #byTargetId = new Map<number, readonly Checkpoint[]>();
  readonly #scope: SequenceScope;
  readonly #key: WorkKey;
  #loading: Promise<void> | undefined;
  /** What storage holds. */
  #stored: readonly Checkpoint[] = [];
  #msSinceCheckpoint = 0;
  #intervalMs = MIN_CHECKPOINT_INTERVAL_MS;

  constructor(scope: SequenceScope) {
    this.#scope = scope;
    this.#key = createWorkKey(scope.record, [scope.sourceFingerprint, scope.contentFingerprint]);
  }

  /** Adds the `durationMs` of one frame to the tracking time. Returns true if a periodic checkpoint is due. */
  advanceClock(durationMs: number): boolean {
    this.#msSinceCheckpoint += durationMs;
    return this.#msSinceCheckpoint >= this.#intervalMs;
  }

  /** Saves the state of each of `positions`. It rejects only if `worker` crashes. */
  async take(
    worker: WorkerClient<TrackerWorker>,
    positions: readonly TrackerPosition[],
    isAtPause: boolean,
  ): Promise<void> {
    const startTime = performance.now();
    this.#msSinceCheckpoint = 0;
    // One call holds the worker's queue, so that no tracker is replaced between two of the states.
    await worker
      .call(async (api) => {
        for (const { targetId, frame, result } of positions) {
          const state = await api.saveTracker(targetId);
          this.#add({ targetId, frame, resultKey: createResultKey(result), state, isAtPause });
        }
      })
      .catch((error) => {
        if (error instanceof WorkerCrashError) throw error;
      });
    this.#intervalMs = Math.max(
      MIN_CHECKPOINT_INTERVAL_MS,
      (performance.now() - startTime) / MAX_COST_FRACTION,
    );
  }

  /** Returns the checkpoints that match the results of `target`. */
  async listMatching({ id, results }: Target): Promise<Checkpoint[]> {
    await this.#loadStored();
    return this.#list(id).filter((checkpoint) => matchesResults(checkpoint, results));
  }

  remove(checkpoint: Checkpoint): void {
    const others = this.#list(checkpoint.targetId).filter((other) => other !== checkpoint);
    this.#byTargetId.set(checkpoint.targetId, others);
  }

  /** Forgets every checkpoint. Call it when storage is erased. */
  clear(): void {
    this.#byTargetId.clear();
    this.#stored = [];
  }

  /**
   * Stores the checkpoints from which `savedTargets` would resume, in place of the earlier ones. A checkpoint beyond the
   * saved results would be useless after a crash of the tab, so call it after those are saved. It never rejects.
   */
  async persist(savedTargets: readonly Target[]): Promise<void> {
    const { storage, info } = this.#scope;
    await this.#loadStored();
    const latest = savedTargets.flatMap(({ id, results }) =>
      selectResumableCheckpoints(this.#list(id), results, info.frames),
    );
    if (latest.length === this.#stored.length && latest.every((one) => this.#stored.includes(one))) return;
    this.#stored = latest;
    await storage.projectStore.saveCheckpoints(this.#key, latest).catch(() => undefined);
  }

  #list(targetId: number): readonly Checkpoint[] {
    return this.#byTargetId.get(targetId) ?? [];
  }

  #add(checkpoint: Checkpoint): void {
    const others = this.#list(checkpoint.targetId).filter(
      ({ frame, resultKey }) => frame !== checkpoint.frame || resultKey !== checkpoint.resultKey,
    );
    this.#byTargetId.set(checkpoint.targetId, thinCheckpoints([...others, checkpoint], MAX_BYTES_PER_TARGET));
  }

  #loadStored(): Promise<void> {
    this.#loading ??= this.#scope.storage.projectStore.loadCheckpoints(this.#key).then(
      (stored) => {
        this.#stored = stored;
        for (const checkpoint of stored)
          this.#byTargetId.set(checkpoint.targetId, [checkpoint, ...this.#list(checkpoint.targetId)]);
      },
      () => undefined,
    );
    return this.#loading;
  }
}
