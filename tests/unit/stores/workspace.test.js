import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { getStatus } from "../../../www/stores/status.ts";
import { createFiles, createTestApp, listBoxXs, waitUntil } from "./fakes.js";

const confirmsUnload = ({ window }) => !window.dispatchEvent(new Event("beforeunload", { cancelable: true }));

test("a sequence opens with the first ground-truth box and the description typed before it", async (t) => {
  const app = createTestApp(t);
  assert.equal(getStatus(app).state, "empty");
  app.workspace.draftDescription.value = "a red disc";
  const opening = app.openFiles();
  assert.equal(getStatus(app).state, "loading");
  const { targets } = await opening;
  assert.deepEqual([listBoxXs(targets.active.value), targets.active.value.text], [[10], "a red disc"]);
  assert.deepEqual(getStatus(app), { state: "ready", message: "Ready to track." });
  assert.equal((await app.openFiles("ring")).targets.active.value.text, "");
});

test("the next sequence inherits the page's settings and nothing else", async (t) => {
  const app = createTestApp(t);
  const first = await app.openFiles();
  app.settings.mode.value = "fast";
  first.display.requestedView.value = "band";
  first.spectra.probe.value = { x: 1, y: 2 };
  await first.tracking.track();
  const second = await app.openFiles("ring");
  assert.deepEqual(
    [second.phase, second.playback.playhead, second.display.view, second.targets.canUndo].map(
      ({ value }) => value,
    ),
    ["idle", 1, "colour", false],
  );
  assert.deepEqual(
    [second.spectra.probe.value, second.timings.framesPerSecond.value],
    [undefined, undefined],
  );
  assert.equal(app.settings.mode.value, "fast");
});

test("a closed sequence frees its trackers and its lock, and calls no worker again", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  const update = app.tracker.blockCall("updateTrackers", (frame) => frame === 3);
  const tracking = sequence.tracking.track();
  await update.reached;
  sequence.playback.togglePlaying();
  app.workspace.closeSequence();
  assert.deepEqual(app.tracker.listCalls("freeTracker"), [[1]]);
  update.release();
  await tracking;
  await waitUntil(() => app.storage.locks.size === 0);
  assert.deepEqual(listBoxXs(sequence.targets.active.value), [10, 20]);

  const countCalls = () => app.tracker.calls.length + app.viewer.calls.length;
  const [callCount, playhead] = [countCalls(), sequence.playback.playhead.value];
  app.viewOptions.spectraVisible.value = true;
  sequence.targets.setText("a late edit");
  sequence.display.requestedView.value = "band";
  await sequence.tracking.track();
  // Longer than the preview's debounce and several playback intervals.
  await sleep(200);
  assert.deepEqual([countCalls(), sequence.playback.playhead.value], [callCount, playhead]);
  assert.equal(getStatus(app).state, "empty");
});

test("a slow open is superseded by a later one", async (t) => {
  const app = createTestApp(t);
  const render = app.viewer.blockCall("renderFrame");
  const slowOpen = app.workspace.openFiles(createFiles("slow"));
  await render.reached;
  await app.openFiles("fast");
  render.release();
  await slowOpen;
  assert.equal(app.workspace.sequence.value.info.name, "fast");
  assert.equal(app.storage.locks.size, 1);
});

test("a sequence that fails to open keeps its selection, so that it can be read with other options", async (t) => {
  const app = createTestApp(t);
  app.viewer.hooks.renderFrame = () => Promise.reject(new Error("disc.npy: the data is truncated"));
  await app.workspace.openFiles(createFiles());
  assert.deepEqual(getStatus(app), { state: "error", message: "disc.npy: the data is truncated" });
  app.viewer.hooks = {};
  await app.workspace.reopenFiles(0, { axes: "hwb" });
  assert.deepEqual(app.workspace.sequence.value.record.read, { axes: "hwb" });
  assert.equal(getStatus(app).state, "ready");
});

test("unexported results outlive their sequence, and guard the tab until they are exported", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  assert.equal(confirmsUnload(app), false);
  await sequence.tracking.track();
  app.workspace.closeSequence();
  assert.equal(confirmsUnload(app), true);
  await app.resultExports.exportBoxes(app.resultExports.replaced.value[0]);
  assert.deepEqual(app.downloads, [{ name: "disc.txt", contents: "10\n20\n30\n40\n50\n60" }]);
  assert.equal(confirmsUnload(app), false);
});

test("a project file waits for its sequence, and an invalid one is refused with the cause", async (t) => {
  const author = createTestApp(t);
  await (await author.openFiles()).tracking.track();
  author.workspace.exportProject();
  const [{ name, contents }] = author.downloads;

  const app = createTestApp(t);
  await app.workspace.openProject(new File(["[1, 2]"], "list.json"));
  assert.equal(
    app.findNotice("project").getText(),
    "list.json cannot be opened: it is not a vlhtrack project file.",
  );
  await app.workspace.openProject(new File([contents], name));
  assert.deepEqual(listBoxXs((await app.openFiles("ring")).targets.active.value), [10]);
  assert.equal(app.findNotice("project").action.label, "Use it on this one");
  assert.deepEqual(listBoxXs((await app.openFiles()).targets.active.value), [10, 20, 30, 40, 50, 60]);
  assert.equal(app.findNotice("project"), undefined);
});

test("the box of a click is dropped if the user has drawn another meanwhile", async (t) => {
  const app = createTestApp(t);
  const { annotation, targets } = await app.openFiles();
  await annotation.selectObjectAt(1, { x: 33, y: 4 });
  assert.deepEqual(listBoxXs(targets.active.value), [33]);
  const search = app.tracker.blockCall("findBoxesAt");
  const click = annotation.selectObjectAt(1, { x: 44, y: 4 });
  await search.reached;
  annotation.setBox(1, { x: 55, y: 0, w: 9, h: 9 });
  search.release();
  await click;
  assert.deepEqual([listBoxXs(targets.active.value), annotation.findingObject.value], [[55], false]);
});

test("a project file replaces saved or current work only after confirmation", async (t) => {
  const app = createTestApp(t);
  (await app.openFiles()).targets.setText("older");
  app.workspace.exportProject();
  const olderProject = new File([app.downloads[0].contents], "older.json");
  await app.workspace.sequence.value.tracking.track();
  const countStoredFrames = () => app.storage.records.values().next().value.targets[0].frames.length;

  await app.workspace.openProject(olderProject);
  assert.match(app.findNotice("project").getText(), /Boxes now: 6. Afterwards: 1/);
  app.workspace.closeSequence();
  await app.workspace.openProject(olderProject);
  const { targets } = await app.openFiles();
  assert.deepEqual([listBoxXs(targets.active.value).length, countStoredFrames()], [6, 6]);

  await app.findNotice("project").action.run();
  assert.deepEqual(listBoxXs(targets.active.value), [10]);
  await waitUntil(() => countStoredFrames() === 1);
});

test("a draft description follows the choice of sequence until the user works on one", async (t) => {
  const app = createTestApp(t);
  const paths = ["a.npy", "b.npy", "c.npy"];
  const getText = () => app.workspace.sequence.value.targets.active.value.text;
  app.workspace.draftDescription.value = "a red disc";
  await app.workspace.openFiles({ paths, files: paths.map((path) => new File([path], path)) });
  await app.workspace.reopenFiles(1, {});
  assert.deepEqual([getText(), app.storage.saveCount], ["a red disc", 0]);
  await app.workspace.sequence.value.tracking.track();
  await app.workspace.reopenFiles(0, {});
  assert.equal(getText(), "");
  await app.workspace.reopenFiles(1, {});
  assert.equal(getText(), "a red disc");
});

test("a draft description is only offered if there is saved work", async (t) => {
  const app = createTestApp(t);
  (await app.openFiles()).targets.setText("saved");
  app.workspace.closeSequence();
  app.workspace.draftDescription.value = "draft";
  const { targets } = await app.openFiles();
  assert.equal(targets.active.value.text, "saved");
  app.findNotice("description").action.run();
  assert.equal(targets.active.value.text, "draft");
});

test("Back returns to the welcome screen and Forward reopens, unless changes are unsaved", async (t) => {
  const app = createTestApp(t);
  const { history } = app.window;
  await app.openFiles("ring");
  const first = await app.openFiles();
  first.targets.setText("before Back");
  app.router.navigate("lessons");
  app.router.navigate("workbench");
  history.go(-2);
  assert.equal(app.workspace.sequence.value, first);

  const { memoryReleaseCount } = app;
  history.go(-1);
  assert.deepEqual([getStatus(app).state, app.memoryReleaseCount], ["empty", memoryReleaseCount + 1]);
  history.go(1);
  await waitUntil(() => getStatus(app).state === "ready");
  const reopened = app.workspace.sequence.value;
  assert.equal(reopened.targets.active.value.text, "before Back");

  app.storage.saveError = new Error("denied");
  reopened.targets.setText("unsaved");
  await waitUntil(() => reopened.autosave.state.value === "unsaved");
  history.go(-1);
  assert.equal(app.workspace.sequence.value, reopened);
});

test("a directory of 200,000 files is refused before any reaches a worker", async (t) => {
  const app = createTestApp(t);
  const listSequenceNames = t.mock.method(app.viewer, "listSequenceNames");
  const { files, paths } = createFiles();
  await app.workspace.openFiles({
    files: Array(200_000).fill(files[0]),
    paths: Array(200_000).fill(paths[0]),
  });
  assert.match(getStatus(app).message, /200000 files, and at most 150000/);
  assert.equal(listSequenceNames.mock.callCount(), 0);
});
