// `npm run check-package`, after `./run build`. It needs the npm registry, so `npm test` excludes it.
// It installs the packed package in a new Vite app, and follows the README. The tests share that app, and run in order.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { getModelsDirectory } from "../../pkg/bin/models.js";
import { computeIou } from "./support/boxes.js";
import { launchChromium } from "./support/chromium.js";
import { serveMockHub } from "./support/mockHub.js";
import { createPageTest } from "./support/pageTest.js";
import {
  assertEngineExampleTracks,
  assertFirstExampleTracks,
  assertFollowsDisc,
  assertSearchFinds,
  DISC_POSITIONS,
  readReadmeBlock,
  waitForLogs,
} from "./support/readmeExample.js";
import { createTempDirectory } from "./support/sequences.js";
import { ROOT } from "./support/site.js";

const TIMEOUT_MS = 180_000;

const [packDirectory, appDirectory, cacheDirectory] = Array.from({ length: 3 }, createTempDirectory);
const packageDirectory = join(appDirectory, "node_modules/vlhtrack");
const readExample = (language, heading) => readReadmeBlock(join(ROOT, "pkg"), language, heading);
const writeAppFile = (name, text) => writeFileSync(join(appDirectory, name), text);
const runCommand = (command, args, options) =>
  promisify(execFile)(command, args, { cwd: appDirectory, ...options });

await runCommand("npm", ["pack", "./pkg", "--pack-destination", packDirectory], { cwd: ROOT });
writeAppFile("package.json", JSON.stringify({ private: true, type: "module" }));
writeAppFile(
  "index.html",
  '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
);
await runCommand("npm", ["install", "--save-dev", "vite"]);
const vite = await import(pathToFileURL(createRequire(join(appDirectory, "main.js")).resolve("vite")));

const pageTest = createPageTest({ timeoutMs: TIMEOUT_MS });

/**
 * Runs the README's commands under `heading`, with the archive in place of the registry's package, and a mock hub that
 * serves this machine's models. Returns the number of files that were downloaded from it.
 */
async function runReadmeCommands(t, heading) {
  const hub = await serveMockHub(t, ({ url }, response) => {
    const [, model, name] = url.match(/^\/[^/]+\/([^/]+)\/resolve\/\w{40}\/([^/]+)$/);
    createReadStream(join(getModelsDirectory(process.env), model, name)).pipe(response);
  });
  const archive = join(packDirectory, readdirSync(packDirectory)[0]);
  const script = readExample("sh", heading).replace("npm install vlhtrack", `npm install "${archive}"`);
  const { VLHTRACK_MODELS, HF_TOKEN, ...inherited } = process.env;
  const noProxy = ["127.0.0.1", inherited.no_proxy ?? inherited.NO_PROXY].filter(Boolean).join();
  const env = { ...inherited, HF_ENDPOINT: hub.url, VLHTRACK_CACHE: cacheDirectory, no_proxy: noProxy };
  await runCommand("sh", ["-ec", script], { env });
  return hub.requests.length;
}

/** Returns the SHA-256 of each file in `directory`, by name. */
function hashFiles(directory) {
  return Object.fromEntries(
    readdirSync(directory).map((name) => [name, hash("sha256", readFileSync(join(directory, name)))]),
  );
}

/** Serves the app until `t` ends, from a production build or the dev server. Returns a new page and the app's URL. */
async function serveApp(t, mode) {
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root: appDirectory, logLevel: "warn", server: address, preview: address };
  if (mode === "production") await runCommand("npx", ["vite", "build"]);
  const server =
    mode === "production" ? await vite.preview(config) : await (await vite.createServer(config)).listen();
  const browser = await launchChromium();
  t.after(() => browser.close().finally(() => server.close()));
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  return { page, url: server.resolvedUrls.local[0] };
}

/** Opens the app, and returns the arguments of its first `count` calls of `console.log`. */
async function readLogs({ page, url }, count) {
  await waitForLogs(page, () => page.goto(url), count);
  return page.evaluate(() => window.logs);
}

/** The README's first example up to the line that starts with `line`. */
const readExamplePrefix = (line) => readExample("js").split(`\n${line}`)[0];

test("the README's first commands install the package and write the tracker's weights", async (t) => {
  assert.equal(await runReadmeCommands(t), 3);
  const [actual, expected] = [join(appDirectory, "public/weights"), join(ROOT, "build/weights")].map(
    (directory) => Object.entries(hashFiles(directory)).filter(([name]) => name !== "manifest.json"),
  );
  assert.deepEqual(
    actual,
    expected.filter(([name]) => !name.startsWith("grounding")),
  );
});

for (const mode of ["production", "development"]) {
  test(`the README's first example tracks in the package's worker, in Vite's ${mode} mode`, async (t) => {
    writeAppFile("main.js", readExample("js"));
    const { page, url } = await serveApp(t, mode);
    await assertFirstExampleTracks({ t, page }, () => page.goto(url));
  });

  test(`Engine tracks in the README's own worker, in Vite's ${mode} mode`, async (t) => {
    const workerScript = readExample("js", "In your own worker");
    writeAppFile("tracker.js", workerScript);
    writeAppFile(
      "main.js",
      `${readExamplePrefix("const engine")}
      const worker = ${workerScript.match(/new Worker.*/)[0]};
      worker.onmessage = ({ data }) => console.log(Object.values(data.box));
      for (const [index, x] of ${JSON.stringify(DISC_POSITIONS)}.entries()) {
        drawBallAt(x);
        const frame = context.getImageData(0, 0, canvas.width, canvas.height);
        worker.postMessage({ frame, box: index === 0 && { x: 25, y: 45, w: 30, h: 30 } });
      }`,
    );
    assertFollowsDisc((await readLogs(await serveApp(t, mode), 3)).map(([box]) => box));
  });
}

test("--grounding downloads only the missing files, and writes the same bytes as the Rust build", async (t) => {
  assert.equal(await runReadmeCommands(t, "Finding from words"), 3);
  assert.deepEqual(hashFiles(join(appDirectory, "public/weights")), hashFiles(join(ROOT, "build/weights")));
});

test("the README's example finds its target from words, in a production build", async (t) => {
  writeAppFile("main.js", `${readExamplePrefix("const track")}\n${readExample("js", "Finding from words")}`);
  for (const [box] of (await readLogs(await serveApp(t, "production"), 2)).slice(0, 2))
    assert.ok(computeIou(Object.values(box), [25, 45, 30, 30]) > 0.6, JSON.stringify(box));
});

pageTest(
  "Engine tracks and searches with no bundler, from the installed files alone",
  async (testContext) => {
    await assertEngineExampleTracks(testContext, packageDirectory);
    const codePaths = testContext.site.requestedPaths.filter((file) => /\.(js|wasm)$/.test(file));
    assert.equal(codePaths.length, 3);
    for (const file of codePaths) assert.match(file, /^node_modules\/vlhtrack\//);
    await assertSearchFinds(testContext);
  },
);

test("its types accept the README's examples and reject an invalid call", async () => {
  const invalidCall = '// @ts-expect-error\nengine.init("frame.png", "a box");';
  const examples = { "worker.mts": readExample("js"), "engine.mts": readExample("js", "In your own thread") };
  for (const [name, example] of Object.entries(examples))
    writeAppFile(
      name,
      example.replace("At(x) {", "At(x: number) {").replace('("2d")', '("2d")!') + invalidCall,
    );
  const flags = ["--noEmit", "--strict", "--module", "nodenext"];
  await runCommand(join(ROOT, "node_modules/.bin/tsc"), [...flags, ...Object.keys(examples)]);
});

test("it contains every bundle and the licences of their dependencies", () => {
  const readPackageFile = (file) => readFileSync(join(packageDirectory, file), "utf8");
  for (const bundle of ["cpu", "cpu-relaxed", "cpu-threads", "webgpu"])
    assert.ok(readdirSync(join(packageDirectory, "wasm", bundle)).includes("vlhtrack_bg.wasm"), bundle);
  assert.match(readPackageFile("LICENSE"), /Apache License/);
  for (const name of [
    "facebook/sam2.1-hiera-tiny",
    "google/owlvit-base-patch32",
    "comlink ",
    "idb-keyval ",
    "burn ",
  ])
    assert.ok(readPackageFile("THIRD-PARTY-LICENSES.txt").includes(`\n${name}`), name);
  assert.doesNotMatch(readPackageFile("THIRD-PARTY-LICENSES.txt"), /^mediabunny/m);
});
