import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { assertAccessible } from "./support/axe.js";
import { assertMatchesGroundTruth, computeIou, parseBoxes } from "./support/boxes.js";
import { runCli } from "./support/cli.js";
import { readOutline, STARFISH_BOXES, WORDS_SCENE_SIZE } from "./support/grounding.js";
import { LessonsPage } from "./support/lessons.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory } from "./support/sequences.js";

const pageTest = createPageTest({ timeoutMs: 240_000 });

/** Returns the IoU of each lane's rendered box with its rendered ground truth. */
async function measureDrawnIous(lessons) {
  const frames = await lessons.getByTestId("lesson-frame").all();
  const toBoxArray = ({ x, y, width, height }) => [x, y, width, height];
  const getBounds = (frame) =>
    Promise.all([".box", ".truth"].map((kind) => frame.locator(kind).boundingBox()));
  return (await Promise.all(frames.map(getBounds))).map(([box, groundTruth]) =>
    computeIou(toBoxArray(box), toBoxArray(groundTruth)),
  );
}

/** By lesson ID: performs the lesson's "try this" with its controls, and asserts the stated effect. */
const EXPERIMENTS = {
  async 1(lessons, page) {
    const before = await lessons.readCanvas("lesson-band");
    await page.locator('.lesson-magnifier [data-band="6"]').last().hover();
    await lessons.waitForLesson(1);
    assert.match(await lessons.getText("lesson-cell"), /Band 6 ≈530 nm/);
    assert.notEqual(await lessons.readCanvas("lesson-band"), before);
    assert.equal(
      await lessons.getByTestId("lesson-result").count(),
      0,
      "a result is displayed before the prediction",
    );
    await lessons.selectPrediction("They see different wavelengths");
    assert.match(
      await lessons.getText("lesson-result"),
      /as you predicted.*every 4 cells.*768×512 into 16 pictures of 192×128/,
    );
  },

  async 2(lessons) {
    const before = await lessons.readCanvas("lesson-frame");
    await lessons.selectPrediction("Both");
    assert.equal(
      await lessons.getByTestId("lesson-result").count(),
      0,
      "a result is displayed before the experiment",
    );
    await lessons.setParameter("kelvin", 3000);
    assert.notEqual(await lessons.readCanvas("lesson-frame"), before);
    const [colourShift, colourDistance, currentAngle, initialAngle] = await lessons.parseResult(
      /^Only their spectra\..*by (\d+) levels.*are (\d+) apart.*are ([\d.]+)° apart, and were ([\d.]+)°/,
    );
    assert.ok(
      colourDistance <= 6 && colourShift > 3 * colourDistance,
      `the light moved the colour ${colourShift}, and the two are ${colourDistance} apart`,
    );
    assert.ok(
      currentAngle > 8 && Math.abs(currentAngle - initialAngle) < 2,
      `${initialAngle}° became ${currentAngle}°`,
    );
  },

  async 3(lessons) {
    const groups = lessons.getByTestId("lesson-groups");
    assert.equal(await groups.locator("li").count(), 8);
    await lessons.selectPrediction("Most");
    await lessons.setParameter("k", 3);
    assert.equal(await groups.locator("li").count(), 3);
    assert.equal(await groups.locator("li:has([data-chosen=true])").count(), 3);
    assert.equal(await groups.locator("canvas").count(), 16);
    const [correlatedCount] = await lessons.parseResult(
      /^Most, as you predicted.*13 that are dropped, (\d+) correlate/,
    );
    assert.ok(correlatedCount >= 9);
  },

  async 4(lessons) {
    const readSelectedBands = () =>
      lessons.getByTestId("lesson-ranking").locator("[data-chosen=true]").allTextContents();
    const sumWavelengths = (rows) => rows.reduce((sum, row) => sum + Number(row.match(/≈(\d+) nm/)[1]), 0);
    const [red, image] = [await readSelectedBands(), await lessons.readCanvas("lesson-pseudo")];
    await lessons.selectPrediction();
    await lessons.setParameter("text", "a blue thing");
    assert.ok(
      sumWavelengths(await readSelectedBands()) < sumWavelengths(red),
      `${red} became ${await readSelectedBands()}`,
    );
    assert.notEqual(await lessons.readCanvas("lesson-pseudo"), image);
    assert.match(await lessons.getText("lesson-result"), /^To shorter wavelengths/);
    await lessons.setParameter("text", "蓝色的东西");
    assert.match(await lessons.getText("foreign-text"), /does not look like English/);
  },

  async 5(lessons) {
    const factors = await lessons.readCanvas("lesson-factors");
    await lessons.selectPrediction();
    await lessons.clickButton("Something else");
    assert.notEqual(await lessons.readCanvas("lesson-factors"), factors);
    const [percent] = await lessons.parseResult(/^It hardly moves.*more than ([\d.]+) %/);
    assert.ok(percent > 0 && percent < 1, `"barely scales anything", yet a factor moved ${percent} %`);
    assert.ok((await measureDrawnIous(lessons))[0] > 0.7);
  },

  async 6(lessons, page) {
    const lanes = lessons.getByTestId("lesson-lane");
    const readTemplates = () =>
      lanes
        .locator(".lesson-template canvas")
        .evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()));
    const compareImages = (a, b) => a.map((image, index) => image === b[index]);
    const [initialTemplates, mamba] = [await readTemplates(), await lessons.readCanvas("lesson-mamba")];
    await lessons.clickButton("Next frame");
    assert.deepEqual(compareImages(await readTemplates(), initialTemplates), [true, false, false]);
    assert.notEqual(await lessons.readCanvas("lesson-mamba"), mamba);
    await lessons.setParameter("alpha", 1);
    assert.deepEqual(
      await readTemplates(),
      Array(3).fill(initialTemplates[0]),
      "at α = 1 every template stays the first",
    );
    await lessons.setParameter("alpha", 0.7);

    assert.match(await lessons.runInstruction(), /^It waits, unchanged.*hidden on 3 frames.*learnt from 0/);
    await lessons.setParameter("frame", 18);
    const templatesBeforeOcclusion = await readTemplates();
    await lessons.setParameter("frame", 21);
    assert.equal(await page.locator(".truth").count(), 0, "the target is hidden here");
    assert.deepEqual(await readTemplates(), templatesBeforeOcclusion);
  },

  async 7(lessons) {
    const scores = /scored ([\d.]+) out of 1\. Without the spectrum: ([\d.]+)\. Without language: ([\d.]+)\./;
    const areLanesOnTarget = async () => (await measureDrawnIous(lessons)).map((iou) => iou > 0.5);
    await lessons.selectPrediction("The spectrum");
    await lessons.getByTestId("lesson").getByRole("button", { name: "Play" }).click();
    assert.match(await lessons.getText("lesson-result"), /^The spectrum, as you predicted/);
    const [full, colourOnly] = await lessons.parseResult(scores);
    assert.ok(full > 0.8 && colourOnly < 0.6);
    assert.deepEqual(await areLanesOnTarget(), [true, false, true, true]);

    // The stated failure: the sentence selects the wrong object. Disabling language or typing "brown" fixes it.
    await lessons.clickButton("One that it fails");
    assert.match(await lessons.runInstruction(), /Why it fails/);
    const [failureScore, , scoreWithoutLanguage] = await lessons.parseResult(scores);
    assert.ok(failureScore < 0.3 && scoreWithoutLanguage > 0.7);
    assert.match(await lessons.getByTestId("lesson-sentence").textContent(), /cyan/);
    await lessons.setParameter("frame", 7);
    assert.equal((await areLanesOnTarget())[0], false);
    await lessons.setParameter("text", "brown");
    assert.equal((await areLanesOnTarget())[0], true);
  },

  async 8(lessons, page) {
    const box = lessons.getByTestId("lesson-movable");
    const readScores = async () =>
      (await Promise.all([lessons.getText("lesson-iou"), lessons.getText("lesson-auc")])).map(Number);
    const [initialIou, auc] = await readScores();
    assert.equal(initialIou, 1);
    const { x, y, width, height } = await box.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x, y + height / 2, { steps: 3 });
    await page.mouse.up();
    await lessons.selectPrediction("A third");
    await lessons.waitForLesson(8);
    const [iou, lowerAuc] = await readScores();
    assert.ok(Math.abs(iou - 1 / 3) < 0.02 && lowerAuc < auc, `IoU ${iou}; AUC from ${auc} to ${lowerAuc}`);
    assert.match(await lessons.getText("lesson-result"), /^A third, as you predicted/);
    await box.press("ArrowRight");
    await lessons.waitForLesson(8);
    assert.ok((await readScores())[0] > iou);
  },

  async 9(lessons, page, site) {
    const outlines = lessons.getByTestId("found-overlay");
    await lessons.getByTestId("lesson-frame").waitFor();
    await lessons.getByTestId("grounding-accept").waitFor();
    assert.ok(!site.requestedPaths.some((path) => path.includes("grounding")));
    await lessons.getByTestId("grounding-accept").click();
    assert.ok(computeIou(await readOutline(outlines.first(), WORDS_SCENE_SIZE), STARFISH_BOXES[1]) > 0.7);
    await lessons.waitForLesson(9);
    await assertAccessible(page);
    assert.match(await lessons.runInstruction(), /^Nothing\..*“a bicycle” well enough: 0/);
    assert.equal(await outlines.count(), 0);
  },
};

pageTest(
  "every lesson's experiment has the effect that the lesson states",
  async ({ t, page, site, visit }) => {
    const lessons = new LessonsPage(page);
    await visit("?device=cpu&lesson=1");
    assert.equal(
      await lessons.getByTestId("lesson").getAttribute("data-count"),
      String(Object.keys(EXPERIMENTS).length),
    );
    for (const [id, runExperiment] of Object.entries(EXPERIMENTS)) {
      await t.test(`lesson ${id}`, async () => {
        await lessons.waitForLesson(id);
        await runExperiment(lessons, page, site);
        await assertAccessible(page);
      });
      await lessons.getByTestId("lesson-next").click();
    }
    await lessons.waitForLesson("sandbox");
    await assertAccessible(page);
    assert.equal(page.workers().filter((worker) => worker.url().endsWith("tracker.js")).length, 1);
  },
);

pageTest(
  "the sandbox's scene downloads as a HOT directory, which the CLI and the workbench open",
  async ({ page, visit, workbench }) => {
    const lessons = new LessonsPage(page);
    await visit("?device=cpu&mode=fast&lesson=sandbox&camera=rednir#length=10");
    await lessons.waitForLesson("sandbox");
    const changes = [
      () => lessons.getByTestId("set-target").selectOption("red"),
      () => lessons.getByTestId("set-ground").selectOption("blue"),
      () => lessons.setParameter("kelvin", 3000),
      () => lessons.setParameter("strength", 1.5),
      () => lessons.setParameter("noise", 2),
      () => lessons.setParameter("frame", 6),
      () => lessons.setParameter("motion", 2),
      () => lessons.getByTestId("set-occluder").check(),
    ];
    const images = [await lessons.readCanvas("lesson-frame")];
    for (const change of changes) {
      await change();
      await lessons.waitForLesson("sandbox");
      images.push(await lessons.readCanvas("lesson-frame"));
    }
    assert.equal(new Set(images).size, images.length, "a control changed nothing");

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      lessons.getByTestId("sandbox-download").click(),
    ]);
    const zip = join(createTempDirectory(), download.suggestedFilename());
    await download.saveAs(zip);
    const files = unzipSync(readFileSync(zip));
    const groundTruth = parseBoxes(
      new TextDecoder().decode(files["HSI-RedNIR/sim-plain-6/groundtruth_rect.txt"]),
    );
    assert.equal(groundTruth.length, 10);
    assert.ok(
      groundTruth.some(([, , w]) => w === 0),
      "the occluder never hides the target",
    );
    const { frames, width, height, bands } = JSON.parse((await runCli("info", zip, "--json")).stdout);
    assert.deepEqual({ frames, width, height, bands }, { frames: 10, width: 192, height: 128, bands: 15 });

    await lessons.getByTestId("sandbox-track").click();
    await workbench.waitForState("ready");
    const simulated = await workbench.readBox();
    await workbench.getByTestId("open-files").setInputFiles(zip);
    await workbench.waitForState("ready");
    assert.deepEqual(await workbench.readBox(), simulated);
    await workbench.runTracking();
    assertMatchesGroundTruth((await workbench.exportBoxes()).slice(0, 3), groundTruth.slice(0, 3));
  },
);
