import assert from "node:assert/strict";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { SOFTWARE_WEBGPU_ARGS } from "./support/chromium.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest({ args: SOFTWARE_WEBGPU_ARGS });

/** Runs `injection.fault` instead of the worker call that matches `injection`. That call never returns. */
const FAULT_INJECTOR = `addEventListener("message", (event) => {
  const { path, argumentList } = event.data;
  if (!globalThis.injection || path?.[0] !== injection.method || argumentList[0].value !== injection.frame) return;
  event.stopImmediatePropagation();
  injection.fault();
})`;
const createInjectionScript = (method, frame, fault) =>
  `globalThis.injection = { method: "${method}", frame: ${frame}, fault: ${fault} }; 0`;

// Simulates a panic in async Rust: a WebAssembly trap as an unhandled rejection.
const panic = () => Promise.reject(new WebAssembly.RuntimeError("unreachable"));
const loseGpu = async () => (await (await navigator.gpu.requestAdapter()).requestDevice()).destroy();

pageTest(
  "tracking resumes from the last completed frame",
  async ({ t, workbench, violations, page, site, visit }) => {
    const removePatches = ["tracker", "viewer"].map((worker) => site.patchWorker(FAULT_INJECTOR, worker));
    await visit();
    await workbench.waitForModel();

    for (const [name, worker, method, fault, expectedNotice] of [
      [
        "the tracker panics",
        "tracker",
        "updateTrackers",
        panic,
        /The tracker stopped unexpectedly .*unreachable/,
      ],
      [
        "the tracker worker is terminated",
        "tracker",
        "updateTrackers",
        () => close(),
        /The tracker stopped unexpectedly \(it was ended/,
      ],
      ["the GPU device is lost", "tracker", "updateTrackers", loseGpu, /the GPU device was lost/],
      [
        "the viewer worker is terminated",
        "viewer",
        "decodeFrame",
        () => close(),
        /The viewer stopped unexpectedly/,
      ],
    ]) {
      await t.test(`when ${name}`, async () => {
        const { directory, groundTruth } = generateSequence(4, { name });
        await workbench.openDirectory(directory);
        await page
          .workers()
          .findLast((candidate) => candidate.url().endsWith(`/${worker}.js`))
          .evaluate(createInjectionScript(method, 4, fault));
        await workbench.runTracking();
        assert.match(await workbench.getText("notice-recovery"), expectedNotice);
        assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
        const [{ runs, frames }] = (await workbench.exportProject()).targets;
        assert.deepEqual(
          [runs.length, frames.map(({ kind }) => kind)],
          [1, ["start", "tracked", "tracked", "tracked"]],
        );
      });
    }

    await t.test(
      "but a frame that crashes every tracker worker is reported, and can be skipped",
      async () => {
        removePatches[0]();
        site.patchWorker(`${FAULT_INJECTOR}; ${createInjectionScript("updateTrackers", 3, panic)}`);
        await visit();
        const { directory, groundTruth } = generateSequence(4, { name: "deadly" });
        await workbench.openDirectory(directory);
        await workbench.runTracking("error");
        assert.match(await workbench.getText("status"), /The tracker stopped unexpectedly/);
        await workbench.getByTestId("skip").click();
        await workbench.waitForState("done");
        assertMatchesGroundTruth(
          (await workbench.exportBoxes()).toSpliced(2, 1),
          groundTruth.toSpliced(2, 1),
        );
      },
    );
    assert.deepEqual(new Set(violations.splice(0)), new Set(["unreachable"]));
  },
);

/** Simulates a GPU that initialises, reports `frameMs` when timed, and crashes on every frame. It runs on the CPU. */
const createFailingGpuScript = (frameMs) => `addEventListener("message", (event) => {
  const { path, argumentList: [{ value } = {}] = [] } = event.data;
  if (path?.[0] === "loadModel" && value.device === "webgpu") globalThis.onGpu = Object.assign(value, { device: "cpu", warmUp: false });
  if (!["updateTrackers", "measureFrame"].includes(path?.[0]) || !globalThis.onGpu) return;
  event.stopImmediatePropagation();
  if (path[0] === "measureFrame") postMessage({ id: event.data.id, type: "RAW", value: ${frameMs} });
  else close();
})`;

function mockAdapter() {
  navigator.gpu.requestAdapter = async () => ({ features: new Set(["timestamp-query"]), info: {} });
}

pageTest(
  "a GPU that is slower than the CPU is timed once, and not used",
  async ({ workbench, page, site, visit }) => {
    await page.addInitScript(mockAdapter);
    for (const frameMs of [60_000, 1]) {
      const removePatch = site.patchWorker(createFailingGpuScript(frameMs));
      await visit("");
      await workbench.waitForModel();
      assert.equal(await workbench.getByTestId("status").getAttribute("data-device"), "cpu");
      assert.match(await workbench.getText("device"), /60000 ms on the GPU and \d+ ms on the CPU/);
      removePatch();
    }
  },
);

pageTest("repeated GPU crashes cause a fallback to the CPU", async ({ t, workbench, page, site, visit }) => {
  await page.addInitScript(mockAdapter);
  const removePatch = site.patchWorker(createFailingGpuScript(1));
  const { directory, groundTruth } = generateSequence(2);
  const readDevice = () => workbench.getByTestId("status").getAttribute("data-device");
  const waitForQueue = () => page.locator("[data-testid=benchmarks][data-state=ready]").waitFor();
  const trackQueue = async () => {
    await workbench.getByTestId("benchmark-track").click();
    await waitForQueue();
  };

  await t.test("in the workbench", async () => {
    await visit("");
    await workbench.waitForModel();
    assert.equal(await readDevice(), "webgpu");
    assertMatchesGroundTruth(await workbench.trackDirectory(directory), groundTruth);
    assert.equal(await readDevice(), "cpu");
    assert.match(await workbench.getText("device"), /The GPU kept failing/);
  });

  await t.test("and in a benchmark's queue", async () => {
    await visit("");
    await workbench.waitForModel();
    await workbench.getByTestId("place-benchmarks").click();
    await workbench.getByTestId("benchmark-folder").setInputFiles(directory);
    await waitForQueue();
    await trackQueue();
    assert.match(await workbench.getText("own-run"), /1 of 1 tracked/);
  });

  await t.test("and the workbench still works if the queue's worker fails to load", async () => {
    removePatch();
    site.intercept(/^tracker\.js$/, (response) => response.writeHead(404).end());
    await workbench.getByTestId("mode-fast").check();
    await trackQueue();
    assert.match(await workbench.getText("benchmark-failure"), /did not load/);
    await workbench.getByTestId("place-workbench").click();
    await workbench.waitForState("empty");
  });
});
