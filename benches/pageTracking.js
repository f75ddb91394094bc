// Measures tracking in the built page, from PNG files to rendered boxes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { runCli } from "../tests/browser/support/cli.js";
import { createTempDirectory } from "../tests/browser/support/sequences.js";
import { DIST, RELEASE_DIRECTORY } from "../tests/browser/support/site.js";
import { Workbench } from "../tests/browser/support/workbench.js";

const FRAME_COUNT = 100;
const RUNS = [
  ["look-alike", "fast"],
  ["occlusion", "fast"],
  ["look-alike", "full"],
];

function sumGzippedBytes(files) {
  const resolvePath = (file) =>
    [RELEASE_DIRECTORY, DIST].map((directory) => join(directory, file)).find(existsSync);
  const measureFile = (file) =>
    gzipSync(readFileSync(resolvePath(file.split("?")[0] || "index.html"))).length;
  return files.reduce((sum, file) => sum + measureFile(file), 0);
}

/** Returns the mean milliseconds per frame, from the render of frame 2 with its box to the render of the last. */
function measureFrameTime(frameCount) {
  const getRenderedFrame = () => Number(document.querySelector("[data-testid=frame]").dataset.frame);
  return new Promise((resolve) => {
    let start;
    new MutationObserver(() => {
      if (getRenderedFrame() > 1) start ??= { ms: performance.now(), frame: getRenderedFrame() };
      if (getRenderedFrame() === frameCount)
        resolve((performance.now() - start.ms) / (frameCount - start.frame));
    }).observe(document.body, { subtree: true, attributeFilter: ["data-frame"] });
    document.querySelector("[data-testid=track]").click();
  });
}

/** Tracks each scene in a separate page load. They share one browser context, whose caches start empty. */
export async function measurePageTracking(browser, site) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(0);
  const workbench = new Workbench(page);
  const scenes = [];
  for (const [challenge, mode] of RUNS) {
    const [dataDirectory, resultsDirectory] = [createTempDirectory(), createTempDirectory()];
    await runCli("simulate", "--out", dataDirectory, "--challenge", challenge, "--frames", `${FRAME_COUNT}`);
    site.requestedPaths.length = 0;
    await page.goto(`${site.url}?device=cpu&mode=${mode}`);
    await workbench.waitForModel();
    await workbench.openDirectory(dataDirectory);
    const ms = await page.evaluate(measureFrameTime, FRAME_COUNT);
    await workbench.waitForState("done");
    writeFileSync(join(resultsDirectory, `sim-${challenge}-0.txt`), await workbench.exportText());
    const { auc } = JSON.parse(
      (await runCli("eval", "--results", resultsDirectory, "--truth", dataDirectory, "--json")).stdout,
    );
    const networkFrameCount = Number(
      await workbench.getByTestId("tracked").getAttribute("data-network-frames"),
    );
    const shardPaths = site.requestedPaths.filter((file) => /^weights\/(?!manifest)/.test(file));
    const [bytes, weightBytes] = [site.requestedPaths, shardPaths].map(sumGzippedBytes);
    scenes.push({
      challenge,
      mode,
      ms,
      auc,
      networkFraction: networkFrameCount / FRAME_COUNT,
      bytes,
      weightBytes,
    });
  }
  await page.close();
  return scenes;
}
