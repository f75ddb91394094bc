import assert from "node:assert/strict";
import { test } from "node:test";
import { WorkerCrashError } from "../../../www/services/workers/WorkerClient.ts";
import { getStatus } from "../../../www/stores/status.ts";
import { createTestApp, createTracker, getTrueBox, listBoxXs } from "./fakes.js";

const ALL_XS = [10, 20, 30, 40, 50, 60];

const listInitFrames = (tracker) => tracker.listCalls("initTracker").map(([{ frame }]) => frame);

/** Makes `crashCount` tracker workers in a row crash on `crashFrame`. */
function injectCrashes(app, crashFrame, crashCount) {
  if (crashCount === 0) return;
  app.tracker.hooks.updateTrackers = (frame) => {
    if (frame !== crashFrame) return;
    app.tracker = createTracker();
    injectCrashes(app, crashFrame, crashCount - 1);
    throw new WorkerCrashError("tracker", "unreachable");
  };
}

test("a run tracks every frame, moves the playhead, and is one undo step", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, playback, phase } = await app.openFiles();
  await tracking.track();
  assert.deepEqual([listBoxXs(targets.active.value), playback.playhead.value], [ALL_XS, 6]);
  assert.deepEqual(getStatus(app), { state: "done", message: "Tracked 6 frames in full mode." });
  assert.deepEqual(app.tracker.listCalls("freeTracker"), [[1]]);
  targets.undo();
  assert.deepEqual([listBoxXs(targets.active.value), phase.value], [[10], "idle"]);
});

test("a pause keeps the current frame, and resuming reuses the tracker", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, plans, phase } = await app.openFiles();
  app.tracker.hooks.updateTrackers = (frame) => frame === 3 && tracking.pause();
  await tracking.track();
  assert.deepEqual([listBoxXs(targets.active.value), phase.value], [[10, 20, 30], "paused"]);
  assert.deepEqual([plans.forward.value.kind, plans.forward.value.fromFrame], ["resume", 3]);
  await tracking.track();
  assert.deepEqual([listBoxXs(targets.active.value), listInitFrames(app.tracker)], [ALL_XS, [1]]);
});

test("a pause on the last frame is done", async (t) => {
  const app = createTestApp(t);
  const { tracking, phase } = await app.openFiles();
  app.tracker.hooks.updateTrackers = (frame) => frame === 6 && tracking.pause();
  await tracking.track();
  assert.equal(phase.value, "done");
});

test("a start that is cancelled or fails leaves the earlier results", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, phase } = await app.openFiles();
  await tracking.track();
  app.tracker.hooks.initTracker = () => Promise.reject(new Error("the box is empty"));
  await tracking.track();
  assert.deepEqual(getStatus(app), { state: "error", message: "the box is empty" });
  assert.deepEqual([listBoxXs(targets.active.value), tracking.failure.value.frame], [ALL_XS, undefined]);
  app.tracker.hooks.initTracker = () => tracking.pause();
  await tracking.track();
  assert.deepEqual([listBoxXs(targets.active.value), phase.value], [ALL_XS, "idle"]);
});

test("each target is tracked from its own starting frame, in either direction", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, annotation } = await app.openFiles();
  targets.addTarget();
  annotation.setBox(4, { ...getTrueBox(4), x: 41 });
  await tracking.track(1);
  assert.deepEqual(targets.all.value.map(listBoxXs), [ALL_XS, [null, null, null, 41, 51, 61]]);
  await tracking.track(-1);
  assert.deepEqual(targets.all.value.map(listBoxXs), [ALL_XS, [11, 21, 31, 41, 51, 61]]);
});

test("a correction makes the later boxes stale, and only those are tracked again", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, annotation, plans } = await app.openFiles();
  await tracking.track();
  annotation.setBox(4, { ...getTrueBox(4), x: 45 });
  assert.equal(plans.staleBoxCount.value, 2);
  await tracking.track();
  assert.deepEqual(listBoxXs(targets.active.value), [10, 20, 30, 45, 55, 65]);
  assert.deepEqual([listInitFrames(app.tracker), plans.staleBoxCount.value], [[1, 4], 0]);
});

test("an unreadable frame stops the run there, and skipping it repeats the previous box", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets, phase } = await app.openFiles();
  app.viewer.hooks.decodeFrame = (frame) =>
    frame === 4 && Promise.reject(new Error("4.png: the file is empty"));
  await tracking.track();
  assert.deepEqual([listBoxXs(targets.active.value), tracking.failure.value.frame], [[10, 20, 30], 4]);
  await tracking.skipFailedFrame();
  assert.deepEqual([listBoxXs(targets.active.value), phase.value], [[10, 20, 30, 30, 50, 60], "done"]);
  assert.equal(targets.active.value.results.at(4).kind, "skipped");
});

test("after a crash, a new worker replays the run from its keyframe and continues", async (t) => {
  const app = createTestApp(t);
  const { tracking, targets } = await app.openFiles();
  injectCrashes(app, 4, 1);
  await tracking.track();
  assert.deepEqual(listInitFrames(app.tracker), [1]);
  assert.deepEqual([listBoxXs(targets.active.value), app.cpuFallbackCount], [ALL_XS, 0]);
  assert.match(app.findNotice("recovery").getText(), /Another took over/);
});

test("a second crash falls back to the CPU, and a third on the same frame stops the run", async (t) => {
  const app = createTestApp(t);
  const { tracking } = await app.openFiles();
  injectCrashes(app, 4, 3);
  await tracking.track();
  assert.deepEqual([tracking.failure.value.frame, app.cpuFallbackCount], [4, 1]);
});
