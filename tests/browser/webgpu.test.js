import assert from "node:assert/strict";
import { SOFTWARE_WEBGPU_ARGS } from "./support/chromium.js";
import { assertTracksLikeCli } from "./support/cli.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence, SKIP_WITHOUT_DATA, writeShiftedToySequence } from "./support/sequences.js";

// The software adapter needs many seconds for each pass of the network.
const pageTest = createPageTest({ args: SOFTWARE_WEBGPU_ARGS, timeoutMs: 20 * 60_000 });

pageTest("tracks two frames on WebGPU as the CLI does on the CPU", async ({ t, workbench, site, visit }) => {
  await visit("?device=webgpu");
  await t.test("a generated sequence", (t) => assertTracksLikeCli(t, workbench, generateSequence(2)));
  await t.test("shifted toy1", { skip: SKIP_WITHOUT_DATA }, (t) =>
    assertTracksLikeCli(t, workbench, writeShiftedToySequence(2)),
  );
  assert.equal(await workbench.getByTestId("status").getAttribute("data-device"), "webgpu");
  assert.deepEqual(site.getRequestedBundles(), ["webgpu"]);
});
