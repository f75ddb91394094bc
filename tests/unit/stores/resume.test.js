import assert from "node:assert/strict";
import { test } from "node:test";
import { createResultKey, thinCheckpoints } from "../../../www/model/checkpoint.ts";
import { WorkerCrashError } from "../../../www/services/workers/WorkerClient.ts";
import { MIN_CHECKPOINT_INTERVAL_MS } from "../../../www/stores/sequence/checkpoints.ts";
import { getStatus } from "../../../www/stores/status.ts";
import { createTestApp, createTracker, getTrueBox, waitUntil } from "./fakes.js";

/** The y of each box of an unbroken run. It counts the tracker's updates. */
const UNBROKEN_YS = [5, 6, 7, 8, 9, 10];

const createDriftingTracker = (options) => createTracker({ driftPerUpdate: 1, ...options });
const listBoxYs = ({ targets }) => targets.active.value.results.toBoxRows().map((box) => box?.y ?? null);
const listInitFrames = (app) => app.tracker.listCalls("initTracker").map(([{ frame }]) => frame);
const listUpdatedFrames = (app) => app.tracker.listCalls("updateTrackers").map(([frame]) => frame);
const listStoredFrames = (app) => [...app.storage.checkpoints.values()].flat().map(({ frame }) => frame);
const waitForSave = ({ autosave }) => waitUntil(() => autosave.state.value === "saved");

async function openApp(t, { storage, ...trackerOptions } = {}) {
  const app = createTestApp(t, { storage });
  app.tracker = createDriftingTracker(trackerOptions);
  return [app, await app.openFiles()];
}

async function trackAndPause(app, { tracking }, pauseFrame, direction = 1) {
  app.tracker.hooks.updateTrackers = (frame) => frame === pauseFrame && tracking.pause();
  await tracking.track(direction);
  delete app.tracker.hooks.updateTrackers;
}

/** Closes the sequence of `app`, lets `editStorage` change what was stored, and opens it in a new app. */
async function reloadApp(t, app, { editStorage, ...trackerOptions } = {}) {
  app.workspace.closeSequence();
  await waitUntil(() => app.storage.locks.size === 0);
  editStorage?.(app.storage);
  return openApp(t, { storage: app.storage, ...trackerOptions });
}

async function pauseAndReload(t, pauseFrame, options) {
  const [app, sequence] = await openApp(t);
  await trackAndPause(app, sequence, pauseFrame);
  return reloadApp(t, app, options);
}

const deleteCheckpoints = (storage) => storage.checkpoints.clear();

/** Makes each update take `durationMs`, and then calls `onUpdate`. */
function slowDownUpdates(t, app, durationMs, onUpdate) {
  let time = 0;
  t.mock.method(performance, "now", () => time);
  app.tracker.hooks.updateTrackers = (frame) => {
    time += durationMs;
    return onUpdate?.(frame);
  };
}

test("a reload after a pause on any frame restores the checkpoint, and replays nothing", async (t) => {
  for (const pauseFrame of [2, 3, 4, 5]) {
    const [app, sequence] = await pauseAndReload(t, pauseFrame);
    assert.deepEqual(listStoredFrames(app), [pauseFrame]);
    await sequence.tracking.track();
    assert.deepEqual([listInitFrames(app), listUpdatedFrames(app)[0]], [[], pauseFrame + 1]);
    assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
    await waitForSave(sequence);
    assert.deepEqual(listStoredFrames(app), [], "a finished run needs no checkpoint");
  }
});

test("without a checkpoint, or if it is refused, the run is replayed from its keyframe", async (t) => {
  const damageCheckpoints = (storage) => {
    for (const [{ state }] of storage.checkpoints.values()) state.fill(0);
  };
  for (const editStorage of [deleteCheckpoints, damageCheckpoints]) {
    const [app, sequence] = await pauseAndReload(t, 4, { editStorage });
    const storedResult = sequence.targets.active.value.results.at(3);
    await sequence.tracking.track();
    assert.deepEqual([listInitFrames(app), listUpdatedFrames(app)], [[1], [2, 3, 4, 5, 6]]);
    assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
    assert.equal(sequence.targets.active.value.results.at(3), storedResult);
  }
});

test("a backward run is restored and replayed too", async (t) => {
  for (const [editStorage, expectedFrames] of [
    [undefined, [3, 2, 1]],
    [deleteCheckpoints, [5, 4, 3, 2, 1]],
  ]) {
    const [author, authored] = await openApp(t);
    authored.annotation.setBox(6, getTrueBox(6));
    await trackAndPause(author, authored, 4, -1);
    const [app, sequence] = await reloadApp(t, author, { editStorage });
    await sequence.tracking.track(-1);
    assert.deepEqual(
      [listUpdatedFrames(app), listBoxYs(sequence)],
      [expectedFrames, UNBROKEN_YS.toReversed()],
    );
  }
});

test("after a crash, the replay starts at the latest periodic checkpoint", async (t) => {
  const [app, sequence] = await openApp(t);
  slowDownUpdates(t, app, 0.6 * MIN_CHECKPOINT_INTERVAL_MS, (frame) => {
    if (frame !== 5) return;
    app.tracker = createDriftingTracker();
    throw new WorkerCrashError("tracker", "unreachable");
  });
  await sequence.tracking.track();
  assert.deepEqual([listInitFrames(app), listUpdatedFrames(app)], [[], [4, 5, 6]]);
  assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
});

test("a slow checkpoint postpones the next, so that it costs at most 1 % of the time", async (t) => {
  const [app, sequence] = await openApp(t);
  let time = 0;
  t.mock.method(performance, "now", () => time);
  const createDelay = (durationMs) => () => {
    time += durationMs;
  };
  app.tracker.hooks.updateTrackers = createDelay(MIN_CHECKPOINT_INTERVAL_MS);
  app.tracker.hooks.saveTracker = createDelay(0.025 * MIN_CHECKPOINT_INTERVAL_MS);
  await sequence.tracking.track();
  assert.equal(app.tracker.listCalls("saveTracker").length, 2);
});

test("an undo resumes from the checkpoint of the pause that it returns to", async (t) => {
  const [app, sequence] = await openApp(t);
  await trackAndPause(app, sequence, 3);
  await trackAndPause(app, sequence, 5);
  sequence.targets.undo();
  await sequence.tracking.track();
  assert.deepEqual([listUpdatedFrames(app), listBoxYs(sequence)], [[2, 3, 4, 5, 4, 5, 6], UNBROKEN_YS]);
});

test("a checkpoint of another run is not used", async (t) => {
  const [app, sequence] = await openApp(t);
  await trackAndPause(app, sequence, 3);
  sequence.annotation.setBox(1, { ...getTrueBox(1), y: 15 });
  await trackAndPause(app, sequence, 4);
  app.tracker = createDriftingTracker();
  app.tracker.hooks.restoreTracker = () => Promise.reject(new Error("refused"));
  await sequence.tracking.track();
  assert.deepEqual([app.tracker.listCalls("restoreTracker").length, listBoxYs(sequence).at(-1)], [1, 20]);
});

test("a replay skips the frames that the run skipped", async (t) => {
  const [app, sequence] = await openApp(t);
  app.viewer.hooks.decodeFrame = (frame) => [2, 4].includes(frame) && Promise.reject(new Error("unreadable"));
  await sequence.tracking.track();
  await sequence.tracking.skipFailedFrame();
  app.tracker = createDriftingTracker();
  await sequence.tracking.skipFailedFrame();
  assert.deepEqual(
    [listUpdatedFrames(app), listBoxYs(sequence)],
    [
      [3, 5, 6],
      [5, 5, 6, 6, 7, 8],
    ],
  );
});

test("results that cannot be reproduced stay, and a new tracker starts on the last one", async (t) => {
  const setOtherRelease = (storage) => {
    for (const { targets } of storage.records.values())
      targets[0].runs = targets[0].runs.map((run) => ({ ...run, release: "0.0.1" }));
  };
  for (const [options, unreadableFrame, expectedInitFrames, expectedYs] of [
    [{ editStorage: setOtherRelease }, undefined, [4], UNBROKEN_YS],
    [{ editStorage: deleteCheckpoints, driftPerUpdate: 2 }, undefined, [1, 4], [5, 6, 7, 8, 10, 12]],
    [{ editStorage: deleteCheckpoints }, 3, [1, 4], UNBROKEN_YS],
  ]) {
    const [app, sequence] = await pauseAndReload(t, 4, options);
    app.viewer.hooks.decodeFrame = (frame) =>
      frame === unreadableFrame && Promise.reject(new Error("unreadable"));
    await sequence.tracking.track();
    assert.deepEqual([listInitFrames(app), listBoxYs(sequence)], [expectedInitFrames, expectedYs]);
    const [{ text, bands }] = app.tracker.listCalls("initTracker").at(-1);
    assert.deepEqual([text, bands], ["a measured sentence", [1, 2, 3]]);
  }
});

test("a replay shows its progress, and can be cancelled before a run or within one", async (t) => {
  for (const expectedPhase of ["idle", "paused"]) {
    let [app, sequence] = await openApp(t);
    const nextTracker = createDriftingTracker();
    if (expectedPhase === "idle") {
      [app, sequence] = await pauseAndReload(t, 4, { editStorage: deleteCheckpoints });
      app.tracker = nextTracker;
    } else {
      app.tracker.hooks.updateTrackers = (frame) => {
        if (frame !== 5) return;
        app.tracker = nextTracker;
        throw new WorkerCrashError("tracker", "unreachable");
      };
    }
    const { tracking, phase } = sequence;
    const update = nextTracker.blockCall("updateTrackers", (frame) => frame === 3);
    const job = tracking.track();
    await update.reached;
    assert.deepEqual(tracking.replayProgress.value, { completedCount: 1, totalCount: 3 });
    assert.match(getStatus(app).message, /Replaying/);
    tracking.pause();
    assert.deepEqual([phase.value, tracking.replayProgress.value], [expectedPhase, undefined]);
    update.release();
    await job;
    assert.deepEqual(
      [listUpdatedFrames(app), listBoxYs(sequence)],
      [
        [2, 3],
        [5, 6, 7, 8],
      ],
    );
    await tracking.track();
    assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
  }
});

test("a replay that crashes twice is given up", async (t) => {
  const [app, sequence] = await pauseAndReload(t, 4, { editStorage: deleteCheckpoints });
  app.tracker.hooks.updateTrackers = (frame) => {
    if (frame === 2) throw new WorkerCrashError("tracker", "unreachable");
  };
  await sequence.tracking.track();
  assert.deepEqual([listInitFrames(app), sequence.phase.value], [[1, 1, 4], "done"]);
});

test("a tracker that advanced on a frame where another target failed is rebuilt", async (t) => {
  const [app, sequence] = await openApp(t);
  sequence.targets.addTarget();
  sequence.annotation.setBox(1, getTrueBox(1));
  app.tracker.hooks.updateTrackers = async (frame, cube) => {
    if (frame !== 4) return;
    delete app.tracker.hooks.updateTrackers;
    await app.tracker.api.updateTrackers(frame, cube, [1]);
    throw new Error("the second target failed");
  };
  await sequence.tracking.track();
  await sequence.tracking.track();
  sequence.targets.activeId.value = 1;
  assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
});

test("a failure to take or store a checkpoint is not reported", async (t) => {
  const [app, sequence] = await openApp(t);
  app.storage.projectStore.saveCheckpoints = () => Promise.reject(new Error("full"));
  await trackAndPause(app, sequence, 2);
  await waitForSave(sequence);
  app.tracker.hooks.saveTracker = () => Promise.reject(new Error("out of memory"));
  await trackAndPause(app, sequence, 4);
  assert.deepEqual([getStatus(app).state, app.findNotice("storage")], ["paused", undefined]);
});

test("erased checkpoints are not stored again", async (t) => {
  const [app, sequence] = await openApp(t);
  await trackAndPause(app, sequence, 3);
  await app.workspace.suspendAutosave(async () => deleteCheckpoints(app.storage));
  sequence.targets.addTarget();
  await waitForSave(sequence);
  assert.deepEqual(listStoredFrames(app), []);
});

test("the frames after a split have the new bands, and are replayed with the original options", async (t) => {
  const [author, authored] = await openApp(t, { splitFrame: 3 });
  await trackAndPause(author, authored, 4);
  const [app, { tracking, targets }] = await reloadApp(t, author, {
    editStorage: deleteCheckpoints,
    splitFrame: 3,
  });
  await tracking.track();
  const firstBands = [2, 3, 4, 5, 6].map((frame) => targets.active.value.results.at(frame).run.bands[0]);
  assert.deepEqual(firstBands, [1, 4, 4, 4, 4]);
  assert.deepEqual(
    app.tracker.listCalls("initTracker").map(([{ frame, bands }]) => [frame, bands]),
    [[1, undefined]],
  );
});

test("thinning bounds the memory, and keeps the newest checkpoint and the latest pause", () => {
  let checkpoints = [];
  for (let frame = 1; frame <= 200; frame++) {
    checkpoints = thinCheckpoints(
      [...checkpoints, { frame, state: new Uint8Array(10), isAtPause: frame < 9 }],
      100,
    );
    assert.ok(checkpoints.length <= 10 && checkpoints.at(-1).frame === frame);
  }
  assert.ok(checkpoints.some(({ frame }) => frame === 8));
});

async function pauseGroundedRun(t) {
  const [app, sequence] = await openApp(t, { hasGrounding: true });
  app.settings.usesGrounding.value = true;
  await trackAndPause(app, sequence, 3);
  return app;
}

const getRun = ({ targets }, frame) => targets.active.value.results.at(frame).run;
const clearCheckpoints = (storage) => storage.checkpoints.clear();

test("a run with grounding is replayed with it and with its sentence, in a tab that has not searched", async (t) => {
  const [app, sequence] = await reloadApp(t, await pauseGroundedRun(t), {
    hasGrounding: true,
    editStorage: clearCheckpoints,
  });
  assert.equal(sequence.preview.measuredDescription.value, "a named sentence");
  await sequence.tracking.track();
  const [[{ usesGrounding, measuredDescription }]] = app.tracker.listCalls("initTracker");
  assert.deepEqual([usesGrounding, measuredDescription], [true, "a named sentence"]);
  assert.deepEqual(listBoxYs(sequence), UNBROKEN_YS);
});

test("a run with grounding continues without it, and downloads nothing, if its weights were evicted", async (t) => {
  const [app, sequence] = await reloadApp(t, await pauseGroundedRun(t));
  await sequence.tracking.track();
  assert.deepEqual([listInitFrames(app), app.tracker.listCalls("loadGrounding")], [[3], []]);
  assert.deepEqual(
    [3, 4].map((frame) => getRun(sequence, frame).usesGrounding),
    [true, undefined],
  );
  assert.equal(getRun(sequence, 4).sentence, "a named sentence");
});

test("a run without grounding keeps its sentence and stays without it", async (t) => {
  const [app, sequence] = await pauseAndReload(t, 3, { hasGrounding: true, editStorage: clearCheckpoints });
  app.settings.usesGrounding.value = true;
  await sequence.tracking.track();
  assert.equal(app.tracker.listCalls("initTracker")[0][0].usesGrounding, undefined);
  assert.deepEqual(
    [getRun(sequence, 6).usesGrounding, sequence.preview.measuredDescription.value],
    [undefined, "a measured sentence"],
  );
});

test("a checkpoint of a run without grounding does not match equal results with it", async (t) => {
  const [app, sequence] = await openApp(t);
  await trackAndPause(app, sequence, 3);
  const result = sequence.targets.active.value.results.at(3);
  assert.notEqual(
    createResultKey(result),
    createResultKey({ ...result, run: { ...result.run, usesGrounding: true } }),
  );
});

test("the selected bands are those in use at the playhead", async (t) => {
  const [, sequence] = await openApp(t, { splitFrame: 4 });
  await sequence.tracking.track();
  assert.deepEqual(sequence.display.selectedBands.value, [4, 5, 6]);
  sequence.playback.seek(3);
  assert.deepEqual(sequence.display.selectedBands.value, [1, 2, 3]);
});
