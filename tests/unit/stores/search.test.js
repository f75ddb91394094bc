import assert from "node:assert/strict";
import { test } from "node:test";
import { DownloadError } from "../../../pkg/src/errors.ts";
import { createTarget } from "../../../www/model/target.ts";
import { WorkerCrashError } from "../../../www/services/workers/WorkerClient.ts";
import { DEMO_SCENES } from "../../../www/stores/demoScenes.ts";
import { getStatus } from "../../../www/stores/status.ts";
import { createTestApp, createTracker, GROUNDING_BYTES, getTrueBox, listBoxXs, waitUntil } from "./fakes.js";

const PHRASE = "the red disc";

/** Opens a sequence whose only target has `PHRASE` and no box. */
async function openWithPhrase(t, trackerOptions = { hasGrounding: true }) {
  const app = createTestApp(t);
  app.tracker = createTracker(trackerOptions);
  const sequence = await app.openFiles();
  sequence.targets.reset([{ ...createTarget(1), text: PHRASE }]);
  return { app, sequence, search: sequence.search, targets: sequence.targets };
}

async function waitForState(search, kind) {
  await waitUntil(() => search.state.value?.kind === kind);
  return search.state.value;
}

test("the model is downloaded only after its size is accepted, and only once", async (t) => {
  const { app, search } = await openWithPhrase(t, {});
  const declined = search.find();
  assert.equal((await waitForState(search, "consent")).byteCount, GROUNDING_BYTES);
  search.cancel();
  await declined;
  assert.deepEqual([app.prefetchGrounding.mock.callCount(), app.tracker.listCalls("loadGrounding")], [0, []]);

  search.find();
  (await waitForState(search, "consent")).accept();
  await waitForState(search, "found");
  await search.find();
  assert.deepEqual([search.state.value.kind, app.prefetchGrounding.mock.callCount()], ["found", 1]);
});

test("a broken download is reported, and a full cache is not", async (t) => {
  const { app, search } = await openWithPhrase(t, {});
  app.prefetchGrounding = () =>
    Promise.reject(new DownloadError(new URL("file:///0.bin"), "the connection failed"));
  search.find();
  (await waitForState(search, "consent")).accept();
  const { error, retry } = await waitForState(search, "failed");
  assert.match(error.message, /0\.bin/);

  app.prefetchGrounding = () => Promise.reject(new DOMException("", "QuotaExceededError"));
  retry();
  (await waitForState(search, "consent")).accept();
  await waitForState(search, "found");
});

test("a cancelled download does not load the model", async (t) => {
  const { app, search } = await openWithPhrase(t, {});
  app.prefetchGrounding = (_onBytes, signal) =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const pending = search.find();
  (await waitForState(search, "consent")).accept();
  await waitForState(search, "download");
  search.cancel();
  await pending;
  assert.deepEqual([search.state.value, app.tracker.listCalls("loadGrounding")], [undefined, []]);
});

test("taking all candidates gives each a target with the phrase, in one undo step", async (t) => {
  const { search, targets } = await openWithPhrase(t);
  await search.find();
  search.takeCandidates([0, 1]);
  assert.deepEqual(
    targets.all.value.map(({ id, text, results }) => [id, text, results.at(1).box.y]),
    [
      [1, PHRASE, 5],
      [2, PHRASE, 25],
    ],
  );
  assert.equal(search.state.value, undefined);
  targets.undo();
  assert.deepEqual([targets.all.value.length, search.needsBox.value], [1, true]);
});

test("a result is dropped if the phrase has changed or the sequence has closed", async (t) => {
  for (const interrupt of [
    ({ targets }) => targets.setText("another"),
    ({ app }) => app.workspace.closeSequence(),
  ]) {
    const context = await openWithPhrase(t);
    const call = context.app.tracker.blockCall("findObjects");
    const pending = context.search.find({ tracksBest: true });
    await call.reached;
    assert.equal(getStatus(context.app).state, "loading");
    interrupt(context);
    call.release();
    await pending;
    assert.deepEqual([context.search.state.value, listBoxXs(context.targets.active.value)], [undefined, []]);
  }
});

test("a search that crashes the worker can be retried on another, and still tracks", async (t) => {
  const { app, search, targets } = await openWithPhrase(t);
  app.tracker.hooks.findObjects = () => Promise.reject(new WorkerCrashError("tracker", "it was ended"));
  await search.find({ tracksBest: true });
  assert.match(search.state.value.error.message, /stopped unexpectedly/);
  app.tracker = createTracker({ hasGrounding: true });
  await search.state.value.retry();
  assert.deepEqual(listBoxXs(targets.active.value), [10, 20, 30, 40, 50, 60]);
});

test("a scan skips the tiles, and seeks to the first frame with a candidate", async (t) => {
  const { app, sequence, search } = await openWithPhrase(t, { hasGrounding: true, firstVisibleFrame: 4 });
  await search.find({ tracksBest: true });
  assert.deepEqual(search.state.value, { kind: "absent", frame: 1, isScanned: false });
  await search.scanAhead(1);
  assert.deepEqual(
    app.tracker.listCalls("findObjects").map(([frame, , { skipTiles }]) => [frame, skipTiles]),
    [
      [1, false],
      [6, true],
      [3, true],
      [4, true],
    ],
  );
  assert.deepEqual([sequence.playback.playhead.value, search.state.value.candidates[0]], [4, getTrueBox(4)]);
});

test("a scan stops when it is cancelled, and says so when it finds nothing", async (t) => {
  const { app, search } = await openWithPhrase(t, { hasGrounding: true, firstVisibleFrame: 4 });
  app.tracker.hooks.findObjects = () => search.cancel();
  await search.scanAhead(1);
  assert.deepEqual([search.state.value, app.tracker.listCalls("findObjects").length], [undefined, 1]);

  app.tracker = createTracker({ hasGrounding: true, firstVisibleFrame: Infinity });
  await search.scanAhead(1);
  assert.deepEqual(search.state.value, { kind: "absent", frame: 1, isScanned: true });
});

test("the scene that starts from words ignores its ground truth", async (t) => {
  const app = createTestApp(t);
  app.tracker = createTracker({ hasGrounding: true, firstVisibleFrame: Infinity });
  const scene = DEMO_SCENES.find(({ text }) => text);
  await app.demoScenes.runScene(scene);
  const { targets, search } = app.workspace.sequence.value;
  assert.deepEqual([search.text.value, listBoxXs(targets.active.value)], [scene.text, []]);
});

test("the measured description is plain at first, then named, and is the one tracked with", async (t) => {
  const { app, sequence, targets } = await openWithPhrase(t);
  app.settings.usesGrounding.value = true;
  targets.setText("");
  sequence.annotation.setBox(1, getTrueBox(1));
  await waitUntil(() => sequence.preview.measuredDescription.value === "a measured sentence");
  await waitUntil(() => sequence.preview.measuredDescription.value === "a named sentence");
  await sequence.tracking.track();
  assert.deepEqual(
    [targets.active.value.text, targets.active.value.results.at(2).run.sentence],
    ["", "a named sentence"],
  );
});
