import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { decode } from "fast-png";
import { unzipSync } from "fflate";
import { assertAccessible } from "./support/axe.js";
import { assertBoxesClose } from "./support/boxes.js";
import { captureDownload, parseCsv } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { MOSAIC_PERIOD } from "./support/scene.js";
import { generateSequence, writeMosaic } from "./support/sequences.js";
import { findBoxesInVideo } from "./support/video.js";

const pageTest = createPageTest();
const NAME = "=SUM(1,2)<img src=x>";
const SANITISED_NAME = "_SUM(1,2)_img src=x_";
const SENTENCE = '@SUM(1); a "red", <b>round</b> 圆盘';
const [FRAME_COUNT, WIDTH, HEIGHT] = [3, 161, 127];

/** Generates a sequence with odd width and height. `computeBandMean(box, band)` averages a box of frame 1. */
function generateOddSizedSequence() {
  const sequence = generateSequence(FRAME_COUNT, { name: NAME });
  const [width, height] = [WIDTH * MOSAIC_PERIOD, HEIGHT * MOSAIC_PERIOD];
  const mosaics = sequence.groundTruth.map((_, frameIndex) => {
    const original = decode(readFileSync(sequence.getFramePath(frameIndex + 1)));
    const data = Uint16Array.from(
      { length: width * height },
      (_, index) => original.data[Math.floor(index / width) * original.width + (index % width)],
    );
    writeMosaic(sequence.getFramePath(frameIndex + 1), { width, height, data });
    return data;
  });
  const computeBandMean = ([x, y, w, h], band) => {
    const getOffset = (pixel) =>
      ((y + Math.floor(pixel / w)) * MOSAIC_PERIOD + Math.floor(band / MOSAIC_PERIOD)) * width +
      (x + (pixel % w)) * MOSAIC_PERIOD +
      (band % MOSAIC_PERIOD);
    return (
      Array.from({ length: w * h }, (_, pixel) => mosaics[0][getOffset(pixel)]).reduce((a, b) => a + b) /
      (w * h)
    );
  };
  return { ...sequence, computeBandMean };
}

pageTest("exports", async (testContext) => {
  const { t, workbench, page, site, visit } = testContext;
  const { directory, groundTruth, computeBandMean, getFramePath } = generateOddSizedSequence();
  const downloadExport = (kind) => captureDownload(workbench.getByTestId(`export-${kind}`));
  const parseRowBox = ({ x, y, width, height }) => [x, y, width, height].map(Number);
  await visit();
  await workbench.openDirectory(directory);
  await workbench.getByTestId("description").fill(SENTENCE);
  await workbench.runTracking();
  const boxes = await workbench.exportBoxes();
  await page.getByText("More exports").click();

  await t.test("the table names the mode, model and sentence, and formulas are escaped", async () => {
    const { name, bytes } = await downloadExport("table");
    assert.equal(name, `${SANITISED_NAME}.csv`);
    assert.deepEqual([...bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
    const rows = parseCsv(bytes);
    assertBoxesClose(rows.map(parseRowBox), boxes, 0.011);
    assert.deepEqual(
      rows.map(({ source }) => source),
      ["start", "tracked", "tracked"],
    );
    const { sequence, sentence, mode, model, confidence, iou } = rows[2];
    assert.deepEqual([sequence, sentence, mode], [`'${NAME}`, `'${SENTENCE}`, "full"]);
    assert.match(model, /^vlhtrack \d+\.\d+\.\d+, built-in$/);
    assert.ok(confidence > 0.3 && confidence <= 1 && iou > 0.6);
  });

  await t.test("the submission has the challenge's header and IDs", async () => {
    const { bytes } = await downloadExport("submission");
    assert.ok(`${bytes}`.startsWith("ID,x,y,width,height\n"));
    assert.deepEqual(
      parseCsv(bytes).map(({ ID }) => ID),
      [1, 2, 3].map((frame) => `vis-${NAME}_${frame}`),
    );
    assertBoxesClose(parseCsv(bytes).map(parseRowBox), boxes, 0.011);
  });

  await t.test("each mask has the frame's size and covers the disc", async () => {
    const files = unzipSync((await downloadExport("masks")).bytes);
    assert.deepEqual(
      Object.keys(files),
      [1, 2, 3].map((frame) => `target-1/000${frame}.png`),
    );
    for (const [index, png] of Object.values(files).entries()) {
      const { width, height, data } = decode(png);
      assert.deepEqual([width, height, new Set(data)], [WIDTH, HEIGHT, new Set([0, 255])]);
      const [x, y, side] = groundTruth[index];
      const isOnDisc = (pixel) =>
        Math.hypot((pixel % width) + 0.5 - x - side / 2, Math.floor(pixel / width) + 0.5 - y - side / 2) <=
        side / 2;
      const mismatchCount = data.filter((value, pixel) => Boolean(value) !== isOnDisc(pixel)).length;
      assert.ok(mismatchCount < 0.2 * side ** 2, `${mismatchCount} pixels of mask ${index + 1} are wrong`);
    }
  });

  await t.test("the spectrum is the mean over the centre of the box", async () => {
    const rows = parseCsv((await downloadExport("spectra")).bytes);
    assert.equal(rows.length, FRAME_COUNT);
    assert.equal(Object.keys(rows[0])[3], "band 0 (470 nm)");
    const [x, y, w, h] = groundTruth[0];
    const expected = Array.from({ length: MOSAIC_PERIOD * MOSAIC_PERIOD }, (_, band) =>
      computeBandMean([x + 5, y + 5, w - 10, h - 10], band),
    );
    assertBoxesClose([Object.values(rows[0]).slice(3).map(Number)], [expected], 2);
  });

  await t.test("the plots contain their first series", async () => {
    for (const kind of ["confidence-plot", "spectrum-plot"]) {
      const { data, width, channels } = decode((await downloadExport(kind)).bytes);
      const aboveLegend = data.subarray(0, 1000 * width * channels);
      const bluePixels = aboveLegend.filter(
        (red, index) => index % channels === 0 && red === 0 && data[index + 2] === 0xb2,
      );
      assert.ok(bluePixels.length > 500, `${kind} has ${bluePixels.length} pixels of its first line`);
    }
  });

  await t.test("a video of odd size decodes, with each frame's own box", async () => {
    const { name, bytes } = await downloadExport("video");
    assert.match(name, /^_SUM.*-tracked\.(mp4|webm)$/);
    const video = await findBoxesInVideo(testContext, bytes, [0xff, 0xb0, 0]);
    const scale = 5;
    assert.equal(video.size[0], WIDTH * scale + 1);
    assertBoxesClose(
      video.boxes.map((box) => box.map((side) => side / scale)),
      boxes,
      1.5,
    );
  });

  await t.test(
    "an export can be cancelled, and one that fails names the frame and retains the results",
    async () => {
      const downloadedNames = [];
      page.on("download", (download) => downloadedNames.push(download.suggestedFilename()));
      let removeInterceptor;
      const blockedRequest = new Promise((resolve) => {
        removeInterceptor = site.intercept(/^exporter\.js/, (_, serve) => resolve(serve));
      });
      await workbench.getByTestId("export-video").click();
      const serveScript = await blockedRequest;
      await workbench.getByTestId("export-cancel").click();
      removeInterceptor();
      serveScript();
      renameSync(getFramePath(2), `${getFramePath(2)}.gone`);
      await workbench.getByTestId("export-video").click();
      assert.match(await workbench.getText("export-failure"), /still here.*0002\.png/);
      await assertAccessible(page);
      await downloadExport("table");
      assert.deepEqual(downloadedNames, [`${SANITISED_NAME}.csv`]);
    },
  );
});
