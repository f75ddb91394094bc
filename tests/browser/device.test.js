import assert from "node:assert/strict";
import { assertBoxesClose, assertMatchesGroundTruth } from "./support/boxes.js";
import { SOFTWARE_WEBGPU_ARGS } from "./support/chromium.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest({ args: SOFTWARE_WEBGPU_ARGS });

function removeWebgpu() {
  delete Navigator.prototype.gpu;
}

function mockHardwareAdapter(features) {
  const adapter = { features: new Set(features), info: { vendor: "acme", architecture: "one" } };
  navigator.gpu.requestAdapter = async () => adapter;
}

async function assertOnCpu(workbench, reason) {
  assert.equal(await workbench.getByTestId("status").getAttribute("data-device"), "cpu");
  assert.match(await workbench.getText("device"), reason);
}

for (const [condition, reason, ...script] of [
  ["no WebGPU", /this browser does not have it/, removeWebgpu],
  ["no timestamp-query", /lacks timestamp-query/, mockHardwareAdapter, []],
  ["a software adapter", /software one/, ""],
]) {
  pageTest(
    `with ${condition}, uses the CPU and reports the reason`,
    async ({ workbench, page, site, visit }) => {
      if (script[0]) await page.addInitScript(...script);
      const weightsRequested = new Promise((resolve) => site.intercept(/manifest/, resolve));
      await visit("");
      await weightsRequested;
      await assertOnCpu(workbench, reason);
      assert.deepEqual(site.getRequestedBundles(), ["cpu-relaxed"]);
    },
  );
}

pageTest(
  "when WebGPU fails to start, restarts on the CPU and tracks",
  async ({ workbench, page, site, visit }) => {
    await page.addInitScript(mockHardwareAdapter, ["timestamp-query"]);
    site.patchWorker("navigator.gpu.requestAdapter = async () => null");
    await visit("");
    await workbench.waitForModel();
    await assertOnCpu(workbench, /WebGPU cannot be used: \S+/);
    assert.deepEqual(site.getRequestedBundles(), ["webgpu", "cpu-relaxed"]);
    const { directory, groundTruth } = generateSequence(2);
    assertMatchesGroundTruth(await workbench.trackDirectory(directory), groundTruth);
  },
);

pageTest(
  "if the site has no WebGPU bundle, uses the CPU and tracks",
  async ({ workbench, page, site, visit }) => {
    await page.addInitScript(mockHardwareAdapter, ["timestamp-query"]);
    site.intercept(/^wasm\/webgpu\//, (response) => response.writeHead(404).end());
    const { directory, groundTruth } = generateSequence(2);
    await visit("");
    assertMatchesGroundTruth(await workbench.trackDirectory(directory), groundTruth);
    await assertOnCpu(workbench, /this site has no WebGPU bundle/);
  },
);

pageTest(
  "an unavailable forced device is an error, and frames are still displayed",
  async ({ workbench, page, visit }) => {
    await page.addInitScript(removeWebgpu);
    await visit("?device=webgpu");
    await workbench.openDirectory(generateSequence(2).directory, "error");
    await workbench.seekToFrame(2);
    await workbench.runTracking("error");
    assert.match(await workbench.getText("status"), /WebGPU cannot be used: this browser does not have it/);
    assert.notEqual(await workbench.getByTestId("status").getAttribute("data-device"), "cpu");
  },
);

pageTest(
  "the plain SIMD bundle matches the boxes of the relaxed SIMD bundle",
  async ({ t, workbench, page, site, visit }) => {
    const { directory } = generateSequence(3);
    await visit();
    const relaxedBoxes = await workbench.trackDirectory(directory);
    await page.addInitScript(() => {
      const validate = WebAssembly.validate;
      const relaxedSwizzle = String([0xfd, 0x80, 0x02]);
      WebAssembly.validate = (bytes) => !String(bytes).includes(relaxedSwizzle) && validate(bytes);
    });
    await visit();
    // Only the relaxed bundle fuses multiplications with additions, which can change a quantised level.
    const difference = assertBoxesClose(await workbench.trackDirectory(directory), relaxedBoxes, 0.5);
    assert.deepEqual(site.getRequestedBundles(), ["cpu-relaxed", "cpu"]);
    t.diagnostic(`at most ${difference.toFixed(2)} px apart`);
  },
);

pageTest(
  "benchmarks this device, and copies the result",
  { permissions: ["clipboard-read", "clipboard-write"] },
  async ({ workbench, page, visit }) => {
    await visit();
    await workbench.getByTestId("device-menu").click();
    await workbench.getByTestId("benchmark").click();
    const report = await workbench.getText("benchmark-report");
    assert.match(report, /^A network frame takes [\d.]+ ms.*on 1 CPU thread.*\n\n.*Bundle: cpu-relaxed/);
    await page.getByRole("button", { name: "Copy the result" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), report);
  },
);
