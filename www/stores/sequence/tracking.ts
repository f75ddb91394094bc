import { batch, signal } from "@preact/signals";
import { findNextPendingFrame, isPending } from "../../model/plan.ts";
import type { Direction } from "../../model/results.ts";
import { findStartKeyframe, type Target } from "../../model/target.ts";
import { runSequence } from "../../services/runSequence.ts";
import { createFrameDecoder, trackTargets } from "../../services/workers/tracking.ts";
import { WorkerCrashError } from "../../services/workers/WorkerClient.ts";
import { t } from "../../ui/i18n/index.ts";
import type { CheckpointStore } from "./checkpoints.ts";
import type { DisplayStore } from "./display.ts";
import type { PlanStore, TrackingPlan } from "./plans.ts";
import type { PlaybackStore } from "./playback.ts";
import type { ReplayProgress, TrackingContext } from "./replay.ts";
import { addEffect, dependOn, type SequenceScope, type TrackingPhase } from "./scope.ts";
import type { TargetStore } from "./targets.ts";
import type { TimingStore } from "./timings.ts";
import type { TrackerSessions } from "./trackerSessions.ts";

/** After this many worker crashes on one frame, tracking stops there. */
const MAX_WORKER_CRASHES = 3;

interface TrackingParts {
  targets: TargetStore;
  timings: TimingStore;
  display: DisplayStore;
  playback: PlaybackStore;
  plans: PlanStore;
  checkpoints: CheckpointStore;
  sessions: TrackerSessions;
}

/** One call of `track`, which may span several workers. */
interface TrackingJob {
  direction: Direction;
  /** A worker call cannot be interrupted, so its result is dropped once this is aborted. */
  cancelled: AbortSignal;
  /** Applied only when a tracker has started, so that a failed start leaves the existing results unchanged. */
  pendingPlan?: TrackingPlan;
  /** The frame that is being decoded or tracked. */
  currentFrame?: number;
}

/** Runs tracking plans, and owns the transitions of `phase`. */
export class TrackingStore {
  /** The error that stopped tracking. `frame` is set if it occurred on a frame, which can then be skipped. */
  readonly failure = signal<{ error: unknown; frame?: number } | undefined>(undefined);
  /** The direction of the latest run, and the last frame that it completed. */
  readonly position = signal<{ direction: Direction; frame: number }>({ direction: 1, frame: 1 });
  /** Set while a tracker is being rebuilt from the results that it gave earlier. */
  readonly replayProgress = signal<ReplayProgress | undefined>(undefined);
  readonly #scope: SequenceScope;
  readonly #parts: TrackingParts;
  #jobController = new AbortController();

  constructor(scope: SequenceScope, parts: TrackingParts) {
    this.#scope = scope;
    this.#parts = parts;
    // "paused", "done" and `failure` describe the targets and settings as they were, so an edit clears them.
    addEffect(scope, () => {
      dependOn(parts.targets.all, scope.settings.mode, scope.settings.customWeights);
      if (!scope.busy.peek()) this.#resetJob("idle");
    });
    scope.disposed.addEventListener("abort", () => {
      this.#resetJob("idle");
      parts.sessions.freeTrackers();
    });
  }

  /** Runs the plan for `direction`, and recovers from worker crashes. It never rejects: see `failure`. */
  async track(direction: Direction = 1): Promise<void> {
    const { engine, notices, phase, disposed } = this.#scope;
    const pendingPlan = this.#parts.plans.getPlan(direction);
    if (!pendingPlan || disposed.aborted) return;
    const job: TrackingJob = { direction, pendingPlan, cancelled: this.#resetJob("starting") };
    const crashFrames: number[] = [];
    for (;;) {
      try {
        return await this.#runJob(job);
      } catch (error) {
        if (job.cancelled.aborted) return;
        const { frame } = this.position.value;
        crashFrames.push(frame);
        const crashesOnFrame = crashFrames.length - crashFrames.indexOf(frame);
        if (!(error instanceof WorkerCrashError) || crashesOnFrame >= MAX_WORKER_CRASHES) {
          return batch(() => {
            this.failure.value = { error, frame: job.currentFrame };
            phase.value = "idle";
          });
        }
        if (crashFrames.length > 1 && error.workerName === "tracker") await engine.fallBackToCpu();
        notices.show({
          topic: "recovery",
          getText: () => `${error.message} ${t("Another took over from the last good frame.")}`,
        });
      }
    }
  }

  /** Like `track`, but goes straight to "done" if every frame has a result. */
  async trackRemaining(direction: Direction): Promise<void> {
    if (this.#parts.plans.getPlan(direction)?.kind === "retrack") this.#resetJob("done");
    else await this.track(direction);
  }

  /** Pauses after the current frame, or cancels a replay or a run that has not yet started. */
  pause(): void {
    const { phase } = this.#scope;
    if (phase.value === "starting") this.#resetJob("idle");
    else if (this.replayProgress.value) this.#resetJob("paused");
    else if (phase.value === "running") phase.value = "pausing";
  }

  /** Continues past the frame in `failure`. That frame repeats the previous box, so that rows never shift. */
  async skipFailedFrame(): Promise<void> {
    const { targets, sessions } = this.#parts;
    const [frame, { direction }] = [this.failure.value?.frame, this.position.value];
    if (!frame) return;
    targets.all.value = targets.all.value.map((target) =>
      isPending(target, frame, direction) ? sessions.appendResult(target, frame) : target,
    );
    await this.trackRemaining(direction);
  }

  /** Cancels the current job, clears `failure` and enters `phase`. Returns the signal that cancels the next job. */
  #resetJob(phase: TrackingPhase): AbortSignal {
    this.#jobController.abort();
    this.#jobController = new AbortController();
    batch(() => {
      this.failure.value = undefined;
      this.replayProgress.value = undefined;
      this.#scope.phase.value = phase;
    });
    return this.#jobController.signal;
  }

  /** Runs `job` on the current tracker worker until it is done or paused. */
  async #runJob(job: TrackingJob): Promise<void> {
    const { engine, info, phase } = this.#scope;
    const { targets, sessions } = this.#parts;
    const { direction, cancelled, pendingPlan } = job;
    job.currentFrame = undefined;
    // A model that fails to load is reported through `engine.modelError`.
    const worker = await engine.getTrackerWorker().catch(() => undefined);
    cancelled.throwIfAborted();
    if (!worker) return void this.#resetJob("idle");
    const onReplayProgress = (progress: ReplayProgress | undefined): void => {
      if (!cancelled.aborted) this.replayProgress.value = progress;
    };
    const context = { worker, direction, cancelled, onReplayProgress };

    let pendingFrame = findNextPendingFrame(
      pendingPlan?.targets ?? targets.all.value,
      direction,
      info.frames,
    );
    if (pendingPlan) {
      if (pendingFrame) await this.#ensureTrackers(job, context, pendingPlan.targets, pendingFrame);
      else await sessions.validateStartBoxes(context, pendingPlan.targets);
      cancelled.throwIfAborted();
      this.#applyPlan(pendingPlan, direction);
      job.pendingPlan = undefined;
    }
    if (pendingFrame && phase.value === "running") {
      await this.#trackFrames(job, context, pendingFrame);
      cancelled.throwIfAborted();
      pendingFrame = findNextPendingFrame(
        targets.all.value,
        direction,
        info.frames,
        this.position.value.frame,
      );
    }
    if (pendingFrame) await sessions.takeCheckpoints(context, { isAtPause: true });
    else sessions.freeTrackers();
    cancelled.throwIfAborted();
    phase.value = pendingFrame ? "paused" : "done";
  }

  /** Ensures a tracker for each of `targets` that is pending on `frame`, and returns their ids. */
  async #ensureTrackers(
    job: TrackingJob,
    context: TrackingContext,
    targets: readonly Target[],
    frame: number,
  ): Promise<number[]> {
    const pending = targets.filter((target) => isPending(target, frame, job.direction));
    for (const target of pending) {
      await this.#parts.sessions.ensureTracker(context, target, frame);
      job.cancelled.throwIfAborted();
    }
    return pending.map(({ id }) => id);
  }

  /** Removes the results that `plan` replaces, in the undo step that the whole run shares. */
  #applyPlan(plan: TrackingPlan, direction: Direction): void {
    const { resultExports, record, phase } = this.#scope;
    const { targets, timings, playback } = this.#parts;
    const retracked = targets.all.value.filter((target, index) => {
      const frame = (findStartKeyframe(target)?.frame ?? 0) + direction;
      return target.results.at(frame) && !plan.targets[index]?.results.at(frame);
    });
    batch(() => {
      resultExports.retainUnexported(record, retracked);
      targets.replaceAll(plan.targets);
      if (plan.kind !== "resume") timings.clear();
      if (plan.fromFrame) playback.seek(plan.fromFrame);
      this.position.value = { direction, frame: plan.fromFrame ?? playback.playhead.value };
      phase.value = "running";
    });
  }

  /** Tracks every pending frame from `firstFrame` on, unless it is paused first. */
  async #trackFrames(job: TrackingJob, context: TrackingContext, firstFrame: number): Promise<void> {
    const { engine, source, info, phase } = this.#scope;
    const { targets, timings, display, playback, checkpoints, sessions } = this.#parts;
    const { direction, cancelled } = job;
    let targetIds: number[] = [];
    const trackedFrames = runSequence({
      first: firstFrame,
      last: direction === 1 ? info.frames : 1,
      direction,
      signal: cancelled,
      decoder: createFrameDecoder(engine.getViewerWorker, source, info, () => display.options.value),
      prepareFrame: async (frame) => {
        targetIds = await this.#ensureTrackers(job, context, targets.all.value, frame);
        job.currentFrame = frame;
      },
      trackFrame: (frame, cube) =>
        trackTargets(context.worker, source, frame, cube, targetIds).catch((error) => {
          // A failed update leaves its own tracker unchanged, but those before it have advanced.
          sessions.invalidateTrackers(targetIds.slice(0, -1));
          throw error;
        }),
      findNextFrame: (frame) => findNextPendingFrame(targets.all.value, direction, info.frames, frame),
    });
    for await (const { frame, output: estimates, decodeMs, totalMs } of trackedFrames) {
      job.currentFrame = undefined;
      batch(() => {
        targets.all.value = targets.all.value.map((target) => {
          const estimate = estimates[targetIds.indexOf(target.id)];
          return estimate ? sessions.appendResult(target, frame, estimate) : target;
        });
        const stagesMs = { "decode, in parallel": decodeMs, ...estimates[0]?.stages_ms };
        timings.recordTrackedFrame({ stagesMs, totalMs });
        // The playhead follows the tracker, unless the user has moved it to another frame.
        if (!playback.playing.value && playback.playhead.value === this.position.value.frame)
          playback.playhead.value = frame;
        this.position.value = { direction, frame };
      });
      if (phase.value !== "running") break;
      if (checkpoints.advanceClock(totalMs)) await sessions.takeCheckpoints(context, { isAtPause: false });
    }
  }
}
