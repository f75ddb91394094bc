import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { assertAccessible } from "./support/axe.js";
import { computeIou } from "./support/boxes.js";
import {
  CAMERA_RATE,
  listFakeCameraArgs,
  listTrackStates,
  readVisibleBoxes,
  recordCameraTracks,
  startCamera,
  waitForStatus,
  writeCameraVideo,
} from "./support/camera.js";
import { captureDownload, parseCsv } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory } from "./support/sequences.js";
import { countOtherStorage, countStoredEntries } from "./support/storage.js";

// Chromium reads the file each time that a camera is opened, so each test writes its own.
const videoPath = join(createTempDirectory(), "camera.y4m");
const pageTest = createPageTest({ args: listFakeCameraArgs(videoPath) });

/** Freezes the preview, and returns the disc's box on that frame. */
async function freezeOnDisc(page) {
  await page.getByTestId("live-toggle").click();
  await waitForStatus(page, "paused");
  return (await readVisibleBoxes(page)).disc;
}

/** Asserts that the drawn box is on the disc, on 16 frames over which the disc moves by more than its width. */
async function assertFollowsDisc(page) {
  await waitForStatus(page, "tracking");
  const samples = [];
  const computeTravel = () => Math.max(...samples.map(({ disc }) => Math.abs(disc[0] - samples[0].disc[0])));
  while (samples.length < 16 || computeTravel() < 36) {
    const frame = await page.getByTestId("frame").getAttribute("data-frame");
    await page.locator(`[data-testid=frame]:not([data-frame="${frame}"])`).waitFor();
    samples.push(await readVisibleBoxes(page));
  }
  const meanIou = samples.reduce((sum, { disc, drawn }) => sum + computeIou(disc, drawn), 0) / samples.length;
  assert.ok(meanIou > 0.6, `mean IoU ${meanIou} of ${JSON.stringify(samples)}`);
  return meanIou;
}

async function assertNoFrameStored(page, expectedEntries) {
  assert.deepEqual(await countStoredEntries(page), expectedEntries);
  assert.deepEqual(await countOtherStorage(page), { workers: 0, files: 0, values: 0 });
}

// `pageTest` fails on any request other than a GET of the site's files.
pageTest("a colour camera", async ({ t, page, workbench, visit }) => {
  writeCameraVideo(videoPath);
  await recordCameraTracks(page);
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await visit();
  await workbench.waitForModel();
  const initialEntries = await countStoredEntries(page);

  await t.test("is asked for only on a click", async () => {
    await page.getByTestId("use-camera").click();
    await page.getByTestId("camera-start").waitFor();
    await assertAccessible(page);
    assert.deepEqual(await listTrackStates(page), []);
    await startCamera(page);
    assert.deepEqual(await listTrackStates(page), ["live"]);
    assert.equal(await workbench.getText("facts"), "192 × 128 px");
  });

  await t.test("follows a dragged box, with a mask and a confidence", async (t) => {
    await workbench.dragBox(await freezeOnDisc(page));
    t.diagnostic(`mean IoU ${await assertFollowsDisc(page)}`);
    await page.getByRole("img", { name: "The target’s mask" }).waitFor();
    assert.ok(Number(await workbench.getText("live-confidence")) > 0.5);
  });

  await t.test("drops frames instead of falling behind, and counts them", async (t) => {
    const [shownCount, droppedCount, rate] = await page.evaluate(() => {
      const figures = ["frames", "dropped", "rate"].map((name) =>
        Number.parseFloat(document.querySelector(`[data-testid=live-${name}]`).textContent),
      );
      document.querySelector("[data-testid=live-toggle]").click();
      return figures;
    });
    const [marked, ...rows] = parseCsv((await captureDownload(page.getByTestId("export-boxes"))).bytes);
    assert.deepEqual([marked.target, marked.confidence, rows.length], ["1", "", shownCount]);
    const frameSpan = rows.at(-1).frame - rows[0].frame;
    const seconds = (Date.parse(rows.at(-1).time) - Date.parse(rows[0].time)) / 1000;
    t.diagnostic(`${rate} frames/s of the camera's ${frameSpan / seconds}`);
    assert.equal(droppedCount, frameSpan + 1 - rows.length);
    assert.ok(droppedCount > 0 && rate > 0 && rate < CAMERA_RATE);
    // With a queue, the frame numbers would advance at the tracker's rate.
    assert.ok(frameSpan / seconds > 0.6 * CAMERA_RATE, `${frameSpan} frames in ${seconds} s`);
  });

  await t.test("follows a clicked object as a second target", async () => {
    const [x, y, w, h] = await freezeOnDisc(page);
    await assertAccessible(page);
    const point = await workbench.getViewportPoint(x + w / 2, y + h / 2);
    await page.mouse.click(point.x, point.y);
    await waitForStatus(page, "tracking");
    const rows = parseCsv((await captureDownload(page.getByTestId("export-boxes"))).bytes);
    const marked = rows.find(({ target }) => target === "2");
    assert.ok(computeIou([marked.x, marked.y, marked.width, marked.height].map(Number), [x, y, w, h]) > 0.7);
  });

  await t.test("is closed on leaving the page, and no frame was stored", async () => {
    await page.getByTestId("place-workbench").click();
    await page.getByTestId("demo").waitFor();
    assert.deepEqual(await listTrackStates(page), ["ended"]);
    assert.deepEqual(downloads, ["camera-boxes.csv", "camera-boxes.csv"]);
    await assertNoFrameStored(page, initialEntries);
  });
});

pageTest("a grey mosaic camera", async ({ t, page, workbench, visit }) => {
  writeCameraVideo(videoPath, { isMosaic: true });
  await visit("?device=cpu&live&mode=fast");
  await page.getByTestId("camera-format").selectOption("vis");
  await startCamera(page);
  await workbench.waitForModel();
  const initialEntries = await countStoredEntries(page);

  await t.test("follows a typed box in cube pixels, and stores no frame", async (t) => {
    assert.equal(await workbench.getText("facts"), "192 × 128 px");
    await workbench.typeBox([500, 0, 10, 10]);
    await page.getByTestId("invalid-box").waitFor();
    await workbench.typeBox(await freezeOnDisc(page));
    await page.getByTestId("track").press("Enter");
    t.diagnostic(`mean IoU ${await assertFollowsDisc(page)} at ${await workbench.getText("live-rate")}`);
    await assertNoFrameStored(page, initialEntries);
  });

  await t.test("takes any side of a cell, which ends the target", async () => {
    await page.getByTestId("camera-format").selectOption("mosaic");
    await page.getByTestId("camera-period").fill("2");
    await page.getByTestId("facts").getByText("384 × 256 px").waitFor();
    await waitForStatus(page, "ready");
  });

  await t.test("saves the raw frame on request, which the workbench opens", async () => {
    const { name, bytes } = await captureDownload(page.getByTestId("save-frame"));
    const { width, height, channels } = decode(bytes);
    assert.deepEqual([width, height, channels], [768, 512, 1]);
    const framePath = join(createTempDirectory(), name);
    writeFileSync(framePath, bytes);
    await page.getByTestId("open-files").setInputFiles(framePath);
    await page.getByTestId("sequence-name").waitFor();
    await workbench.waitForState("ready");
    assert.equal(await workbench.getText("facts"), "1 frame · 192 × 128 px · 16 bands");
  });
});

pageTest("a target that leaves the camera's view is reported as lost", async ({ page, workbench, visit }) => {
  writeCameraVideo(videoPath, { isHidden: (frameIndex) => frameIndex >= 60 });
  await visit("?device=cpu&live");
  await startCamera(page);
  let disc = await freezeOnDisc(page);
  while (!(disc[2] > 0)) {
    await page.getByTestId("live-toggle").click();
    await page.getByTestId("live-rate").getByText("frames/s").waitFor();
    disc = await freezeOnDisc(page);
  }
  await workbench.dragBox(disc);
  await Promise.all([
    page.locator("[data-testid=box-overlay][data-lost=true]").waitFor(),
    page.getByRole("status").getByText("Target lost").waitFor(),
  ]);
});

pageTest("a camera's target is found from words", async ({ page, site, visit }) => {
  writeCameraVideo(videoPath);
  await visit("?device=cpu&live");
  await startCamera(page);
  await page.getByTestId("description").fill("the orange ball");
  await page.getByTestId("track").click();
  await page.getByTestId("grounding-accept").waitFor();
  assert.ok(!site.requestedPaths.some((path) => path.includes("grounding")));
  await page.getByTestId("grounding-accept").click();
  await page.getByTestId("box-overlay").waitFor();
  const { disc, drawn } = await readVisibleBoxes(page);
  assert.ok(computeIou(disc, drawn) > 0.6, JSON.stringify({ disc, drawn }));
  await waitForStatus(page, "tracking");
});
