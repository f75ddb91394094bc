/** Saved states of a tracker. They are a cache: replaying a run from its keyframe gives the same state. */
import type { Rect } from "vlhtrack";
import { type Direction, type FrameResult, isKeyframe, type Results } from "./results.ts";

export interface Checkpoint {
  targetId: number;
  /** The last frame that the tracker had completed. */
  frame: number;
  /** The output of `createResultKey` for that frame. */
  resultKey: string;
  /** The output of `Tracker.saveState`. */
  state: Uint8Array;
  /** Whether it was taken at a pause, which is where an undo of the following run returns to. */
  isAtPause: boolean;
}

/**
 * Identifies a tracker's history by its run and its latest output. The unrounded box and confidence depend on every
 * earlier frame. The key is the same after the result has been stored and loaded.
 */
export function createResultKey({ run, kind, box, confidence }: FrameResult): string {
  const listBox = ({ x, y, w, h }: Rect): number[] => [x, y, w, h];
  const settings = run && [run.release, run.weights, run.mode, run.text, run.override];
  const origin = run && [run.direction, run.from.frame, listBox(run.from.box)];
  // Until a target is lost, runs with and without grounding have equal results but different states.
  const grounding = run?.usesGrounding ? ["grounding"] : [];
  return JSON.stringify([settings, origin, kind, listBox(box), confidence, ...grounding]);
}

/** Returns true if `checkpoint` was taken from the tracker that gave the result now on its frame. */
export function matchesResults({ frame, resultKey }: Checkpoint, results: Results): boolean {
  const result = results.at(frame);
  return result !== undefined && createResultKey(result) === resultKey;
}

/**
 * Returns, for each direction, the furthest of `checkpoints` that matches `results`, unless its run has reached a
 * keyframe or the end of the sequence.
 */
export function selectResumableCheckpoints(
  checkpoints: readonly Checkpoint[],
  results: Results,
  frameCount: number,
): Checkpoint[] {
  const matching = checkpoints.filter((checkpoint) => matchesResults(checkpoint, results));
  return ([1, -1] satisfies Direction[]).flatMap((direction) => {
    const furthest = matching
      .filter(({ frame }) => results.at(frame)?.run?.direction === direction)
      .sort((a, b) => (b.frame - a.frame) * direction)[0];
    if (!furthest) return [];
    for (let frame = furthest.frame; frame >= 1 && frame <= frameCount; frame += direction) {
      const result = results.at(frame);
      if (!result) return [furthest];
      if (isKeyframe(result)) break;
    }
    return [];
  });
}

/**
 * Returns `checkpoints`, which are oldest first, without every second one if their states exceed `maxBytes`. So older
 * ones become sparser. The newest, and the newest from a pause, always remain.
 */
export function thinCheckpoints(checkpoints: readonly Checkpoint[], maxBytes: number): readonly Checkpoint[] {
  if (checkpoints.reduce((total, { state }) => total + state.byteLength, 0) <= maxBytes) return checkpoints;
  const latestPause = checkpoints.findLast(({ isAtPause }) => isAtPause);
  return checkpoints.filter(
    (checkpoint, index) => checkpoint === latestPause || (checkpoints.length - index) % 2 === 1,
  );
}
