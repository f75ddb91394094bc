import type { Rect } from "vlhtrack";
import { type BandTriple, type FrameResult, type Keyframe, Results } from "./results.ts";

/** An object to track, with its settings and results. Immutable. */
export interface Target {
  /** 1-based. */
  id: number;
  /** The description as typed; empty for the measured description. */
  text: string;
  /** Bands to use instead of those that the description selects. */
  override: BandTriple | null;
  results: Results;
}

/** The target that a sequence's ground truth refers to. */
export const GROUND_TRUTH_TARGET_ID = 1;

/** Distinguishable under every common colour vision deficiency, and from the ground truth's sky blue. */
const TARGET_COLOURS = ["#ffb000", "#ee5555", "#ffffee", "#8877ff", "#aaff88"];

export function getTargetColour(id: number): string {
  return TARGET_COLOURS[(id - 1) % TARGET_COLOURS.length] as string;
}

export function createTarget(id: number): Target {
  return { id, text: "", override: null, results: new Results() };
}

export function isSameBox(a: Rect | null | undefined, b: Rect | null | undefined): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.w === b?.w && a?.h === b?.h;
}

export function findStartKeyframe({ results }: Target): Keyframe | undefined {
  return results.counts.keyframes.find(({ frame }) => results.at(frame)?.kind === "start");
}

/** Returns the measured description that `target` has been tracked with from its start keyframe, if any. */
export function findTrackedDescription(target: Target): string | undefined {
  const start = findStartKeyframe(target);
  if (!start) return undefined;
  return [1, -1]
    .map((offset) => target.results.at(start.frame + offset)?.run)
    .find((run) => run?.text === "" && run.from.frame === start.frame && isSameBox(run.from.box, start.box))
    ?.sentence;
}

/** Returns a result that has a box and no tracker output. */
export function createUntrackedResult(kind: FrameResult["kind"], box: Rect): FrameResult {
  return { kind, box, mask: null, confidence: null, lost: false, network: false, iou: null, run: null };
}

/**
 * Returns `target` with a keyframe. While the target has no box but its start, the keyframe replaces its start.
 * After that it is a correction, unless it is on the start frame.
 */
export function addKeyframe(target: Target, { frame, box }: Keyframe): Target {
  const isCorrectable = target.results.counts.boxCount > 1;
  const results = isCorrectable ? target.results : new Results();
  const kind = isCorrectable && results.at(frame)?.kind !== "start" ? "correction" : "start";
  return { ...target, results: results.with([[frame, createUntrackedResult(kind, box)]]) };
}

/** Returns `target` with no result but its start keyframe. */
export function keepOnlyStart(target: Target): Target {
  const entries = target.results.entries().filter(([, { kind }]) => kind === "start");
  return { ...target, results: new Results().with(entries) };
}

/** Returns `target` without the correction on `correctionFrame` and the results tracked from it. */
export function removeCorrection(target: Target, correctionFrame: number): Target {
  const removed = target.results
    .entries()
    .filter(([frame, { run }]) => frame === correctionFrame || run?.from.frame === correctionFrame);
  return { ...target, results: target.results.with(removed.map(([frame]) => [frame, undefined])) };
}
