import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";
import { countStoredEntries } from "./support/storage.js";
import { Workbench } from "./support/workbench.js";

const pageTest = createPageTest();

async function openNewTab(context, site) {
  const page = await context.newPage();
  await page.goto(`${site.url}?device=cpu`);
  return new Workbench(page);
}

pageTest("the project is autosaved", async ({ t, workbench: first, page, site, visit }) => {
  const { directory, groundTruth } = generateSequence(6);
  const context = page.context();
  let workbench = first;
  let boxes;
  await visit();

  await t.test("nothing is stored for a sequence that is only viewed", async () => {
    await workbench.openDirectory(directory);
    await workbench.getByTestId("measured").waitFor();
    assert.deepEqual(Object.keys(await countStoredEntries(page)), ["vlhtrack-weights"]);
  });

  await t.test("it is restored after a tab crash during tracking", async () => {
    // Frame 4 never reaches the tracker, so tracking is still in progress when the tab crashes.
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message, ...rest) {
        if (message.path?.[0] !== "updateTrackers" || message.argumentList[0].value < 4)
          postMessage.call(this, message, ...rest);
      };
    });
    await workbench.getByTestId("track").click();
    await page.locator('[data-testid=tracked][data-frames="3"]').waitFor();
    await workbench.waitForSave();
    const earlyBoxes = await workbench.exportBoxes();
    assert.equal(await workbench.getByTestId("status").getAttribute("data-state"), "tracking");
    (await context.newCDPSession(page)).send("Page.crash").catch(() => undefined);
    await page.waitForEvent("crash");

    workbench = await openNewTab(context, site);
    await workbench.openDirectory(directory);
    await workbench.getByTestId("notice-restored").waitFor();
    assert.deepEqual(await workbench.exportBoxes(), earlyBoxes);
    assert.match(await workbench.getText("track"), /Resume from frame 3/);
    await workbench.runTracking();
    boxes = await workbench.exportBoxes();
    assert.deepEqual(boxes.slice(0, 3), earlyBoxes);
    assertMatchesGroundTruth(boxes, groundTruth);
  });

  await t.test("it is restored after a reload, with its targets, sentences, masks and IoU", async () => {
    await workbench.getByTestId("add-target").click();
    await workbench.getByTestId("description").fill("a second thing");
    await workbench.waitForSave();
    const project = await workbench.exportProject();
    await workbench.page.reload();
    await workbench.openDirectory(directory);
    assert.deepEqual(await workbench.exportProject(), project);
    await workbench.seekToFrame(5);
    assert.match(await workbench.getText("iou"), /0\.[7-9]\d/);
  });

  await t.test("only one tab saves at a time", async () => {
    const second = await openNewTab(context, site);
    await second.openDirectory(directory);
    assert.match(await second.getText("notice-tab"), /open in another tab/);
    assert.deepEqual(await second.exportBoxes(), boxes);
    await second.typeBox([1, 2, 30, 40]);
    await second.getByTestId("notice-tab").getByRole("button", { name: "Dismiss" }).click();
    await second.getByTestId("saved").getByRole("button", { name: "Not saved" }).click();

    await second.getByTestId("notice-tab").getByRole("button", { name: "Save from this tab" }).click();
    await second.waitForSave();
    assert.match(await workbench.getText("notice-tab"), /open in another tab/);
    await workbench.page.close();
    workbench = second;
    await workbench.page.reload();
    await workbench.openDirectory(directory);
    assert.deepEqual(await workbench.readBox(), [1, 2, 30, 40]);
  });

  await t.test("it is offered, not restored, if the files differ", async () => {
    writeFileSync(join(directory, "notes.md"), "one more file");
    await workbench.openDirectory(directory);
    assert.deepEqual(await workbench.readBox(), groundTruth[0]);
    await workbench.getByTestId("notice-restored").getByRole("button", { name: "Bring it back" }).click();
    await workbench.getByTestId("target-2").waitFor();
    assert.deepEqual((await workbench.exportBoxes()).slice(1), boxes.slice(1));
  });

  await t.test("one control erases all storage", async () => {
    await workbench.getByTestId("use-truth").click();
    await workbench.getByTestId("description").fill("a marb");
    await workbench.page.locator("[data-testid=ranking][aria-busy=false]").waitFor();
    await workbench.getByTestId("description").fill("a marble");
    await workbench.runTracking();
    assert.equal((await countStoredEntries(workbench.page)).vlhtrack, 1, "a half-typed sentence was stored");
    assert.deepEqual(Object.keys(await countStoredEntries(workbench.page)).sort(), [
      "vlhtrack",
      "vlhtrack-weights",
      "vlhtrack-work",
    ]);
    await workbench.getByTestId("device-menu").click();
    await workbench.getByTestId("erase").dblclick();
    assert.match(await workbench.getText("erased"), /cannot be brought back/);
    await workbench.page.getByRole("button", { name: "Yes, erase it all" }).click();
    await workbench.page.getByText("Erased.").waitFor();
    assert.deepEqual(await countStoredEntries(workbench.page), {});

    await workbench.page.keyboard.press("Escape");
    await workbench.getByTestId("add-target").click();
    await workbench.waitForSave();
    const project = await workbench.exportProject();
    await workbench.page.reload();
    await workbench.openDirectory(directory);
    assert.deepEqual(await workbench.exportProject(), project);
  });
});

pageTest("a stored project is keyed by its sequence", async ({ t, workbench, page, site, visit }) => {
  const { directory, groundTruth, boxPath, getFramePath } = generateSequence(2);
  // With these extra files, the fingerprint samples none of the sequence's own files.
  for (const name of ["a", ...Array.from({ length: 100 }, (_, index) => `z${index}`)])
    writeFileSync(join(directory, `${name}.md`), "a note");
  page.on("dialog", (dialog) => dialog.accept());
  await visit();

  await t.test("it tracks again after the directory is reopened or the page is reloaded", async () => {
    const boxes = await workbench.trackDirectory(directory);
    assert.deepEqual(await workbench.trackDirectory(directory), boxes);
    await page.reload();
    assert.deepEqual(await workbench.trackDirectory(directory), boxes);
    assert.match(await workbench.getText("notice-restored"), /is back/);
  });

  await t.test("it is offered, not restored, after the initial box or the first frame changes", async () => {
    writeFileSync(boxPath, "5,6,30,40\n");
    await workbench.openDirectory(directory);
    assert.deepEqual(await workbench.readBox(), [5, 6, 30, 40]);
    writeFileSync(boxPath, groundTruth.join("\n"));
    copyFileSync(getFramePath(2), getFramePath(1));
    await workbench.openDirectory(directory);
    assert.match(await workbench.getText("notice-restored"), /a sequence like this one/);
    assert.ok(await workbench.getByTestId("export-boxes").isDisabled());
  });

  await t.test("a tab that takes the save lock retains the other tab's changes", async () => {
    const takeSaveLock = async (tab) => {
      await tab.getByTestId("notice-tab").getByRole("button", { name: "Save from this tab" }).click();
      await tab.waitForSave();
    };
    const second = await openNewTab(page.context(), site);
    await second.openDirectory(directory);
    await workbench.typeBox([1, 2, 30, 40]);
    await workbench.waitForSave();
    await takeSaveLock(second);
    assert.deepEqual(await second.readBox(), [1, 2, 30, 40]);

    await second.typeBox([3, 4, 30, 40]);
    await second.waitForSave();
    await workbench.typeBox([5, 6, 30, 40]);
    await takeSaveLock(workbench);
    assert.deepEqual(await workbench.readBox(), [5, 6, 30, 40]);
    await workbench.getByTestId("undo").click();
    assert.deepEqual(await workbench.readBox(), [3, 4, 30, 40]);
  });
});

pageTest(
  "an exceeded quota is reported, and saving resumes when the quota allows",
  async ({ workbench, page, site, visit }) => {
    const { directory, groundTruth } = generateSequence(2);
    const devtools = await page.context().newCDPSession(page);
    const { origin } = new URL(site.url);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await visit();
    assertMatchesGroundTruth(await workbench.trackDirectory(directory), groundTruth);
    assert.match(await workbench.getText("notice-storage"), /storage is full/);
    assert.equal(await workbench.getByTestId("saved").getAttribute("data-state"), "unsaved");

    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await workbench.getByTestId("add-target").click();
    await workbench.waitForSave();
    assert.equal(await workbench.getByTestId("notice-storage").count(), 0);
    await page.reload();
    await workbench.openDirectory(directory);
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  },
);

pageTest(
  "denied storage is reported, and a new sentence still tracks",
  async ({ workbench, page, site, visit }) => {
    const denyStorageScript = `CacheStorage.prototype.open = IDBFactory.prototype.open = () => { throw new DOMException("denied", "SecurityError") };
    LockManager.prototype.request = async () => { throw new DOMException("denied", "SecurityError") }`;
    site.patchWorker(denyStorageScript);
    await page.addInitScript(denyStorageScript);
    await visit();
    const { directory, groundTruth } = generateSequence(2);
    await workbench.openDirectory(directory);
    await workbench.getByTestId("description").fill("a marble");
    await workbench.runTracking();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
    assert.match(await workbench.getText("notice-storage"), /denies storage/);
    const project = await workbench.exportText(
      workbench.getByTestId("notice-storage").getByRole("button", { name: "Export" }),
    );
    assert.equal(JSON.parse(project).targets[0].text, "a marble");
    assert.deepEqual(await page.evaluate(() => Promise.all([caches.keys(), indexedDB.databases()])), [
      [],
      [],
    ]);
  },
);
