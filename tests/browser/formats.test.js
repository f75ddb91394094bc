import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { assertAccessible } from "./support/axe.js";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { HEIGHT, MOSAIC_PERIOD, renderMovingDisc, sampleBackground, WIDTH } from "./support/scene.js";
import { createTempDirectory, generateSequence, writeMosaic } from "./support/sequences.js";

const pageTest = createPageTest();
const BAND_COUNT = MOSAIC_PERIOD * MOSAIC_PERIOD;

/** Unpacks a mosaic into height × width × bands. */
function unpackMosaic({ width, data }) {
  return data.map((_, index) => {
    const [band, x, y] = [
      index % BAND_COUNT,
      Math.floor(index / BAND_COUNT) % WIDTH,
      Math.floor(index / BAND_COUNT / WIDTH),
    ];
    return data[
      (y * MOSAIC_PERIOD + Math.floor(band / MOSAIC_PERIOD)) * width +
        x * MOSAIC_PERIOD +
        (band % MOSAIC_PERIOD)
    ];
  });
}

function encodeNpy(shape, ...arrays) {
  const header = `${`{'descr': '<u2', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(117)}\n`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1"),
    ...arrays.map(({ buffer }) => Buffer.from(buffer)),
  ]);
}

const createConstantImage = (width, height, value) => ({
  width,
  height,
  data: new Uint16Array(width * height).fill(value),
});

/** A 40 × 40 sensor with 2 × 2 filters. */
const CALIBRATION = `<sensor_calibration><sensor_info><width>40</width><height>40</height></sensor_info><filter_zone>
  <filter_area><offset_x>0</offset_x><offset_y>0</offset_y><width>40</width><height>40</height></filter_area>
  <pattern_width>2</pattern_width><pattern_height>2</pattern_height>
  ${[600, 500, 650, 550].map((nm) => `<band><wavelength_nm>${nm}</wavelength_nm></band>`).join("")}
</filter_zone></sensor_calibration>`;

pageTest("files of each kind", async ({ t, workbench, page, visit }) => {
  const { mosaics, groundTruth } = renderMovingDisc(2);
  const cubes = mosaics.map(unpackMosaic);
  const boxFileEntry = { "groundtruth_rect.txt": groundTruth.join("\n") };
  const openFiles = async (files, expectedState = "ready") => {
    const payloads = Object.entries(files).map(([name, bytes]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(bytes),
    }));
    await workbench.getByTestId("open-files").setInputFiles(payloads);
    await workbench.waitForState(expectedState);
  };
  const assertTracks = async () => {
    assert.match(await workbench.getText("facts"), /2 frames · 192 × 128 px · 16 bands/);
    await workbench.runTracking();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  };
  const selectAnswer = async (label, expectedState = "ready") => {
    await workbench.getByTestId("answer").filter({ hasText: label }).click();
    await workbench.waitForState(expectedState);
  };
  await visit();

  await t.test("a ZIP of mosaics, with the inferred sensor reported", async () => {
    const directory = dirname(generateSequence(2).boxPath);
    const entries = readdirSync(directory).map((name) => [
      `disc/${name}`,
      readFileSync(join(directory, name)),
    ]);
    await openFiles({ "disc.zip": zipSync(Object.fromEntries(entries)) });
    assert.match(await workbench.getText("inferred"), /mosaics like the vis sensor's/i);
    await assertTracks();
  });

  await t.test("ENVI cubes", async () => {
    const header = `ENVI\nsamples = ${WIDTH}\nlines = ${HEIGHT}\nbands = ${BAND_COUNT}\ndata type = 12\ninterleave = bip\nbyte order = 0\n`;
    const frames = cubes.flatMap(({ buffer }, index) => [
      [`${index + 1}.hdr`, header],
      [`${index + 1}.raw`, buffer],
    ]);
    await openFiles({ ...Object.fromEntries(frames), ...boxFileEntry });
    await assertTracks();
    await openFiles({ "1.hdr": header }, "error");
    assert.match(await workbench.getText("status"), /1\.hdr.*data/);
  });

  await t.test("a video in one array, whose axes can be overridden", async () => {
    await openFiles({ "video.npy": encodeNpy([2, HEIGHT, WIDTH, BAND_COUNT], ...cubes), ...boxFileEntry });
    await assertTracks();
    await workbench.getByTestId("reading").locator("summary").click();
    await workbench.getByTestId("axes").fill("twhb");
    await workbench.getByTestId("read-again").click();
    await workbench.waitForState("ready");
    assert.match(await workbench.getText("facts"), /128 × 192 px/);
  });

  await t.test("asks which variable, and then which axes, with a preview of each answer", async () => {
    const arrays = {
      "blank.npy": encodeNpy([40, 40, 40], new Uint16Array(40 ** 3).fill(7)),
      "disc.npy": encodeNpy([HEIGHT, WIDTH, BAND_COUNT], cubes[0]),
    };
    await openFiles({ "both.npz": zipSync(arrays) }, "error");
    assert.equal(await workbench.getByTestId("question").getAttribute("data-question"), "VariableUnclear");
    await workbench.getByTestId("answer").getByText("192 × 128 px").waitFor();
    await workbench.getByTestId("answer").getByText("One more question").waitFor();
    assert.equal(await workbench.getByTestId("answer").locator("canvas").getAttribute("width"), "192");
    await assertAccessible(page);
    await selectAnswer("blank", "error");
    assert.equal(await workbench.getByTestId("question").getAttribute("data-question"), "AxesUnclear");
    await workbench.getByTestId("answer").last().click();
    await workbench.waitForState("ready");
    assert.deepEqual((await workbench.exportProject()).sequence.read, { var: "blank", axes: "hbw" });
  });

  await t.test("asks which sensor, accepts a dark frame, and stores both in the project", async () => {
    const directory = createTempDirectory();
    writeMosaic(join(directory, "1.png"), createConstantImage(200, 100, 99));
    writeMosaic(join(directory, "dark.png"), createConstantImage(200, 100, 9));
    await workbench.openDirectory(directory, "error");
    await selectAnswer(/^NIR/);
    assert.match(await workbench.getText("facts"), /40 × 20 px · 25 bands/);
    await workbench.getByTestId("reading").locator("summary").click();
    await workbench.getByTestId("dark").fill(await page.locator("datalist option").getAttribute("value"));
    await workbench.getByTestId("read-again").click();
    await workbench.waitForState("ready");
    await workbench.typeBox([1, 1, 9, 9]);
    await workbench.waitForSave();

    await workbench.getByTestId("close").click();
    await workbench.openDirectory(directory);
    await workbench.getByTestId("show-spectra").click();
    await page.locator(`[data-testid=spectra][data-target="${Array(25).fill(90)}"]`).waitFor();
  });

  await t.test("accepts a calibration file and a white frame", async () => {
    const directory = createTempDirectory();
    const cell = [60, 20, 80, 40];
    const frame = createConstantImage(40, 40, 0);
    frame.data = frame.data.map((_, index) => cell[2 * (Math.floor(index / 40) % 2) + (index % 2)]);
    for (const name of ["1.png", "2.png"]) writeMosaic(join(directory, name), frame);
    // Neither file has a name or location that automatic discovery recognises.
    writeMosaic(join(directory, "panel.png"), createConstantImage(40, 40, 160));
    mkdirSync(join(directory, "camera"));
    writeFileSync(join(directory, "camera/imec.xml"), CALIBRATION);
    const reopenWithFile = async (field, file, spectrum) => {
      await workbench.getByTestId("reading").evaluate((details) => Object.assign(details, { open: true }));
      await workbench
        .getByTestId(field)
        .fill(await page.locator(`datalist option[value$="${file}"]`).getAttribute("value"));
      await workbench.getByTestId("read-again").click();
      await workbench.waitForState("ready");
      await workbench.typeBox([1, 1, 9, 9]);
      await page.locator(`[data-testid=spectra][data-target="${spectrum}"]`).waitFor();
    };
    await workbench.getByTestId("open-folder").setInputFiles(directory);
    await page.locator("[data-testid=status]:not([data-state=loading])").waitFor();
    await reopenWithFile("calibration", "imec.xml", [20, 40, 60, 80]);
    assert.match(await workbench.getText("facts"), /20 × 20 px · 4 bands/);
    await reopenWithFile("white", "panel.png", [0.125, 0.25, 0.375, 0.5]);
  });

  await t.test("asks whether greyscale images of one view are frames or bands", async () => {
    const directory = createTempDirectory();
    for (let band = 0; band < BAND_COUNT; band++) {
      const data = Uint16Array.from({ length: WIDTH * HEIGHT }, (_, index) =>
        sampleBackground(index % WIDTH, Math.floor(index / WIDTH), band),
      );
      writeMosaic(join(directory, `${band + 1}.png`), { width: WIDTH, height: HEIGHT, data });
    }
    await workbench.openDirectory(directory, "error");
    assert.equal(await workbench.getByTestId("question").getAttribute("data-question"), "StackUnclear");
    await workbench.getByTestId("answer").getByText("16 frames").waitFor();
    await selectAnswer(/1 frame · /);
    assert.match(await workbench.getText("facts"), /1 frame · 192 × 128 px · 16 bands/);
  });
});
