import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible } from "./support/axe.js";
import { createPageTest } from "./support/pageTest.js";
import { MOSAIC_PERIOD, renderMovingDisc, WIDTH } from "./support/scene.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

const BAND_COUNT = MOSAIC_PERIOD ** 2;
/** In descending order. NDVI's bands are 2 (840 nm) and 8 (660 nm). */
const WAVELENGTHS = Array.from({ length: BAND_COUNT }, (_, band) => 900 - 30 * band);
const NAMES = Array.from({ length: BAND_COUNT }, (_, band) =>
  band === 8 ? "<b>deep red</b>" : `B${band + 1}`,
);

/** Returns the spectrum of a pixel of `generateSequence`'s frames. */
function computeSpectrum(frame, x, y) {
  const { data } = renderMovingDisc(frame).mosaics.at(-1);
  return Array.from({ length: BAND_COUNT }, (_, band) => {
    const row = y * MOSAIC_PERIOD + Math.floor(band / MOSAIC_PERIOD);
    return data[(row * WIDTH + x) * MOSAIC_PERIOD + (band % MOSAIC_PERIOD)];
  });
}

function computeAngle(a, b) {
  const dot = a.reduce((sum, value, band) => sum + value * b[band], 0);
  return (Math.acos(dot / (Math.hypot(...a) * Math.hypot(...b))) * 180) / Math.PI;
}

async function expandDetails(page, testId) {
  const details = page.getByTestId(testId);
  if ((await details.getAttribute("open")) === null) await details.locator("summary").click();
  return details;
}

async function readAgain(workbench, name, values, expectedState = "ready") {
  await expandDetails(workbench.page, "reading");
  await workbench.getByTestId(name).fill(values.join(", "));
  await workbench.getByTestId("read-again").click();
  await workbench.waitForState(expectedState);
}

/** Returns the index, name and wavelength that the band table shows for `band`. */
async function readBandRow(page, band) {
  const row = (await expandDetails(page, "band-order")).locator("tbody tr").nth(band);
  await row.waitFor();
  return row.locator("th, td").allTextContents();
}

pageTest("wavelengths and band names", async ({ t, page, workbench, visit }) => {
  const { directory } = generateSequence(2);
  generateSequence(2, { name: "other", directory });
  page.on("dialog", (dialog) => dialog.accept());
  await visit();
  const boxes = await workbench.trackDirectory(directory);
  await workbench.waitForSave();

  await t.test("a wrong number of names is an error, and new names keep the results", async () => {
    assert.deepEqual(await readBandRow(page, 8), ["8", "–", "550"]);
    await readAgain(workbench, "band_names", ["red", "green"], "error");
    assert.match(await workbench.getText("status"), /2 band names for 16 bands/);
    await readAgain(workbench, "band_names", NAMES);
    assert.deepEqual(await workbench.exportBoxes(), boxes);
  });

  await t.test("names label the bands, as text", async () => {
    assert.deepEqual(await readBandRow(page, 8), ["8", NAMES[8], "550"]);
    await workbench.getByTestId("view").selectOption("band");
    await workbench.getByTestId("view-band").fill("8");
    assert.equal(await page.locator(".band-slider span").textContent(), `8 ${NAMES[8]} ≈550 nm`);
    const ranked = workbench.getByTestId("band").first();
    assert.equal(await ranked.locator("span").textContent(), NAMES[await ranked.getAttribute("data-band")]);
    await assertAccessible(page);
  });

  await t.test("new wavelengths offer the results that were tracked without them", async () => {
    await readAgain(workbench, "wavelengths", WAVELENGTHS);
    await workbench.getByTestId("notice-restored").getByText("read in another way").waitFor();
  });

  await t.test("both survive a reload with no change to a target", async () => {
    await visit();
    await workbench.openDirectory(directory);
    assert.deepEqual(await readBandRow(page, 8), ["8", NAMES[8], "660"]);
    await page.getByRole("button", { name: "Bring it back here" }).click();
    await workbench.waitForSave();
    assert.deepEqual(await workbench.exportBoxes(), boxes);
  });

  await t.test("both stay with their sequence while another is edited", async () => {
    await workbench.getByTestId("sequence").selectOption("1");
    await workbench.waitForState("ready");
    assert.deepEqual(await readBandRow(page, 8), ["8", "–", "550"]);
    await workbench.typeBox([10, 10, 20, 20]);
    await workbench.waitForSave();
    await workbench.getByTestId("sequence").selectOption("0");
    await workbench.waitForState("ready");
    assert.deepEqual(await readBandRow(page, 8), ["8", NAMES[8], "660"]);
  });

  await t.test("a project file gives both to a sequence that is already open", async () => {
    const project = await workbench.exportProject();
    assert.deepEqual(project.sequence.read, { wavelengths: WAVELENGTHS, band_names: NAMES });
    const projectPath = join(createTempDirectory(), "disc.vlhtrack.json");
    writeFileSync(projectPath, JSON.stringify(project));
    await visit();
    await workbench.openDirectory(generateSequence(2).directory);
    await workbench.getByTestId("open-project").setInputFiles(projectPath);
    await workbench.waitForSave();
    assert.deepEqual(await readBandRow(page, 8), ["8", NAMES[8], "660"]);
    assert.deepEqual(await workbench.exportBoxes(), boxes);
  });
});

pageTest("spectral views", async ({ t, page, workbench, visit }) => {
  await visit();
  await workbench.openDirectory(generateSequence(2).directory);
  const waitForText = (testId, text) => page.getByTestId(testId).getByText(text, { exact: true }).waitFor();
  const moveProbe = async (x, y) => {
    await workbench.getByTestId("probe-x").fill(String(x));
    await workbench.getByTestId("probe-y").fill(String(y));
  };

  await t.test("NDVI says why it is unavailable", async () => {
    await workbench.getByTestId("view").selectOption("difference");
    assert.match(await workbench.getText("ndvi-missing"), /near-infrared band.*470 to 620 nm/);
    assert.ok(await workbench.getByTestId("ndvi").isDisabled());
  });

  await t.test("NDVI selects its bands, and a pixel has the legend's colour for its value", async () => {
    await readAgain(workbench, "wavelengths", WAVELENGTHS);
    await workbench.getByTestId("view").selectOption("difference");
    await workbench.getByTestId("ndvi").click();
    await workbench.getByTestId("show-spectra").click();
    await page.locator("[data-testid=frame][aria-busy=false]").waitFor();
    const readColour = (testId, x, y) =>
      page
        .getByTestId(testId)
        .locator("canvas")
        .first()
        .evaluate((canvas, point) => [...canvas.getContext("2d").getImageData(...point, 1, 1).data], [x, y]);
    for (const [x, y] of [
      [20, 30],
      [96, 64],
    ]) {
      const spectrum = computeSpectrum(1, x, y);
      const expected = (spectrum[2] - spectrum[8]) / (spectrum[2] + spectrum[8]);
      await moveProbe(x, y);
      await waitForText("difference-pixel", expected.toFixed(3));
      const colour = await readColour("frame", x, y);
      const legendColour = await readColour("difference-legend", Math.floor(128 * (expected + 1)), 0);
      assert.ok(
        colour.every((value, channel) => Math.abs(value - legendColour[channel]) <= 2),
        `${colour} is not ${legendColour}`,
      );
    }
  });

  await t.test("a clicked pixel stays pinned on another frame, with its angle to the probe", async () => {
    const point = await workbench.getViewportPoint(96.5, 64.5);
    await page.mouse.click(point.x, point.y);
    await waitForText("angle-pixel", "0.0°");
    await workbench.seekToFrame(2);
    await moveProbe(20, 30);
    const expected = computeAngle(computeSpectrum(1, 96, 64), computeSpectrum(2, 20, 30));
    await waitForText("angle-pixel", `${expected.toFixed(1)}°`);
    await page.getByText("Pinned: pixel 96, 64 of frame 1").waitFor();
    await assertAccessible(page);
  });

  await t.test("the target's spectrum is pinned, and unpinned", async () => {
    await workbench.seekToFrame(1);
    await workbench.getByTestId("pin-target").click();
    await page.getByText("Pinned: target 1 on frame 1").waitFor();
    await waitForText("angle-target", "0.0°");
    await workbench.getByTestId("unpin").click();
    await waitForText("angle-target", "–");
    assert.equal(await page.getByText("Pinned:").count(), 0);
  });
});
