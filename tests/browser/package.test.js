import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createPageTest } from "./support/pageTest.js";
import {
  assertEngineExampleTracks,
  assertFirstExampleTracks,
  readReadmeBlock,
  visitStaticPage,
} from "./support/readmeExample.js";
import { createTempDirectory } from "./support/sequences.js";
import { DIST, ROOT } from "./support/site.js";

const PACKAGE_DIRECTORY = join(ROOT, "pkg");

execFileSync("npm", ["run", "--silent", "prepack"], { cwd: PACKAGE_DIRECTORY });

const pageTest = createPageTest();

/** Opens a page with the package's exports as `vlhtrack`, a disc's box as `discBox`, and `drawDiscAt(x)`. */
async function visitPackagePage(testContext) {
  const script = `import * as vlhtrack from "vlhtrack"; window.vlhtrack = vlhtrack;`;
  await visitStaticPage(testContext, PACKAGE_DIRECTORY, script);
  await testContext.page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 200, height: 120 });
    const context = canvas.getContext("2d");
    window.discBox = { x: 25, y: 45, w: 30, h: 30 };
    window.drawDiscAt = (x) => {
      context.fillStyle = "darkgreen";
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.fillStyle = "red";
      context.beginPath();
      context.arc(x, 60, 15, 0, 2 * Math.PI);
      context.fill();
      return canvas;
    };
  });
}

pageTest("the README's first example runs verbatim, with no bundler", (testContext) =>
  assertFirstExampleTracks(testContext, () =>
    visitStaticPage(testContext, PACKAGE_DIRECTORY, readReadmeBlock(PACKAGE_DIRECTORY, "js")),
  ),
);

pageTest("the README's example of Engine runs verbatim, with no bundler", (testContext) =>
  assertEngineExampleTracks(testContext, PACKAGE_DIRECTORY),
);

/** Runs in the page. Tracks one step from each type of frame, and erases or closes the frame during the call. */
async function trackEachFrameType(className) {
  const engine = await window.vlhtrack[className].load({ weights: "weights/", device: "cpu" });
  const state = await (await engine.init(window.drawDiscAt(40), window.discBox)).save();
  const readPixels = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const frameFactories = {
    ImageData: readPixels,
    canvas: (canvas) => canvas,
    OffscreenCanvas(canvas) {
      const copy = new OffscreenCanvas(canvas.width, canvas.height);
      copy.getContext("2d").drawImage(canvas, 0, 0);
      return copy;
    },
    ImageBitmap: (canvas) => createImageBitmap(canvas),
    VideoFrame: (canvas) => new VideoFrame(canvas, { timestamp: 0 }),
    async image(canvas) {
      const image = Object.assign(new Image(10, 10), { src: canvas.toDataURL() });
      await image.decode();
      return image;
    },
    async video(canvas) {
      const properties = { muted: true, width: 10, height: 10, srcObject: canvas.captureStream() };
      const video = Object.assign(document.createElement("video"), properties);
      await video.play();
      return video;
    },
  };
  const results = {};
  for (const [type, createFrame] of Object.entries(frameFactories)) {
    const track = await engine.restore(state);
    const frame = await createFrame(window.drawDiscAt(52));
    const pendingResult = track.update(frame);
    frame.close?.();
    frame.data?.fill(0);
    frame.getContext?.("2d").reset();
    const { box, mask } = await pendingResult;
    results[type] = { box: Object.values(box), mask: { ...mask, pixels: null, data: [...mask.data] } };
  }
  return results;
}

for (const className of ["WorkerEngine", "Engine"]) {
  pageTest(
    `${className} copies each type of frame, and returns a mask at frame size`,
    async (testContext) => {
      await visitPackagePage(testContext);
      const { ImageData: expected, ...results } = await testContext.page.evaluate(
        trackEachFrameType,
        className,
      );
      for (const [type, { box }] of Object.entries(results)) assert.deepEqual(box, expected.box, type);

      const { width, height, data } = expected.mask;
      assert.deepEqual([width, height, data.length], [200, 120, 200 * 120]);
      const isOnDisc = (index) =>
        Math.hypot((index % width) + 0.5 - 52, Math.floor(index / width) + 0.5 - 60) < 15;
      const wrongPixelCount = data.filter((value, index) => value !== (isOnDisc(index) ? 255 : 0)).length;
      const discPixelCount = data.filter((_, index) => isOnDisc(index)).length;
      assert.ok(
        wrongPixelCount < 0.15 * discPixelCount,
        `${wrongPixelCount} of ${discPixelCount} pixels differ`,
      );
    },
  );
}

pageTest("WorkerEngine keeps calls in order, and rejects invalid ones", async (testContext) => {
  const { grounding, groundingTokenizer, ...manifest } = JSON.parse(
    readFileSync(join(DIST, "weights/manifest.json")),
  );
  testContext.site.intercept(/^weights\/manifest/, (response) => response.end(JSON.stringify(manifest)));
  await visitPackagePage(testContext);
  const { stages, positions, spectralMaskSize, errors } = await testContext.page.evaluate(async () => {
    const { vlhtrack, drawDiscAt, discBox } = window;
    const describeError = (promise) => promise.catch((error) => `${error.name}: ${error.message}`);
    const stages = new Set();
    const onProgress = ({ stage }) => stages.add(stage);
    const engine = await vlhtrack.WorkerEngine.load({ weights: "weights", device: "cpu", onProgress });

    const track = await engine.init(drawDiscAt(40), discBox);
    const [first, notFrame, second] = await Promise.all([
      track.update(drawDiscAt(50)),
      describeError(track.update("frame.png")),
      track.update(drawDiscAt(60).getContext("2d").getImageData(0, 0, 200, 120)),
    ]);
    const values = new Uint16Array(2 * 64 * 48 * 8)
      .map((_, index) => (index * index) % 251)
      .subarray(64 * 48 * 8);
    const cube = { values, width: 64, height: 48, bands: 8 };
    const { mask } = await (await engine.init(cube, { x: 9, y: 9, w: 20, h: 20 })).update(cube);
    const closedFrame = new VideoFrame(drawDiscAt(40), { timestamp: 0 });
    closedFrame.close();
    const errors = {
      notFrame,
      closedFrame: await describeError(track.update(closedFrame)),
      emptyVideo: await describeError(track.update(document.createElement("video"))),
      shapeDetail: await engine
        .init({ ...cube, bands: 9 }, discBox)
        .catch((error) => vlhtrack.getErrorDetail(error)),
      find: await describeError(engine.find(drawDiscAt(40), "a ball")),
      initFromWords: await describeError(engine.init(drawDiscAt(40), "a ball")),
    };
    track.free();
    errors.freed = await describeError(track.update(drawDiscAt(70)));
    const pendingRestore = describeError(engine.restore(new Uint8Array()));
    engine.dispose();
    errors.pending = await pendingRestore;
    errors.disposed = await describeError(engine.loadGrounding());
    const positions = [first, second].map(({ box }) => 10 * Math.round((box.x + box.w / 2) / 10));
    return { stages: [...stages], positions, spectralMaskSize: [mask.width, mask.height], errors };
  });
  assert.deepEqual(stages.slice(0, 4), ["bundle", "device", "weights", "model"]);
  assert.deepEqual(
    [positions, spectralMaskSize],
    [
      [50, 60],
      [64, 48],
    ],
  );
  assert.match(errors.notFrame, /^TypeError: a frame must be .* got String$/);
  assert.match(errors.closedFrame, /the VideoFrame is empty, closed/);
  assert.match(errors.emptyVideo, /the video has no current frame/);
  assert.match(JSON.stringify(errors.shapeDetail), /"kind":.*64×48×9/);
  for (const error of [errors.find, errors.initFromWords])
    assert.match(error, /no grounding model.*--grounding/);
  assert.match(errors.freed, /the track has been freed/);
  for (const error of [errors.pending, errors.disposed])
    assert.equal(error, "AbortError: the engine has been disposed");
});

pageTest("WorkerEngine.load rejects if its weights or its worker are not served", async (testContext) => {
  const loadEngine = (weights) =>
    testContext.page.evaluate(
      (weights) =>
        window.vlhtrack.WorkerEngine.load({ weights, device: "cpu" }).catch(
          (error) => `${error.name}: ${error.message}`,
        ),
      weights,
    );
  let isWorkerServed = true;
  testContext.site.intercept(/dist\/worker\.js$/, (response) => {
    if (!isWorkerServed) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": "text/javascript" });
    return response.end(readFileSync(join(PACKAGE_DIRECTORY, "dist/worker.js")));
  });
  await visitPackagePage(testContext);
  assert.match(await loadEngine("missing/"), /^DownloadError: Could not download manifest\.json: .*404/);
  isWorkerServed = false;
  assert.match(await loadEngine("weights/"), /^WorkerError: .*worker\.js, did not load/);
});

test("the weights command reports invalid arguments and a missing model", () => {
  const directory = createTempDirectory();
  const runCommand = (...args) =>
    spawnSync(process.execPath, [join(PACKAGE_DIRECTORY, "bin/vlhtrack.js"), ...args], {
      cwd: directory,
      env: { VLHTRACK_MODELS: directory },
      encoding: "utf8",
    });
  assert.match(runCommand("--help").stdout, /^Usage: npx vlhtrack weights/);
  for (const [args, expectedStatus, expectedMessage] of [
    [["track"], 2, /expected the command "weights", got "track"/],
    [["weights"], 2, /expected exactly one DIRECTORY/],
    [["weights", "output", "--all"], 2, /Unknown option '--all'/],
    [["weights", "output"], 1, /^error: VLHTRACK_MODELS is set, and .*model\.safetensors does not exist\n$/],
  ]) {
    const { status, stderr } = runCommand(...args);
    assert.equal(status, expectedStatus);
    assert.match(stderr, expectedMessage);
  }
});
