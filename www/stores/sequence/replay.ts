import type { Checkpoint } from "../../model/checkpoint.ts";
import { findReplayStart } from "../../model/plan.ts";
import type { Direction, FrameResult, Run } from "../../model/results.ts";
import { isSameBox, type Target } from "../../model/target.ts";
import { runSequence } from "../../services/runSequence.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import { createFrameDecoder, trackTargets } from "../../services/workers/tracking.ts";
import { type WorkerClient, WorkerCrashError } from "../../services/workers/WorkerClient.ts";
import type { CheckpointStore } from "./checkpoints.ts";
import type { SequenceScope } from "./scope.ts";

/** After this many worker crashes in replays up to one result, that replay is not tried again. */
const MAX_REPLAY_CRASHES = 2;

export interface ReplayProgress {
  completedCount: number;
  /** 0 until the tracker has started. */
  totalCount: number;
}

export interface TrackingContext {
  worker: WorkerClient<TrackerWorker>;
  direction: Direction;
  /** Once this is aborted, no further worker call is made and its reason is thrown. */
  cancelled: AbortSignal;
  /** Called with undefined when a replay ends. */
  onReplayProgress: (progress: ReplayProgress | undefined) => void;
}

/** Rebuilds the tracker that gave a target's results. The tracker is deterministic, so replaying them is exact. */
export class Replayer {
  readonly #scope: SequenceScope;
  readonly #checkpoints: CheckpointStore;
  readonly #crashCounts = new WeakMap<FrameResult, number>();

  constructor(scope: SequenceScope, checkpoints: CheckpointStore) {
    this.#scope = scope;
    this.#checkpoints = checkpoints;
  }

  /**
   * Brings the tracker of `target` to the state that it had after `lastFrame`, whose result must be from the current
   * release and settings. Resolves to false, with that tracker in any state, if the results cannot be reproduced.
   */
  async rebuildTracker(context: TrackingContext, target: Target, lastFrame: number): Promise<boolean> {
    const lastResult = target.results.at(lastFrame);
    if (!lastResult?.run) return false;
    const crashCount = this.#crashCounts.get(lastResult) ?? 0;
    if (crashCount >= MAX_REPLAY_CRASHES) return false;
    context.onReplayProgress({ completedCount: 0, totalCount: 0 });
    try {
      const startFrame = await this.#startTracker(context, target, lastResult.run, lastFrame);
      return startFrame !== undefined && (await this.#replayFrames(context, target, startFrame, lastFrame));
    } catch (error) {
      context.cancelled.throwIfAborted();
      // An earlier frame may have become unreadable, which must not prevent tracking the later ones.
      if (!(error instanceof WorkerCrashError)) return false;
      this.#crashCounts.set(lastResult, crashCount + 1);
      throw error;
    } finally {
      context.onReplayProgress(undefined);
    }
  }

  /** Starts from the nearest checkpoint that is accepted, or else from the keyframe. Returns that frame. */
  async #startTracker(
    context: TrackingContext,
    target: Target,
    run: Run,
    lastFrame: number,
  ): Promise<number | undefined> {
    const { activity, settings, source } = this.#scope;
    const { worker, direction, cancelled } = context;
    if (run.usesGrounding) {
      const weights = settings.customWeights.value;
      const isLoaded = await worker
        .call((api) => api.restoreGrounding(weights))
        .finally(() => activity.report(undefined));
      if (!isLoaded) return undefined;
    }
    const earliestFrame = findReplayStart(target.results, lastFrame, run);
    const candidates = (await this.#checkpoints.listMatching(target))
      .filter(({ frame }) => (frame - earliestFrame) * direction > 0 && (lastFrame - frame) * direction >= 0)
      .sort((a, b) => (b.frame - a.frame) * direction);
    for (const checkpoint of candidates) {
      cancelled.throwIfAborted();
      if (await this.#restoreCheckpoint(context, checkpoint)) return checkpoint.frame;
    }
    cancelled.throwIfAborted();
    if (earliestFrame !== run.from.frame) return undefined;
    const options = {
      ...settings.getInitOptions(target, run.from),
      measuredDescription: run.sentence,
      usesGrounding: run.usesGrounding,
    };
    await worker
      .callWithSource(source, (api) => api.initTracker(options, target.id))
      .finally(() => activity.report(undefined));
    return earliestFrame;
  }

  /** Resolves to false, and discards `checkpoint`, if the worker refuses it. */
  async #restoreCheckpoint({ worker }: TrackingContext, checkpoint: Checkpoint): Promise<boolean> {
    const { activity, settings } = this.#scope;
    const weights = settings.customWeights.value;
    try {
      await worker.call((api) => api.restoreTracker(checkpoint.state, weights, checkpoint.targetId));
      return true;
    } catch (error) {
      if (error instanceof WorkerCrashError) throw error;
      this.#checkpoints.remove(checkpoint);
      return false;
    } finally {
      activity.report(undefined);
    }
  }

  /** Tracks the frames after `startFrame` up to `lastFrame`. Resolves to false at the first box that differs. */
  async #replayFrames(
    { worker, direction, cancelled, onReplayProgress }: TrackingContext,
    { id: targetId, results }: Target,
    startFrame: number,
    lastFrame: number,
  ): Promise<boolean> {
    const { engine, source, info } = this.#scope;
    const findNextFrame = (frame: number): number => {
      let nextFrame = frame + direction;
      while (results.at(nextFrame)?.kind === "skipped") nextFrame += direction;
      return nextFrame;
    };
    const replayedFrames = runSequence({
      first: findNextFrame(startFrame),
      last: lastFrame,
      direction,
      signal: cancelled,
      decoder: createFrameDecoder(engine.getViewerWorker, source, info),
      trackFrame: (frame, cube) => trackTargets(worker, source, frame, cube, [targetId]),
      findNextFrame,
    });
    const totalCount = Math.abs(lastFrame - startFrame);
    for await (const { frame, output, totalMs } of replayedFrames) {
      const result = results.at(frame);
      if (!result || !isSameBox(output[0]?.box, result.box)) return false;
      onReplayProgress({ completedCount: Math.abs(frame - startFrame), totalCount });
      if (this.#checkpoints.advanceClock(totalMs))
        await this.#checkpoints.take(worker, [{ targetId, frame, result }], false);
    }
    return true;
  }
}
