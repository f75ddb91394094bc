import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as vlhtrack from "../../pkg/src/index.ts";
import { Search } from "../../pkg/src/search.ts";
import { EXPECTED_EXPORTS } from "../browser/support/readmeExample.js";

const EXPECTED_TYPE_EXPORTS =
  `AmbiguityError BandSelection BandStatistics BandView Bundle BundleName Challenge Cube Curves
  Device DeviceChoice DeviceName TemplateView ErrorDetail Estimate FalseColour Folder FoundObject Frame FrameSearch InspectedEstimate Inspection
  LlmRequest LoadOptions Mask Mode Model Module OnProgress PartName Progress PromptPoint Protocol ReadOptions Rect Scene
  SceneConfig SceneOverrides Search SearchOptions Sensor SentenceEncoder Sequence SequenceInfo SignatureView Stage StartOptions Target Track
  TrackOptions Tracker Warmup Wasm FrameInput FrameMask TrackResult WorkerTrack`.split(/\s+/);

test("the package exports exactly the listed values and types", () => {
  assert.deepEqual(Object.keys(vlhtrack), EXPECTED_EXPORTS);
  const source = readFileSync(new URL("../../pkg/src/index.ts", import.meta.url), "utf8");
  assert.doesNotMatch(source, /\*/);
  const names = source
    .matchAll(/\{([^}]+)\}/g)
    .flatMap(([, specifiers]) => specifiers.match(/\b(?!type\b)\w+/g))
    .toArray();
  assert.deepEqual(names.sort(), [...EXPECTED_EXPORTS, ...EXPECTED_TYPE_EXPORTS].sort());
});

const EMPTY_WASM_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** Starts on WebGPU with a mocked `fetch` that answers `status` for the WebGPU bundle. Returns the final choice. */
function startWithWebgpuStatus(t, status, forced) {
  t.mock.method(globalThis, "fetch", async (url) =>
    url.pathname.includes("/webgpu/") ? new Response("", { status }) : new Response(EMPTY_WASM_MODULE),
  );
  const bundles = new vlhtrack.Bundles(new URL("file:///wasm/"));
  const webgpu = { device: "webgpu", bundle: "webgpu", reason: "", forced, warmUp: true };
  return vlhtrack.startWithFallback(webgpu, async (choice) => {
    await bundles.get(choice.bundle);
    return choice;
  });
}

test("a 404 of the WebGPU bundle falls back to the CPU and gives the reason", async (t) => {
  const { device, reason } = await startWithWebgpuStatus(t, 404, false);
  assert.deepEqual([device, reason], ["cpu", "WebGPU cannot be used: this site has no WebGPU bundle."]);
});

for (const [status, forced] of [
  [404, true],
  [503, false],
]) {
  test(`a ${status} of the WebGPU bundle is a download error if forced is ${forced}`, (t) =>
    assert.rejects(startWithWebgpuStatus(t, status, forced), {
      name: "DownloadError",
      message: `Could not download vlhtrack_bg.wasm: the server answered ${status}.`,
    }));
}

test("a search loads grounding first, queues its calls, and warns of a foreign phrase", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const calls = [];
  const frameSearch = { find: async (text) => calls.push(text), free: () => calls.push("free") };
  const wasm = { isProbablyForeign: (text) => text === "la balle" };
  const search = new Search(wasm, frameSearch, async () => calls.push("load"));
  const results = [search.find("a ball"), search.find("la balle")];
  search.free();
  await Promise.all(results);
  assert.deepEqual(calls, ["load", "a ball", "load", "la balle", "free"]);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /"la balle" is probably not in English/);
});
