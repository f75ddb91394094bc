import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addKeyframe,
  createUntrackedResult,
  findStartKeyframe,
  keepOnlyStart,
  removeCorrection,
} from "../../../www/model/target.ts";
import { addKeyframeAt, addTrackedRange, createBox, createStartedTarget, listFrames } from "./builders.js";

test("a keyframe replaces the start of an untracked target", () => {
  const target = addKeyframeAt(createStartedTarget(1), 5);
  assert.deepEqual(listFrames(target), [5]);
  assert.deepEqual(findStartKeyframe(target), { frame: 5, box: createBox(5) });
});

test("a keyframe on a tracked target is a correction, even before the start", () => {
  const target = addKeyframeAt(addTrackedRange(createStartedTarget(3), 3, 5), 1);
  assert.deepEqual(listFrames(target), [1, 3, 4, 5]);
  assert.equal(target.results.at(1).kind, "correction");
  assert.equal(findStartKeyframe(target).frame, 3);
});

test("a keyframe on the start frame of a tracked target moves the start box", () => {
  const keyframe = { frame: 1, box: createBox(99) };
  const target = addKeyframe(addTrackedRange(createStartedTarget(1), 1, 3), keyframe);
  assert.deepEqual(listFrames(target), [1, 2, 3]);
  assert.deepEqual(findStartKeyframe(target), keyframe);
});

test("removeCorrection() also removes the results tracked from the correction", () => {
  const corrected = addKeyframeAt(addTrackedRange(createStartedTarget(1), 1, 8), 4);
  assert.deepEqual(listFrames(removeCorrection(addTrackedRange(corrected, 4, 6), 4)), [1, 2, 3, 7, 8]);
});

test("a keyframe keeps the boxes of opened labels, and keepOnlyStart() removes them", () => {
  const started = createStartedTarget(2);
  const results = started.results.with([[3, createUntrackedResult("correction", createBox(3))]]);
  const target = addKeyframeAt({ ...started, results }, 5);
  assert.deepEqual(listFrames(target), [2, 3, 5]);
  assert.deepEqual(listFrames(keepOnlyStart(target)), [2]);
});
