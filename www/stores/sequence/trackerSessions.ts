import { findLastReliableResult, isSameSettings } from "../../model/plan.ts";
import type { BandTriple, FrameResult, Run } from "../../model/results.ts";
import {
  createUntrackedResult,
  findStartKeyframe,
  GROUND_TRUTH_TARGET_ID,
  type Target,
} from "../../model/target.ts";
import type { FrameEstimate } from "../../services/workers/protocol.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";
import { RELEASE } from "../settings.ts";
import type { CheckpointStore, TrackerPosition } from "./checkpoints.ts";
import { Replayer, type TrackingContext } from "./replay.ts";
import type { SequenceScope } from "./scope.ts";
import type { TargetPreviewStore } from "./targetPreview.ts";

/** The page's record of one target's tracker, which lives in `worker`. */
interface TrackerSession {
  worker: WorkerClient<TrackerWorker>;
  run: Run;
  /** The result that the tracker continues from. If the target has another on that frame, the session is stale. */
  lastResult: FrameResult | undefined;
  /** The keyframe with its mask, which is added to the results together with the first frame tracked from it. */
  pendingKeyframe?: FrameResult;
  /** Set if the tracker has advanced since its last checkpoint. */
  unsavedPosition?: TrackerPosition;
  /** Set if the tracker may be ahead of `lastResult`, so that it must be rebuilt. */
  isInvalid?: boolean;
}

/** Keeps the worker's trackers consistent with the targets' results, across pauses, undo steps and crashes. */
export class TrackerSessions {
  readonly #byTargetId = new Map<number, TrackerSession>();
  readonly #scope: SequenceScope;
  readonly #preview: TargetPreviewStore;
  readonly #checkpoints: CheckpointStore;
  readonly #replayer: Replayer;

  constructor(scope: SequenceScope, preview: TargetPreviewStore, checkpoints: CheckpointStore) {
    this.#scope = scope;
    this.#preview = preview;
    this.#checkpoints = checkpoints;
    this.#replayer = new Replayer(scope, checkpoints);
  }

  /**
   * Ensures that `target` has a tracker ready for `frame`, in the state that an unbroken run would have. If the earlier
   * results cannot be reproduced, a new tracker starts at the last reliable one.
   */
  async ensureTracker(context: TrackingContext, target: Target, frame: number): Promise<void> {
    const { worker, direction, cancelled } = context;
    const { activity, source } = this.#scope;
    const session = this.#byTargetId.get(target.id);
    const settings = this.#scope.settings.getTrackingSettings(target);
    const lastFrame = frame - direction;
    const lastResult = target.results.at(lastFrame);
    const isCompatible = (run: Run): boolean => run.direction === direction && isSameSettings(run, settings);
    const isLive = session?.worker === worker && !session.isInvalid;
    if (isLive && session.lastResult === lastResult && isCompatible(session.run)) return;
    this.#byTargetId.delete(target.id);

    if (lastResult?.run?.release === RELEASE && isCompatible(lastResult.run)) {
      const isRebuilt = await this.#replayer.rebuildTracker(context, target, lastFrame);
      cancelled.throwIfAborted();
      if (isRebuilt) {
        const unsavedPosition = { targetId: target.id, frame: lastFrame, result: lastResult };
        this.#byTargetId.set(target.id, { worker, run: lastResult.run, lastResult, unsavedPosition });
        return;
      }
    }

    const [reliableFrame, reliable] = findLastReliableResult(target.results, frame, direction);
    const from = { frame: reliableFrame, box: reliable.box };
    const options = this.#scope.settings.getInitOptions(target, from);
    // A resumed run keeps its sentence and bands, which must not be selected again from another frame.
    const resumed = reliable.run && isCompatible(reliable.run) ? reliable.run : undefined;
    if (resumed)
      Object.assign(options, {
        text: resumed.sentence,
        bands: resumed.bands as BandTriple,
        usesGrounding: resumed.usesGrounding,
      });
    const result = await worker
      .callWithSource(source, (api) => api.initTracker(options, target.id))
      .finally(() => activity.report(undefined));

    if (reliable.kind === "start" && !target.override) this.#preview.recordResult(target, result);
    // A later job may already have replaced this tracker.
    cancelled.throwIfAborted();
    const newRun = {
      ...settings,
      sentence: result.description,
      bands: result.bands.selected,
      from,
      direction,
    };
    const { usesGrounding, ...origin }: Run = resumed ?? { ...newRun, release: RELEASE };
    const isSameRun = resumed?.release === RELEASE && Boolean(usesGrounding) === result.usesGrounding;
    const run: Run = isSameRun
      ? resumed
      : { ...origin, release: RELEASE, ...(result.usesGrounding && { usesGrounding: true }) };
    const pendingKeyframe = reliable.run ? undefined : { ...reliable, mask: result.mask, network: true };
    this.#byTargetId.set(target.id, { worker, run, lastResult, pendingKeyframe });
  }

  /** Rejects if a starting box is invalid. It is for plans with no frame to track, which start no tracker. */
  async validateStartBoxes({ worker }: TrackingContext, targets: readonly Target[]): Promise<void> {
    const { activity, settings, source } = this.#scope;
    for (const target of targets) {
      const start = findStartKeyframe(target);
      if (!start) continue;
      await worker
        .callWithSource(source, (api) =>
          api.previewTarget({ ...settings.getInitOptions(target, start), usesGrounding: false }),
        )
        .finally(() => activity.report(undefined));
    }
  }

  /** Returns `target` with `estimate` as its result on `frame`. Without `estimate`, the frame is skipped. */
  appendResult(target: Target, frame: number, estimate?: FrameEstimate): Target {
    const session = this.#byTargetId.get(target.id);
    if (!session?.lastResult) return target;
    const { pendingKeyframe, lastResult } = session;
    const hasNewBands = estimate && `${estimate.bands}` !== `${session.run.bands}`;
    const run = hasNewBands ? { ...session.run, bands: estimate.bands } : session.run;
    const { box, mask, confidence, lost, network, iou } = estimate ?? {
      ...createUntrackedResult("skipped", lastResult.box),
      lost: lastResult.lost,
    };
    const result: FrameResult = {
      kind: estimate ? "tracked" : "skipped",
      box,
      mask,
      confidence,
      lost,
      network,
      run,
      iou: target.id === GROUND_TRUTH_TARGET_ID ? iou : null,
    };
    const unsavedPosition = estimate ? { targetId: target.id, frame, result } : session.unsavedPosition;
    this.#byTargetId.set(target.id, {
      ...session,
      run,
      lastResult: result,
      pendingKeyframe: undefined,
      unsavedPosition,
    });
    const results = pendingKeyframe
      ? target.results.with([[run.from.frame, pendingKeyframe]])
      : target.results;
    return { ...target, results: results.with([[frame, result]]) };
  }

  /** Declares that the trackers of `targetIds` may have tracked a frame whose result was lost. */
  invalidateTrackers(targetIds: readonly number[]): void {
    for (const [id, session] of this.#byTargetId)
      if (targetIds.includes(id)) Object.assign(session, { isInvalid: true, unsavedPosition: undefined });
  }

  /** Takes a checkpoint of each tracker that has advanced since its last one. */
  async takeCheckpoints({ worker }: TrackingContext, { isAtPause }: { isAtPause: boolean }): Promise<void> {
    const sessions = [...this.#byTargetId.values()].filter((session) => session.worker === worker);
    const positions = sessions.flatMap(({ unsavedPosition }) => unsavedPosition ?? []);
    for (const session of sessions) session.unsavedPosition = undefined;
    if (positions.length > 0) await this.#checkpoints.take(worker, positions, isAtPause);
  }

  freeTrackers(): void {
    for (const [id, { worker }] of this.#byTargetId)
      worker.call((api) => api.freeTracker(id)).catch(() => undefined);
    this.#byTargetId.clear();
  }
}
