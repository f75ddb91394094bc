import assert from "node:assert/strict";
import { test } from "node:test";
import { findLastReliableResult, findNextPendingFrame, removeStaleResults } from "../../../www/model/plan.ts";
import { addKeyframe } from "../../../www/model/target.ts";
import {
  addKeyframeAt,
  addTrackedRange,
  createBox,
  createStartedTarget,
  listFrames,
  SETTINGS,
} from "./builders.js";

const frameCount = 8;
const FORWARDS = { direction: 1, frameCount, settings: SETTINGS };
const BACKWARDS = { ...FORWARDS, direction: -1 };

const createTrackedTarget = () => addTrackedRange(createStartedTarget(1), 1, frameCount);

test("removeStaleResults() returns the same target if every result is current", () => {
  const target = createTrackedTarget();
  assert.equal(removeStaleResults(target, FORWARDS), target);
});

for (const change of [{ mode: "fast" }, { text: "A car." }, { weights: "custom" }, { override: [3, 4, 5] }])
  test(`changing ${Object.keys(change)} makes tracked results stale`, () => {
    const settings = { ...SETTINGS, ...change };
    assert.deepEqual(listFrames(removeStaleResults(createTrackedTarget(), { ...FORWARDS, settings })), [1]);
  });

test("moving the start box makes tracked results stale", () => {
  const target = addKeyframe(createTrackedTarget(), { frame: 1, box: createBox(99) });
  assert.deepEqual(listFrames(removeStaleResults(target, FORWARDS)), [1]);
});

test("without settings, only the results on one side of the start are removed", () => {
  const target = addTrackedRange(addTrackedRange(createStartedTarget(4), 4, frameCount), 4, 1);
  assert.deepEqual(listFrames(removeStaleResults(target, { direction: 1, frameCount })), [1, 2, 3, 4]);
  assert.deepEqual(listFrames(removeStaleResults(target, { direction: -1, frameCount })), [4, 5, 6, 7, 8]);
});

test("a correction makes only the later results stale", () => {
  const target = addKeyframeAt(createTrackedTarget(), 5);
  assert.deepEqual(listFrames(removeStaleResults(target, FORWARDS)), [1, 2, 3, 4, 5]);
});

test("results between the start and a correction are stale only when tracking back from the correction", () => {
  const target = addKeyframeAt(createTrackedTarget(), 5);
  assert.equal(removeStaleResults(target, BACKWARDS), target);
  const cleared = removeStaleResults(target, { ...BACKWARDS, correctionFrame: 5 });
  assert.deepEqual(listFrames(cleared), [1, 5, 6, 7, 8]);
  const retracked = addTrackedRange(cleared, 5, 2);
  assert.deepEqual(listFrames(removeStaleResults(retracked, FORWARDS)), [1, 2, 3, 4, 5]);
});

test("findNextPendingFrame() finds the first gap of any target in either direction", () => {
  const targets = [addTrackedRange(createStartedTarget(2), 2, 3), createStartedTarget(6)];
  assert.equal(findNextPendingFrame(targets, 1, frameCount), 4);
  assert.equal(findNextPendingFrame(targets, 1, frameCount, 5), 7);
  assert.equal(findNextPendingFrame(targets, -1, frameCount), 5);
  assert.equal(findNextPendingFrame([createTrackedTarget()], 1, frameCount), undefined);
});

test("findLastReliableResult() passes over lost and skipped frames", () => {
  const tracked = createTrackedTarget().results;
  const results = tracked.with([
    [4, { ...tracked.at(4), lost: true }],
    [5, { ...tracked.at(5), kind: "skipped" }],
  ]);
  assert.deepEqual(findLastReliableResult(results, 6, 1), [3, results.at(3)]);
  assert.deepEqual(findLastReliableResult(results, 3, -1), [6, results.at(6)]);
  assert.throws(
    () => findLastReliableResult(results.with([[3, undefined]]), 6, 1),
    /no box to track frame 6/,
  );
});
