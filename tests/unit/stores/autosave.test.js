import assert from "node:assert/strict";
import { test } from "node:test";
import { createClearStorage } from "../../../www/app/clearStorage.ts";
import { createTestApp, listBoxXs, waitUntil } from "./fakes.js";

const waitForSaveState = ({ autosave }, expected) => waitUntil(() => autosave.state.value === expected);
const getStoredTarget = ({ storage }) => storage.records.values().next().value.targets[0];

test("a sequence that is only viewed stores nothing", async (t) => {
  const app = createTestApp(t);
  (await app.openFiles()).playback.seek(3);
  await app.openFiles("ring");
  assert.equal(app.storage.saveCount, 0);
});

test("saved work is restored with its mode and recomputed IoUs, unless the URL forces the mode", async (t) => {
  const author = createTestApp(t);
  author.settings.mode.value = "fast";
  await (await author.openFiles()).tracking.track();
  await author.openFiles("ring");

  const app = createTestApp(t, { storage: author.storage });
  const { targets, autosave } = await app.openFiles();
  assert.deepEqual(listBoxXs(targets.active.value), [10, 20, 30, 40, 50, 60]);
  assert.equal(targets.active.value.results.at(2).iou, 0.75);
  assert.deepEqual([app.settings.mode.value, autosave.state.value], ["fast", "saved"]);
  await app.findNotice("restored").action.run();
  assert.deepEqual(listBoxXs(targets.active.value), [10]);

  const forced = createTestApp(t, { storage: author.storage, forcedMode: "full" });
  await forced.openFiles();
  assert.deepEqual([forced.settings.mode.value, Boolean(forced.findNotice("restored"))], ["full", true]);
});

test("a run is saved on a timer instead of on every frame, and when its sequence is closed", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  const fourth = app.tracker.blockCall("updateTrackers", (frame) => frame === 4);
  sequence.tracking.track();
  await fourth.reached;
  await waitForSaveState(sequence, "saved");
  assert.deepEqual([app.storage.saveCount, getStoredTarget(app).frames.length], [1, 3]);
  const sixth = app.tracker.blockCall("updateTrackers", (frame) => frame === 6);
  fourth.release();
  await sixth.reached;
  assert.deepEqual(listBoxXs((await app.openFiles()).targets.active.value), [10, 20, 30, 40, 50]);
});

test("a storage error is reported, and the next change is saved once it has cleared", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  app.storage.saveError = new DOMException("full", "QuotaExceededError");
  sequence.targets.setText("first");
  await waitForSaveState(sequence, "unsaved");
  assert.match(app.findNotice("storage").getText(), /storage is full/);
  app.storage.saveError = undefined;
  sequence.targets.setText("second");
  await waitForSaveState(sequence, "saved");
  assert.deepEqual([getStoredTarget(app).text, app.findNotice("storage")], ["second", undefined]);
});

test("only one tab saves, and a tab that takes over keeps the other's work one undo away", async (t) => {
  const first = createTestApp(t);
  const second = createTestApp(t, { storage: first.storage });
  const [firstSequence, secondSequence] = [await first.openFiles(), await second.openFiles()];
  firstSequence.targets.setText("from the first tab");
  secondSequence.targets.setText("from the second tab");
  await waitForSaveState(firstSequence, "saved");
  assert.deepEqual(
    [getStoredTarget(first).text, secondSequence.autosave.state.value],
    ["from the first tab", "unsaved"],
  );

  await second.findNotice("tab").action.run();
  await waitForSaveState(secondSequence, "saved");
  assert.equal(getStoredTarget(first).text, "from the second tab");
  assert.match(first.findNotice("tab").getText(), /open in another tab/);
  secondSequence.targets.undo();
  assert.equal(secondSequence.targets.active.value.text, "from the first tab");
});

test("work of a newer release is reported and not overwritten", async (t) => {
  const app = createTestApp(t);
  (await app.openFiles()).targets.setText("newer");
  await app.openFiles("ring");
  app.storage.records.values().next().value.version = 2;
  (await app.openFiles()).targets.setText("older");
  assert.match(app.findNotice("tab").getText(), /version 2, from a newer release/);
  await app.openFiles("ring");
  assert.equal(getStoredTarget(app).text, "newer");
});

test("cleared storage stays empty until the next change", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  sequence.targets.setText("before");
  await app.workspace.suspendAutosave(async () => app.storage.records.clear());
  assert.equal(sequence.autosave.state.value, "none");
  const reopened = await app.openFiles();
  assert.equal(app.storage.records.size, 0);
  reopened.targets.setText("after");
  await waitForSaveState(reopened, "saved");
  assert.equal(getStoredTarget(app).text, "after");
});

test("a tab stops reporting its work as saved when another clears the storage", async (t) => {
  const first = createTestApp(t);
  const second = createTestApp(t, { storage: first.storage });
  const onClearedByOtherTab = t.mock.fn();
  const [clearStorage] = [first, second].map(({ workspace, storage }) => {
    const channel = new BroadcastChannel("test");
    t.after(() => channel.close());
    return createClearStorage({
      workspace,
      erasers: [() => storage.records.clear()],
      channel,
      onClearedByOtherTab,
    });
  });
  const sequence = await second.openFiles();
  sequence.targets.setText("before");
  await waitForSaveState(sequence, "saved");
  await clearStorage();
  await waitForSaveState(sequence, "unsaved");
  assert.match(second.findNotice("storage").getText(), /Another tab erased/);
  assert.deepEqual([first.storage.records.size, onClearedByOtherTab.mock.callCount()], [0, 1]);
  sequence.targets.setText("after");
  await waitForSaveState(sequence, "saved");
  assert.equal(second.findNotice("storage"), undefined);
});

test("the mode survives a reload, with saved work or without", async (t) => {
  const first = createTestApp(t);
  const { storage } = first;
  (await first.openFiles()).targets.setText("in full mode");
  await first.openFiles();
  first.settings.mode.value = "fast";
  await first.openFiles("ring");

  const reloaded = createTestApp(t, { storage });
  await waitUntil(() => reloaded.settings.mode.value === "fast");
  await reloaded.openFiles();
  assert.deepEqual([reloaded.settings.mode.value, storage.records.size], ["fast", 1]);
});

test("persistent storage is requested once, at the first save", async (t) => {
  const app = createTestApp(t);
  const sequence = await app.openFiles();
  assert.equal(app.storage.persistenceRequestCount, 0);
  for (const text of ["first", "second"]) {
    sequence.targets.setText(text);
    await waitForSaveState(sequence, "saved");
  }
  assert.equal(app.storage.persistenceRequestCount, 1);
});
