import { addKeyframe, createTarget, createUntrackedResult } from "../../../www/model/target.ts";

export const SETTINGS = { weights: "built-in", mode: "full", text: "", override: null };

/** Returns a box that is unique to `frame`. */
export const createBox = (frame) => ({ x: frame, y: 0, w: 10, h: 10 });

export const addKeyframeAt = (target, frame) => addKeyframe(target, { frame, box: createBox(frame) });

export const createStartedTarget = (startFrame) => addKeyframeAt(createTarget(1), startFrame);

/** Adds tracked results from the keyframe on `keyframe` to `lastFrame`, which may be the lower. */
export function addTrackedRange(target, keyframe, lastFrame) {
  const direction = Math.sign(lastFrame - keyframe);
  const from = { frame: keyframe, box: target.results.at(keyframe).box };
  const run = { ...SETTINGS, release: "0.1.0", sentence: "A ball.", bands: [0, 1, 2], from, direction };
  const entries = Array.from({ length: Math.abs(lastFrame - keyframe) }, (_, index) => {
    const frame = keyframe + (index + 1) * direction;
    return [frame, { ...createUntrackedResult("tracked", createBox(frame)), confidence: 0.9, run }];
  });
  return { ...target, results: target.results.with(entries) };
}

export const listFrames = ({ results }) => results.entries().map(([frame]) => frame);
