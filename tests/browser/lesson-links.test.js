import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "fast-png";
import { assertBoxesClose } from "./support/boxes.js";
import { LessonsPage } from "./support/lessons.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";
import { RELEASE_DIRECTORY } from "./support/site.js";

const pageTest = createPageTest();
const CLIPBOARD_OPTIONS = { permissions: ["clipboard-read", "clipboard-write"] };

const blockWeights = (site) => site.intercept(/^weights\//, (response) => response.writeHead(503).end());

const clickTab = (page, name) => page.getByRole("link", { name, exact: true }).click();

pageTest(
  "lessons 1 to 3 and 8 need no weights, and the others report the failed download",
  async ({ site, page, visit }) => {
    const unblock = blockWeights(site);
    const lessons = new LessonsPage(page);
    await visit("?device=cpu&lesson=1");
    await lessons.waitForLesson(1);
    assert.match(await lessons.runInstruction(), /^They see different wavelengths/);
    await lessons.openNextLesson(2);
    assert.match(await lessons.runInstruction(), /^Only their spectra/);
    await lessons.openNextLesson(3);
    assert.match(await lessons.runInstruction(), /^Most/);
    for (const _ of [4, 5, 6, 7]) {
      await lessons.getByTestId("lesson-next").click();
      assert.match(await lessons.getText("lesson-failure"), /manifest\.json/);
    }
    await lessons.openNextLesson(8);
    assert.match(await lessons.runInstruction(), /^A third/);

    await lessons.getByTestId("lesson-step-4").click();
    await lessons.getByTestId("lesson-failure").waitFor();
    unblock();
    await page.getByRole("button", { name: "Try again" }).click();
    await lessons.getByTestId("lesson-ranking").waitFor();

    await lessons.waitForLesson(4);
    await page.setViewportSize({ width: 390, height: 844 });
    await lessons.selectPrediction();
    await lessons.clickButton("blue");
    const { y: top } = await lessons.getByTestId("set-text").boundingBox();
    for (const testId of ["lesson-result", "lesson-pseudo"]) {
      const { y, height } = await lessons.getByTestId(testId).boundingBox();
      assert.ok(y + height - top < 700, `${testId} does not fit on a phone's screen with the sentence`);
    }
  },
);

pageTest(
  "a link restores the lesson, scene, seed, settings and language",
  CLIPBOARD_OPTIONS,
  async ({ site, page, visit }) => {
    // The weights request never completes: a lesson that needs no weights must not wait for it.
    site.intercept(/^weights\//, () => undefined);
    const lessons = new LessonsPage(page);
    await visit("?device=cpu&lesson=2");
    await lessons.waitForLesson(2);
    await lessons.selectScene("camouflage");
    await lessons.getByTestId("lesson-camera").selectOption("nir");
    await lessons.getByTestId("lesson-seed").fill("41");
    await lessons.setParameter("kelvin", 2600);
    await lessons.getByTestId("lesson-movable").first().press("ArrowDown");
    await lessons.setParameter("strength", 0.45);
    const captureState = () =>
      Promise.all([
        lessons.readCanvas("lesson-frame"),
        lessons.getText("lesson-colours"),
        lessons.getByTestId("lesson-movable").first().getAttribute("style"),
      ]);
    const [before, link] = [await captureState(), await lessons.copyLink()];
    await page.waitForURL(link.href);

    await lessons.openNextLesson(3);
    await page.goBack();
    await lessons.waitForLesson(2);
    assert.deepEqual(await captureState(), before);

    await clickTab(page, "Workbench");
    await clickTab(page, "Lessons");
    await lessons.waitForLesson(2);
    assert.deepEqual(await captureState(), before);

    await page.goto("about:blank");
    await page.goto(link.href);
    await lessons.waitForLesson(2);
    assert.deepEqual(await captureState(), before);
    assert.equal(await lessons.getByTestId("lesson-seed").inputValue(), "41");

    await visit("?device=cpu&lang=zh&lesson=4#text=a+green+%3Cb%3Eball");
    assert.equal(await lessons.getByTestId("set-text").inputValue(), "a green <b>ball");
    await lessons.openLesson(3);
    await page.waitForURL(/lang=zh.*lesson=3/);
    const words = (await lessons.getByTestId("lesson").innerText()).match(/[A-Za-z]{4,}/g) ?? [];
    assert.deepEqual(
      words.filter((word) => word !== "RedNIR"),
      [],
    );
    assert.ok(
      site.requestedPaths.every((file) => !file.includes("ball")),
      "a sentence reached the server",
    );
  },
);

pageTest("invalid link parameters are ignored or clamped", async ({ site, page, visit }) => {
  blockWeights(site);
  const lessons = new LessonsPage(page);
  const loadLessonText = async (query, id) => {
    await page.goto("about:blank");
    await visit(`?device=cpu&${query}`);
    await lessons.waitForLesson(id);
    return lessons.getByTestId("lesson").innerText();
  };
  const defaultText = await loadLessonText("lesson=1", 1);
  assert.equal(
    await loadLessonText(
      "lesson=__proto__&scene=constructor&camera=%3Cb%3E&seed=1e99#band=-1&spot=1_NaN&k=2&%",
      1,
    ),
    defaultText,
  );
  assert.match(
    await loadLessonText("lesson=1&seed=2.5#band=1000&spot=9999_9999", 1),
    /Band 15.*Pixel 191, 127/s,
  );
  assert.match(await loadLessonText("lesson=8#box=9999_0_0_9999&frame=120", 8), /20 \/ 20/);
  await loadLessonText(
    "lesson=sandbox#length=1e9&target=%3Cscript%3E&kelvin=0&noise=Infinity&motion=&occluder=7&frame=0",
    "sandbox",
  );
  assert.equal(await lessons.getByTestId("set-length").inputValue(), "40");
});

pageTest(
  "lessons run on a user's sequence, exclude it from links and do not modify its results",
  CLIPBOARD_OPTIONS,
  async ({ site, page, visit, workbench }) => {
    const createPatchedScript = (
      bundle,
    ) => `${readFileSync(join(RELEASE_DIRECTORY, "wasm", bundle, "vlhtrack.js"), "utf8")}
    { const { inspect } = Tracker.prototype;
      Tracker.prototype.inspect = function (cube) { self.inspected = true; return inspect.call(this, cube); }; }`;
    for (const bundle of ["cpu", "cpu-relaxed"])
      site.intercept(new RegExp(`^wasm/${bundle}/vlhtrack\\.js$`), (response) =>
        response.writeHead(200, { "content-type": "text/javascript" }).end(createPatchedScript(bundle)),
      );
    const findWorker = (name) => page.workers().find((worker) => worker.url().endsWith(`${name}.js`));
    const wasInspectCalled = () => findWorker("tracker").evaluate(() => "inspected" in self);

    const lessons = new LessonsPage(page);
    await visit();
    const boxes = await workbench.trackDirectory(generateSequence(3, { name: "secret" }).directory);
    assert.equal(await wasInspectCalled(), false, "the workbench called Tracker.inspect");
    assert.deepEqual(
      site.requestedPaths.filter((file) => /lessons/i.test(file)),
      [],
    );

    await clickTab(page, "Lessons");
    await lessons.waitForLesson(1);
    await lessons.selectScene("own");
    const results = [];
    for (let id = 1; id <= 8; id++) {
      results[id] = await lessons.runInstruction();
      const link = await lessons.copyLink();
      assert.equal(link.search, `?device=cpu&lesson=${id}`);
      assert.match(link.hash, /^(#(&?(kelvin|strength|k|alpha)=[\d.]+)+)?$/);
      if (id < 8) await lessons.openNextLesson(id + 1);
    }
    assert.match(results[6], /^No frame here is known to hide/);
    assert.match(results[7], /^None of them/);
    assert.match(results[8], /frames 1 to 3/);
    assert.equal(await wasInspectCalled(), true);

    await lessons.openLesson(4);
    await lessons.setParameter("text", "A wide pink object with a smooth surface.");
    await page.waitForURL(/lesson=4$/);
    await lessons.getByTestId("set-text").fill("my secret prototype");
    await lessons.selectScene("plain");
    assert.doesNotMatch((await lessons.copyLink()).href, /secret|pink/);

    const workerClosed = findWorker("lessons").waitForEvent("close");
    await clickTab(page, "Workbench");
    await workerClosed;
    await workbench.waitForState("done");
    assert.deepEqual(await workbench.exportBoxes(), boxes);
  },
);

/** Writes colour images of a moving square, with no box file. Returns the directory. */
function writePhotoSequence(frameCount) {
  const directory = createTempDirectory();
  const [width, height] = [120, 80];
  for (let frame = 1; frame <= frameCount; frame++) {
    const data = Uint8Array.from({ length: 3 * width * height }, (_, index) => {
      const [x, y] = [Math.floor(index / 3) % width, Math.floor(index / 3 / width)];
      const isInSquare = Math.abs(x - 48 - 2 * frame) < 12 && Math.abs(y - 40) < 12;
      return (isInSquare ? [220, 40, 30] : [40, 90 + y, 60 + x])[index % 3];
    });
    writeFileSync(join(directory, `${frame}.png`), encode({ width, height, data, channels: 3 }));
  }
  return directory;
}

pageTest(
  "lessons adapt to a sequence with no ground truth, mosaic or wavelengths, or with one frame",
  async ({ page, visit, workbench }) => {
    const lessons = new LessonsPage(page);
    await visit();
    const openOwnSequence = async (frameCount) => {
      await workbench.openDirectory(writePhotoSequence(frameCount));
      await clickTab(page, "Lessons");
      await lessons.openLesson(1);
      await lessons.selectScene("own");
    };
    await openOwnSequence(2);
    assert.match(await lessons.runInstruction(), /into 3 pictures of 120×80/);
    assert.match(await lessons.getText("lesson"), /laid out as a mosaic/);

    await lessons.openNextLesson(2);
    // The drag is relative to the visible area, so it misses the square if the image is shifted within that.
    const dragBox = async ([left, top], [right, bottom]) => {
      const prompt = lessons.getByTestId("lesson-obstacle");
      const stage = await prompt.locator(".stage").boundingBox();
      const image = await prompt.locator("canvas").boundingBox();
      assertBoxesClose([Object.values(image)], [Object.values(stage)], 1);
      await page.mouse.move(stage.x + left * stage.width, stage.y + top * stage.height);
      await page.mouse.down();
      await page.mouse.move(stage.x + right * stage.width, stage.y + bottom * stage.height, { steps: 3 });
      await page.mouse.up();
    };
    await dragBox([0.1, 0.1], [0.2, 0.2]);
    await page.getByRole("button", { name: "Draw the box again" }).click();
    await dragBox([0.31, 0.35], [0.52, 0.65]);
    assert.match(await lessons.runInstruction(), /^Both/);
    assert.match(await lessons.getText("lesson"), /too few bands for a signature/);

    await lessons.openNextLesson(3);
    assert.match(await lessons.getText("lesson-obstacle"), /needs 4 bands or more, and your file has 3/);
    await lessons.openLesson(5);
    assert.match(await lessons.runInstruction(), /On frame 2/);
    await lessons.openNextLesson(6);
    assert.match(await lessons.runInstruction(), /no ground truth/);
    await lessons.openNextLesson(7);
    assert.match(await lessons.runInstruction(), /^There is no ground truth/);
    await lessons.openNextLesson(8);
    assert.match(await lessons.runInstruction(), /^A third.*frames 1 to 1/);

    await clickTab(page, "Workbench");
    await openOwnSequence(1);
    await lessons.openLesson(7);
    assert.match(await lessons.getText("lesson-obstacle"), /needs a frame after/);
    await lessons.clickButton("Use a simulated scene");
    assert.equal(await lessons.getByTestId("lesson-lane").count(), 4);
  },
);

pageTest(
  "after one lesson that uses the model, all lessons work offline",
  { serviceWorkers: "allow" },
  async ({ site, page, visit }) => {
    const lessons = new LessonsPage(page);
    await visit("?device=cpu&lesson=4");
    await page.locator("[data-testid=offline][data-state=ready]").waitFor();
    await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
    site.intercept(/^/, (response) => response.destroy());

    await visit("?device=cpu&lesson=5&seed=2#frame=2");
    await lessons.waitForLesson(5);
    await lessons.selectPrediction();
    await lessons.setParameter("text", "a sentence that nobody has encoded");
    assert.match(await lessons.getText("lesson-result"), /On frame 2/);
    for (const id of [6, 7, 8, "sandbox", 1, 2, 3, 4]) {
      await lessons.openLesson(id);
      await page.locator(".lesson .plot[data-drawn=true]").first().waitFor();
    }
  },
);
