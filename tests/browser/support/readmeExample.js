import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertMatchesGroundTruth, computeIou } from "./boxes.js";

/** The package's runtime exports. Each is public API and must be documented in its README. */
export const EXPECTED_EXPORTS =
  `Bundles Embeddings Engine GROUNDING_PARTS Weights WorkerEngine chooseCpu chooseDevice createFrameSearch getErrorDetail instantiate
  isCrash isDownloadError lend loadGrounding loadModel messageOf startThreads startWithFallback`.split(/\s+/);

/** The centre of the disc in each frame of the README's examples. */
export const DISC_POSITIONS = [40, 50, 60, 70];

/** Returns the first code block in `language` after `heading`, in the README in `packageDirectory`. */
export function readReadmeBlock(packageDirectory, language, heading = "vlhtrack") {
  const readme = readFileSync(join(packageDirectory, "README.md"), "utf8");
  return readme.split(`# ${heading}\n`)[1].match(new RegExp(`\`\`\`${language}\n([^\`]+)`))[1];
}

/** Asserts that `boxes`, one for each update, follow the disc of the README's examples. Returns their mean IoU. */
export function assertFollowsDisc(boxes) {
  const groundTruth = DISC_POSITIONS.map((x) => [x - 15, 45, 30, 30]);
  return assertMatchesGroundTruth([groundTruth[0], ...boxes], groundTruth);
}

/**
 * Calls `navigate`, and waits until the page has called `console.log` `count` times. `window.logs` then holds each
 * call's arguments. Rejects at once if the page throws.
 */
export async function waitForLogs(page, navigate, count) {
  await page.addInitScript(() => {
    window.logs = [];
    console.log = (...values) => window.logs.push(values);
  });
  await Promise.race([
    page.waitForEvent("pageerror").then((error) => Promise.reject(error)),
    navigate().then(() => page.waitForFunction((count) => window.logs.length >= count, count)),
  ]);
}

/** Opens a page with no bundler, on which `script` imports the package in `packageDirectory` by the README's import map. */
export function visitStaticPage({ site, visit }, packageDirectory, script) {
  const importMap = readReadmeBlock(packageDirectory, "html", "Without Vite");
  const html = `<link rel="icon" href="icon.svg">${importMap}<body><script type="module">${script}</script>`;
  site.intercept(/^example/, (response) =>
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html),
  );
  site.mount("node_modules/vlhtrack/", packageDirectory);
  return visit("example");
}

/** Calls `navigate`, which opens the README's first example, and asserts that it tracks in the package's worker. */
export async function assertFirstExampleTracks({ t, page }, navigate) {
  const workerUrls = [];
  page.on("worker", (worker) => workerUrls.push(worker.url()));
  await waitForLogs(page, navigate, 3);
  const results = await page.evaluate(() =>
    window.logs.map(([box, , lost, { width, height, data }]) => ({
      box: Object.values(box),
      summary: [lost, width, height, data.length],
    })),
  );
  t.diagnostic(`mean IoU ${assertFollowsDisc(results.map(({ box }) => box)).toFixed(3)}`);
  for (const { summary } of results) assert.deepEqual(summary, [false, 300, 150, 300 * 150]);
  assert.equal(workerUrls.length, 1);
  assert.match(workerUrls[0], /\/worker[^/]*\.js/);
}

/**
 * Runs the README's example of `Engine` verbatim, with no bundler and the site's weights.
 * It leaves `engine` and `frameWithDiscAt` as globals of the page.
 */
export async function assertEngineExampleTracks(testContext, packageDirectory) {
  const { t, page } = testContext;
  const script = `
    const loggedBoxes = [];
    console.log = (box) => loggedBoxes.push(Object.values(box));
    ${readReadmeBlock(packageDirectory, "js", "In your own thread")}
    const shapeError = await engine.init({ ...frameWithDiscAt(40), bands: 17 }, { x: 1, y: 1, w: 9, h: 9 }).catch((error) => error);
    const secondTrack = await engine.init(frameWithDiscAt(40), { x: 25, y: 45, w: 30, h: 30 });
    const [first, state, second] = await Promise.all([
      secondTrack.update(frameWithDiscAt(50)),
      secondTrack.save(),
      secondTrack.update(frameWithDiscAt(60)),
    ]);
    const restoredTrack = await engine.restore(state);
    Object.assign(window, { engine, frameWithDiscAt });
    window.result = {
      loggedBoxes,
      rejectedBadShape: shapeError instanceof Error,
      concurrentBoxes: [first, second].map(({ box }) => Object.values(box)),
      restoredBox: Object.values((await restoredTrack.update(frameWithDiscAt(60))).box),
      identities: [secondTrack, restoredTrack].map(({ description, bands }) => ({ description, bands })),
      restoreError: await engine.restore(state.subarray(0, -1)).catch((error) => error.message),
      exportNames: Object.keys(await import("vlhtrack")),
    };
  `;
  await visitStaticPage(testContext, packageDirectory, script);
  const {
    loggedBoxes,
    rejectedBadShape,
    concurrentBoxes,
    restoredBox,
    identities,
    restoreError,
    exportNames,
  } = await (await page.waitForFunction(() => window.result)).jsonValue();
  t.diagnostic(`mean IoU ${assertFollowsDisc(loggedBoxes).toFixed(3)}`);
  assert.ok(rejectedBadShape);
  assert.deepEqual(concurrentBoxes, loggedBoxes.slice(0, 2));
  assert.deepEqual([restoredBox, identities[1]], [loggedBoxes[1], identities[0]]);
  assert.match(restoreError, /damaged/);
  assert.deepEqual(exportNames, EXPECTED_EXPORTS);
  const readme = readFileSync(join(packageDirectory, "README.md"), "utf8");
  for (const name of exportNames) assert.ok(readme.includes(`\`${name}`), `the README omits ${name}`);
}

/** Searches with the engine that `assertEngineExampleTracks` left in the page. It loads the grounding model. */
export async function assertSearchFinds({ page, site }) {
  assert.ok(!site.requestedPaths.some((path) => path.includes("grounding")));
  const { objects, warnings, errorMessage } = await page.evaluate(async () => {
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    const search = await window.engine.createSearch(window.frameWithDiscAt(40));
    const results = [search.find("a ball"), search.find("球").catch((error) => error.message)];
    search.free();
    const [objects, errorMessage] = await Promise.all(results);
    return { objects, warnings, errorMessage };
  });
  assert.ok(computeIou(Object.values(objects[0].box), [25, 45, 30, 30]) > 0.6, JSON.stringify(objects));
  assert.deepEqual(warnings, ['vlhtrack: "球" is probably not in English, so its effect is arbitrary']);
  assert.match(errorMessage, /English/);
}
