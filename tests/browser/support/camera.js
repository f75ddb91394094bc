import { writeFileSync } from "node:fs";
import { HEIGHT, MOSAIC_PERIOD, renderMosaic, WIDTH } from "./scene.js";

export const CAMERA_RATE = 30;

/** The disc goes once round an ellipse in this many frames, so the looped video has no jump. */
const LOOP_FRAME_COUNT = 120;
/** Scales the scene's counts to 8 bits. */
const GAIN = 0.6;
const RGB_BANDS = [13, 8, 3];

export const listFakeCameraArgs = (y4mPath) => [
  "--use-fake-device-for-media-stream",
  "--use-fake-ui-for-media-stream",
  `--use-file-for-fake-video-capture=${y4mPath}`,
];

/** Returns the Y, U and V planes of an image in limited-range BT.601 4:2:0. `getRgb` returns values up to 255. */
function encodeI420(width, height, getRgb) {
  const encodePlane = (step, offset, [kr, kg, kb]) => {
    const plane = new Uint8ClampedArray((width * height) / step ** 2);
    for (let y = 0, index = 0; y < height; y += step)
      for (let x = 0; x < width; x += step) {
        const [r, g, b] = getRgb(x, y);
        plane[index++] = offset + kr * r + kg * g + kb * b;
      }
    return new Uint8Array(plane.buffer);
  };
  return [
    encodePlane(1, 16, [0.257, 0.504, 0.098]),
    encodePlane(2, 128, [-0.148, -0.291, 0.439]),
    encodePlane(2, 128, [0.439, -0.368, -0.071]),
  ];
}

/**
 * Writes a Y4M video of the moving disc for Chromium's fake camera: in colour, or as grey VIS mosaics.
 * The disc is hidden on each frame index for which `isHidden` returns true.
 */
export function writeCameraVideo(path, { isMosaic = false, isHidden = () => false } = {}) {
  const scale = isMosaic ? MOSAIC_PERIOD : 1;
  const [width, height] = [WIDTH * scale, HEIGHT * scale];
  // Each position is held for two frames, which halves the time to render them.
  const frames = Array.from({ length: LOOP_FRAME_COUNT / 2 }, (_, step) => {
    const angle = (4 * Math.PI * step) / LOOP_FRAME_COUNT;
    const centre = [96 + 44 * Math.sin(angle), 64 + 20 * Math.cos(angle)];
    const mosaic = renderMosaic(centre, Number(isHidden(2 * step)));
    const readSample = (x, y) => GAIN * mosaic.data[y * mosaic.width + x];
    const getGrey = (x, y) => [readSample(x, y), readSample(x, y), readSample(x, y)];
    const getColour = (x, y) =>
      RGB_BANDS.map((band) =>
        readSample(
          x * MOSAIC_PERIOD + (band % MOSAIC_PERIOD),
          y * MOSAIC_PERIOD + Math.floor(band / MOSAIC_PERIOD),
        ),
      );
    const frame = Buffer.concat([
      Buffer.from("FRAME\n"),
      ...encodeI420(width, height, isMosaic ? getGrey : getColour),
    ]);
    return [frame, frame];
  });
  const header = `YUV4MPEG2 W${width} H${height} F${CAMERA_RATE}:1 Ip A1:1 C420jpeg\n`;
  writeFileSync(path, Buffer.concat([Buffer.from(header), ...frames.flat()]));
}

/** Makes the page keep each track that `getUserMedia` returns in `globalThis.cameraTracks`. */
export function recordCameraTracks(page) {
  return page.addInitScript(() => {
    globalThis.cameraTracks = [];
    const { getUserMedia } = MediaDevices.prototype;
    MediaDevices.prototype.getUserMedia = async function (constraints) {
      const stream = await getUserMedia.call(this, constraints);
      globalThis.cameraTracks.push(...stream.getTracks());
      return stream;
    };
  });
}

export const listTrackStates = (page) =>
  page.evaluate(() => globalThis.cameraTracks.map(({ readyState }) => readyState));

/** Returns the box of the visible frame's red pixels, which are the disc, and the box that is drawn on that frame. */
export function readVisibleBoxes(page) {
  return page.getByTestId("frame").evaluate((frame) => {
    const canvas = frame.querySelector("canvas");
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [columns, rows] = [[], []];
    for (let index = 0; index < width * height; index++)
      if (data[4 * index] > data[4 * index + 2] + 60) {
        columns.push(index % width);
        rows.push(Math.floor(index / width));
      }
    const [left, top] = [Math.min(...columns), Math.min(...rows)];
    const style = frame.querySelector("[data-testid=box-overlay]")?.style;
    return {
      disc: [left, top, Math.max(...columns) + 1 - left, Math.max(...rows) + 1 - top],
      drawn:
        style &&
        [style.left, style.top, style.width, style.height].map(
          (percentage, index) => (Number.parseFloat(percentage) / 100) * (index % 2 ? height : width),
        ),
    };
  });
}

export const waitForStatus = (page, state) =>
  page.locator(`[data-testid=status][data-state=${state}]`).waitFor();

export async function startCamera(page) {
  await page.getByTestId("camera-start").click();
  await waitForStatus(page, "ready");
}
