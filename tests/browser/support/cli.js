import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { assertBoxesClose, assertMatchesGroundTruth, parseBoxes } from "./boxes.js";
import { createTempDirectory } from "./sequences.js";

export function runCli(...args) {
  if (!process.env.VLHTRACK_CLI)
    throw new Error("set VLHTRACK_CLI to the built vlhtrack, as ./run test does");
  return promisify(execFile)(process.env.VLHTRACK_CLI, args);
}

async function trackWithCli(directory, args) {
  const outputPath = join(createTempDirectory(), "boxes.txt");
  await runCli("track", directory, "--device", "cpu", "--out", outputPath, ...args);
  return parseBoxes(await readFile(outputPath, "utf8"));
}

/** Tracks a sequence in the page, and compares its boxes with the ground truth and with the CLI's. */
export async function assertTracksLikeCli(t, workbench, { directory, groundTruth }, cliArgs = []) {
  const boxes = await workbench.trackDirectory(directory);
  const meanIou = assertMatchesGroundTruth(boxes, groundTruth);
  const maxDifference = assertBoxesClose(boxes, await trackWithCli(directory, cliArgs), 1.5);
  t.diagnostic(`mean IoU ${meanIou.toFixed(3)}, at most ${maxDifference.toFixed(2)} px from the CLI`);
}
