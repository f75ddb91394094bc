/**
 * Tracking has two steps: remove the results that no longer derive from the user's keyframes and settings, then fill
 * the gaps. Resuming after a pause, an undo, a crash or a reload therefore needs no state besides the results:
 * replaying them rebuilds the tracker, and a checkpoint only shortens that.
 */
import {
  type Direction,
  type FrameResult,
  isKeyframe,
  type Keyframe,
  type ResultEntry,
  type Results,
  type Run,
  type TrackingSettings,
} from "./results.ts";
import { findStartKeyframe, isSameBox, type Target } from "./target.ts";

export function isSameSettings(a: TrackingSettings, b: TrackingSettings): boolean {
  return (
    a.weights === b.weights && a.mode === b.mode && a.text === b.text && `${a.override}` === `${b.override}`
  );
}

function isTrackedFrom(
  { run }: FrameResult,
  keyframe: Keyframe | undefined,
  settings: TrackingSettings,
): boolean {
  return (
    run !== null &&
    run.from.frame === keyframe?.frame &&
    isSameBox(run.from.box, keyframe.box) &&
    isSameSettings(run, settings)
  );
}

/** Returns the run of the result on `frame`, unless its keyframe or `settings` have changed since. */
export function findCurrentRun(results: Results, frame: number, settings: TrackingSettings): Run | undefined {
  const result = results.at(frame);
  const isCurrent =
    result && results.counts.keyframes.some((keyframe) => isTrackedFrom(result, keyframe, settings));
  return (isCurrent && result.run) || undefined;
}

interface StaleResultOptions {
  direction: Direction;
  frameCount: number;
  /** The current settings. If undefined, every tracked result is stale. */
  settings?: TrackingSettings;
  /** The frame of a correction to track from, even if `direction` leads back towards the start keyframe. */
  correctionFrame?: number;
}

/**
 * Removes the stale results on the `direction` side of the start keyframe. A result between two keyframes is current
 * if it was tracked with `settings` from either, or only from the first if that one is on `correctionFrame`.
 */
export function removeStaleResults(
  target: Target,
  { direction, frameCount, settings, correctionFrame }: StaleResultOptions,
): Target {
  const { results } = target;
  const startFrame = findStartKeyframe(target)?.frame ?? 0;
  const keyframes = direction === 1 ? results.counts.keyframes : results.counts.keyframes.toReversed();
  const removals: [number, undefined][] = [];
  for (const [index, keyframe] of keyframes.entries()) {
    const isRequested = keyframe.frame === correctionFrame && correctionFrame !== startFrame;
    if (!isRequested && (keyframe.frame - startFrame) * direction < 0) continue;
    const nextKeyframe = keyframes[index + 1];
    const endFrame = nextKeyframe?.frame ?? (direction === 1 ? frameCount + 1 : 0);
    for (let frame = keyframe.frame + direction; frame !== endFrame; frame += direction) {
      const result = results.at(frame);
      if (!result) continue;
      const isCurrent =
        settings &&
        (isTrackedFrom(result, keyframe, settings) ||
          (!isRequested && isTrackedFrom(result, nextKeyframe, settings)));
      if (!isCurrent) removals.push([frame, undefined]);
    }
  }
  return removals.length > 0 ? { ...target, results: results.with(removals) } : target;
}

/** Returns true if `frame` has no result and the frame before it in `direction` has one. */
export function isPending({ results }: Target, frame: number, direction: Direction): boolean {
  return !results.at(frame) && results.at(frame - direction) !== undefined;
}

/** Returns the first frame, from `firstFrame` in `direction`, on which any of `targets` is pending. */
export function findNextPendingFrame(
  targets: readonly Target[],
  direction: Direction,
  frameCount: number,
  firstFrame = direction === 1 ? 1 : frameCount,
): number | undefined {
  for (let frame = firstFrame; frame >= 1 && frame <= frameCount; frame += direction)
    if (targets.some((target) => isPending(target, frame, direction))) return frame;
  return undefined;
}

/**
 * Returns the frame before the unbroken range of results, up to `lastFrame`, that were tracked as in `run`. That is the
 * run's keyframe, unless another release tracked some of the frames after it.
 */
export function findReplayStart(results: Results, lastFrame: number, run: Run): number {
  const isOfRun = (result: FrameResult | undefined): boolean =>
    result?.run?.release === run.release &&
    result.run.direction === run.direction &&
    isTrackedFrom(result, run.from, run);
  let frame = lastFrame;
  while (isOfRun(results.at(frame))) frame -= run.direction;
  return frame;
}

/**
 * Returns the nearest result before `frame` in `direction` that is a keyframe, or tracked and not lost.
 * A new tracker is initialised there if the results cannot be replayed. Throws if a frame without a result comes first.
 */
export function findLastReliableResult(results: Results, frame: number, direction: Direction): ResultEntry {
  for (let previous = frame - direction; ; previous -= direction) {
    const result = results.at(previous);
    if (!result) throw new Error(`There is no box to track frame ${frame} from.`);
    if (isKeyframe(result) || (result.kind === "tracked" && !result.lost)) return [previous, result];
  }
}
