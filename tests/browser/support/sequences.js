import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import { parseBoxes } from "./boxes.js";
import { MOSAIC_PERIOD, renderMovingDisc } from "./scene.js";

const tempRoot = mkdtempSync(join(tmpdir(), "vlhtrack-"));
process.on("exit", () => rmSync(tempRoot, { recursive: true, force: true }));

let directoryCount = 0;

/**
 * Creates an empty directory that is deleted on exit. Its name is sequential because the page sees it:
 * a random name can contain "dark" or "ref", which mark calibration files.
 */
export function createTempDirectory() {
  const directory = join(tempRoot, `case-${++directoryCount}-files`);
  mkdirSync(directory);
  return directory;
}

/** Writes `files`, a map of names to contents, and returns `directory`. */
export function writeFiles(directory, files) {
  mkdirSync(directory, { recursive: true });
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(directory, name), contents);
  return directory;
}

export function writeMosaic(path, { width, height, data }) {
  writeFileSync(path, encode({ width, height, data, depth: 16, channels: 1 }));
}

const formatFrameName = (frame) => `${String(frame).padStart(4, "0")}.png`;

function writeSequence(directory, subdirectory, mosaics, groundTruth) {
  const frameDirectory = join(directory, subdirectory);
  const getFramePath = (frame) => join(frameDirectory, formatFrameName(frame));
  const boxPath = join(frameDirectory, "groundtruth_rect.txt");
  mkdirSync(frameDirectory, { recursive: true });
  for (const [index, mosaic] of mosaics.entries()) writeMosaic(getFramePath(index + 1), mosaic);
  writeFileSync(boxPath, groundTruth.map((box) => `${box.join("\t")}\t\n`).join(""));
  return { directory, groundTruth, getFramePath, boxPath };
}

/** Writes a generated sequence to HSI-VIS/NAME/. `directory` is HSI-VIS, so that the page sees the sensor name. */
export function generateSequence(
  frameCount,
  { name = "disc", directory = join(createTempDirectory(), "HSI-VIS"), ...sceneOptions } = {},
) {
  const { mosaics, groundTruth } = renderMovingDisc(frameCount, sceneOptions);
  return writeSequence(directory, name, mosaics, groundTruth);
}

/** The `skip` option of tests that need real frames. */
export const SKIP_WITHOUT_DATA = !process.env.VLHTRACK_DATA && "VLHTRACK_DATA is not set";

/** Writes HOT's toy1 with each frame rolled 10 cube pixels further to the right than the previous one. */
export function writeShiftedToySequence(frameCount) {
  const sourceDirectory = join(process.env.VLHTRACK_DATA, "hot/frames/toy1/HSI");
  const getShift = (frameIndex) => 10 * frameIndex;
  const groundTruth = parseBoxes(readFileSync(join(sourceDirectory, "groundtruth_rect.txt"), "utf8"))
    .slice(0, frameCount)
    .map(([x, ...rest], frameIndex) => [x + getShift(frameIndex), ...rest]);
  const mosaics = groundTruth.map((_, frameIndex) => {
    const { width, height, data } = decode(
      readFileSync(join(sourceDirectory, formatFrameName(frameIndex + 1))),
    );
    const getSourceIndex = (index) =>
      index - (index % width) + ((index + width - MOSAIC_PERIOD * getShift(frameIndex)) % width);
    return { width, height, data: data.map((_, index) => data[getSourceIndex(index)]) };
  });
  return writeSequence(join(createTempDirectory(), "toy1"), "HSI", mosaics, groundTruth);
}
