// `./run bench`: compares vlhtrack's speed with onnxruntime-web's, in one Chromium. See docs/performance.md.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { launchChromium, SOFTWARE_WEBGPU_ARGS } from "../tests/browser/support/chromium.js";
import { ISOLATION_HEADERS, ROOT, serveSite } from "../tests/browser/support/site.js";
import { measurePageTracking } from "./pageTracking.js";

/** Quantisation alone gives a relative error of a few hundredths; a different computation gives about 1. */
const MAX_RELATIVE_ERROR = 0.15;
const booleanOption = { type: "boolean" };
const { values: options } = parseArgs({
  options: { json: booleanOption, "cpu-only": booleanOption, "real-gpu": booleanOption },
});

/** Serves the site plus bench/, with the cross-origin isolation headers that both engines' threads need. */
async function serveBenchmarkSite() {
  const outdir = join(ROOT, "build/bench");
  const entryPoints = ["engine.js", "compare.js"].map((file) => join(ROOT, "benches", file));
  await build({ entryPoints, outdir, bundle: true, format: "esm", conditions: ["source"] });
  writeFileSync(join(outdir, "index.html"), "<!doctype html>");
  const site = await serveSite(ISOLATION_HEADERS);
  site.mount("bench/ort/", join(ROOT, "node_modules/onnxruntime-web/dist"));
  site.mount("bench/peer/", process.env.VLHTRACK_PEER);
  site.mount("bench/", outdir);
  return site;
}

async function runComparison(browser, site, config) {
  const page = await browser.newPage();
  await page.goto(`${site.releaseUrl}bench/`);
  const result = await page.evaluate(
    async (config) => (await import(`${location}compare.js`)).compareEngines(config),
    config,
  );
  await page.close();
  const [vlhtrack] = result.engines;
  console.log(`\n${result.reason}\n`);
  console.log(
    "| A network frame | Median ms | Over ours | Error in masks | In the template |\n|---|--:|--:|--:|--:|",
  );
  for (const { name, ms, outputError, templateError } of result.engines) {
    const errors = `${outputError.toFixed(3)} | ${templateError.toFixed(3)}`;
    console.log(`| ${name} | ${ms.toFixed(1)} | ${(ms / vlhtrack.ms).toFixed(2)} | ${errors} |`);
  }
  console.log(["", ...result.failures, result.report].join("\n"));
  const errors = result.engines.flatMap(({ isPeer, outputError, templateError }) =>
    isPeer ? [] : [outputError, templateError],
  );
  if (!(Math.max(...errors) < MAX_RELATIVE_ERROR))
    throw new Error(
      `the relative error from the peer's outputs exceeds ${MAX_RELATIVE_ERROR}: the engines compute different functions`,
    );
  const findBestMs = (isPeer, maxThreadCount) =>
    Math.min(
      ...result.engines
        .filter((engine) => engine.isPeer === isPeer && engine.threadCount <= maxThreadCount)
        .map(({ ms }) => ms),
    );
  const [peerMs, threadedPeerMs] = [findBestMs(true, 1), findBestMs(true, Infinity)];
  return { ...result, peerMs, threadedPeerMs, ratio: peerMs / vlhtrack.ms };
}

const site = await serveBenchmarkSite();
const browser = await launchChromium(
  options["real-gpu"] ? ["--enable-unsafe-webgpu", "--enable-gpu"] : SOFTWARE_WEBGPU_ARGS,
);
try {
  console.log(`Chromium ${browser.version()}`);
  const threadCount = availableParallelism();
  const baseEngines = { vlhtrack: {}, "onnxruntime-web, f32": { model: "f32" } };
  const engines = {
    ...baseEngines,
    "onnxruntime-web, int8": { model: "int8" },
    [`vlhtrack, ${threadCount} threads`]: { threadCount },
    [`onnxruntime-web, f32, ${threadCount} threads`]: { model: "f32", threadCount },
    [`onnxruntime-web, int8, ${threadCount} threads`]: { model: "int8", threadCount },
  };
  const cpu = await runComparison(browser, site, {
    device: "cpu",
    engines,
    warmupCount: 4,
    roundCount: 15,
    includesGrounding: true,
  });

  const scenes = await measurePageTracking(browser, site);
  console.log(
    "\n| In the page | ms a frame | Peer's frame over that, one thread | All cores | AUC | Network frames |\n|---|--:|--:|--:|--:|--:|",
  );
  for (const { challenge, mode, ms, auc, networkFraction } of scenes) {
    const ratios = [cpu.peerMs, cpu.threadedPeerMs].map((peerMs) => (peerMs / ms).toFixed(2)).join(" | ");
    const percentage = `${(100 * networkFraction).toFixed(0)} %`;
    console.log(
      `| ${challenge}, ${mode} | ${ms.toFixed(1)} | ${ratios} | ${auc.toFixed(3)} | ${percentage} |`,
    );
  }
  const [first, second, fullMode] = scenes;
  console.log(
    `\nGzipped: ${first.bytes} bytes on a first visit, and ${second.weightBytes} of weights on the second.`,
  );

  const graphCapture = { usesGraphCapture: true, isOptional: true };
  const gpuRounds = options["real-gpu"]
    ? { warmupCount: 10, roundCount: 50, includesGrounding: true }
    : { warmupCount: 1, roundCount: 1 };
  const gpu = options["cpu-only"]
    ? undefined
    : await runComparison(browser, site, {
        device: "webgpu",
        engines: {
          ...baseEngines,
          "onnxruntime-web, f16": { model: "f16", isOptional: true },
          "onnxruntime-web, f32, graph capture": { model: "f32", ...graphCapture },
          "onnxruntime-web, f16, graph capture": { model: "f16", ...graphCapture },
        },
        ...gpuRounds,
      });
  if (gpu)
    console.log(
      `\nTracked frame ${gpu.frame}: ${gpu.dispatches} dispatches, ${gpu.submits} submits, ${gpu.readbacks} readback, ` +
        `${gpu.bindGroups} new bind groups and ${gpu.buffers} new buffers. The model's buffers take ${gpu.weightBytes} bytes.`,
    );

  const summary = {
    full_vs_peer: cpu.ratio,
    fast_vs_peer: cpu.peerMs / ((first.ms + second.ms) / 2),
    threads_vs_peer: cpu.threadedPeerMs / fullMode.ms,
    webgpu_vs_peer: gpu?.ratio ?? null,
    webgpu_adapter: gpu?.reason ?? null,
    dispatches_per_frame: gpu?.dispatches ?? null,
    readbacks_per_frame: gpu?.readbacks ?? null,
    first_track_bytes: first.bytes,
  };
  if (options.json) console.log(JSON.stringify(summary));
} finally {
  await browser.close();
  site.close();
}
