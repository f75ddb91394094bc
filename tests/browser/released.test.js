/**
 * Opens work that the first release stored. The files in fixtures/first-release were captured from that release's
 * site, on simulated data. They must never be regenerated: they stand for what users already have in their browsers.
 *
 * | File          | Contents                                                               |
 * |---------------|------------------------------------------------------------------------|
 * | 000N.png      | the frames of the sequence that the work is on                         |
 * | storage.json  | the records of the site's IndexedDB databases                          |
 * | expected.json | the sequence's other inputs, and what that release showed and exported |
 */
import assert from "node:assert/strict";
import { copyFileSync, globSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LessonsPage } from "./support/lessons.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory } from "./support/sequences.js";

const pageTest = createPageTest();

const FIXTURES = join(import.meta.dirname, "fixtures/first-release");
const readFixture = (name) => JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));
const expected = readFixture("expected.json");

/** Fingerprints cover each file's size and modification time, so both are set here and not by the checkout. */
function writeSequence() {
  const directory = join(createTempDirectory(), "HSI-VIS");
  const frameDirectory = join(directory, "disc");
  mkdirSync(frameDirectory, { recursive: true });
  writeFileSync(join(frameDirectory, "groundtruth_rect.txt"), expected.boxFile);
  for (const name of globSync("*.png", { cwd: FIXTURES }))
    copyFileSync(join(FIXTURES, name), join(frameDirectory, name));
  const modifiedAt = new Date(expected.modifiedAt);
  for (const path of globSync(join(frameDirectory, "*"))) utimesSync(path, modifiedAt, modifiedAt);
  return directory;
}

/** Runs in the page. Each database has one object store. */
async function restoreDatabases(databases) {
  for (const { name, version, storeName, records } of databases) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore(storeName);
      for (const { key, value } of records) store.put(value, key);
    };
    await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
    request.result.close();
  }
}

pageTest(
  "work that the first release stored opens unchanged",
  { permissions: ["clipboard-read", "clipboard-write"] },
  async ({ t, workbench, page, site, visit }) => {
    // The weights never arrive, so every box comes from storage.
    site.intercept(/^weights\//, () => undefined);
    const directory = writeSequence();
    await page.goto(`${site.url}icon.svg`);
    await page.evaluate(restoreDatabases, readFixture("storage.json"));
    await visit();

    await t.test("autosaved work on files, with its read options", async () => {
      await workbench.openDirectory(directory);
      assert.match(await workbench.getText("notice-restored"), /is back/);
      assert.deepEqual(await workbench.exportProject(), expected.filesProject);
      assert.equal(await workbench.exportText(), expected.exportedBoxes);
    });

    await t.test("autosaved work on a simulated scene", async () => {
      await workbench.getByTestId("close").click();
      await workbench.getByTestId("demo").click();
      // A demo resumes tracking as soon as it opens. This cancels it.
      await workbench.getByTestId("pause").click();
      assert.deepEqual(await workbench.exportProject(), expected.sceneProject);
    });

    await t.test("a benchmark's results, before and after its directory is opened again", async () => {
      const readScores = () => workbench.getByTestId("scores").locator("tbody td").allTextContents();
      const waitUntilReady = () => page.locator("[data-testid=benchmarks][data-state=ready]").waitFor();
      await workbench.getByTestId("place-benchmarks").click();
      await waitUntilReady();
      assert.deepEqual(await readScores(), expected.benchmarkScores);
      await workbench.getByTestId("benchmark-folder").setInputFiles(directory);
      await waitUntilReady();
      assert.deepEqual(await readScores(), expected.benchmarkScores);
      assert.match(await workbench.getText("own-run"), /1 of 1 tracked.*Release 0\.1\.0\. /);
      // This build has another tracker, whose results need their own column.
      assert.match(await workbench.getText("benchmark-track"), /Track the queue \(1\)/);
    });

    await t.test("a lesson link", async () => {
      const { link, inputs, markerStyle, colours } = expected.lesson;
      const lessons = new LessonsPage(page);
      await visit(link);
      await lessons.waitForLesson(2);
      for (const [testId, value] of Object.entries(inputs))
        assert.equal(await lessons.getByTestId(testId).inputValue(), value, testId);
      assert.equal(await lessons.getByTestId("lesson-movable").first().getAttribute("style"), markerStyle);
      assert.equal(await lessons.getText("lesson-colours"), colours);
      assert.equal((await lessons.copyLink()).href, site.url + link);
    });
  },
);
