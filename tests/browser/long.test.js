import assert from "node:assert/strict";
import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { captureDownload } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";

const FRAME_COUNT = 10_000;
const REMAINING_FRAME_COUNT = 30;

const pageTest = createPageTest();

/** Generates FRAME_COUNT frames, of which frames 3 onward are hard links to frame 2. */
function generateLongSequence() {
  const { directory, getFramePath, boxPath, groundTruth } = generateSequence(2, { name: "long" });
  for (let frame = 3; frame <= FRAME_COUNT; frame++) linkSync(getFramePath(2), getFramePath(frame));
  writeFileSync(boxPath, `${groundTruth[0]}\n${`${groundTruth[1]}\n`.repeat(FRAME_COUNT - 1)}`);
  return directory;
}

/** Returns the CPU time of each main-thread task during `action`, in milliseconds. It excludes time spent descheduled. */
async function measureMainThreadTasks(page, action) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "__metadata"] });
  await action();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  return traceEvents
    .filter(
      ({ name, pid, tid }) =>
        name === "RunTask" && mainThreads.some((main) => main.pid === pid && main.tid === tid),
    )
    .map(({ tdur = 0 }) => tdur / 1000);
}

pageTest("a sequence of 10,000 frames", async ({ t, workbench, page, site, visit }) => {
  const directory = generateLongSequence();
  const readCounterScript = `globalThis.reads = 0;
    const { readAsArrayBuffer } = FileReaderSync.prototype;
    FileReaderSync.prototype.readAsArrayBuffer = function (blob) {
      reads++;
      return readAsArrayBuffer.call(this, blob);
    }`;
  site.patchWorker(readCounterScript, "viewer");
  await visit("?device=cpu&mode=fast");

  await t.test("shows its first frame without reading the rest", async () => {
    await workbench.openDirectory(directory);
    await workbench.waitForFrame(1);
    assert.match(await workbench.getText("facts"), /^10000 frames/);
    const readCount = await page
      .workers()
      .find((worker) => worker.url().endsWith("viewer.js"))
      .evaluate("reads");
    assert.ok(readCount > 0 && readCount < 100, `${readCount} reads`);
  });

  await t.test(
    "is tracked near its end with no long task, and without rewriting earlier frames",
    async () => {
      await workbench.trackAndPause(2);
      const project = await workbench.exportProject();
      const { frames } = project.targets[0];
      const tracked = { ...frames[1], mask: frames[0].mask };
      for (let frame = frames.length + 1; frame <= FRAME_COUNT - REMAINING_FRAME_COUNT; frame++)
        frames.push({ ...tracked, frame });
      const file = join(createTempDirectory(), "long.vlhtrack.json");
      writeFileSync(file, JSON.stringify(project));
      await workbench.getByTestId("open-project").setInputFiles(file);
      await page.getByRole("button", { name: "Replace my work" }).click();
      await page
        .locator(`[data-testid=tracked][data-frames="${FRAME_COUNT - REMAINING_FRAME_COUNT}"]`)
        .waitFor();
      await workbench.waitForSave();
      await page.evaluate(() => {
        const { put } = IDBObjectStore.prototype;
        globalThis.writtenFrames = [];
        IDBObjectStore.prototype.put = function (value, key) {
          globalThis.writtenFrames.push(...(value.frames?.map(({ frame }) => frame) ?? []));
          return put.call(this, value, key);
        };
      });
      await workbench.getByTestId("show-spectra").click();
      await page.locator(".plot[data-drawn=true]").waitFor();

      const taskDurations = await measureMainThreadTasks(page, async () => {
        await workbench.runTracking();
        await workbench.waitForSave();
      });
      const [maxDuration, totalDuration] = [
        Math.max(...taskDurations),
        taskDurations.reduce((a, b) => a + b),
      ];
      t.diagnostic(
        `longest task ${maxDuration.toFixed(1)} ms; ${(totalDuration / REMAINING_FRAME_COUNT).toFixed(1)} ms a frame`,
      );
      assert.ok(maxDuration > 0 && maxDuration < 100, `${maxDuration} ms`);
      const writtenFrames = await page.evaluate(() => globalThis.writtenFrames);
      assert.ok(writtenFrames.includes(FRAME_COUNT) && Math.min(...writtenFrames) > FRAME_COUNT - 300);
      assert.equal((await workbench.exportBoxes()).length, FRAME_COUNT);
    },
  );

  await t.test("exports a label for every frame", async () => {
    await page.getByText("More exports").click();
    const downloadExport = async (id) => (await captureDownload(workbench.getByTestId(`export-${id}`))).bytes;
    assert.equal(JSON.parse(await downloadExport("coco")).images.length, FRAME_COUNT);
    const paths = Object.keys(unzipSync(await downloadExport("yolo")));
    assert.equal(paths.filter((path) => path.startsWith("obj_train_data/")).length, FRAME_COUNT);
  });
});
