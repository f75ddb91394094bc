import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./site.js";

const MEDIABUNNY_PATH = join(ROOT, "node_modules/mediabunny/dist/bundles/mediabunny.min.mjs");

/** Runs `callback(argument)` in a blank page of the site's origin, where `./mediabunny.js` can be imported. */
async function evaluateWithMediabunny({ page, site }, callback, argument) {
  const removeInterceptor = site.intercept(/^tools\//, (response) => {
    const isScript = response.req.url.endsWith(".js");
    response.writeHead(200, { "content-type": isScript ? "text/javascript" : "text/html" });
    response.end(isScript ? readFileSync(MEDIABUNNY_PATH) : '<link rel="icon" href="none">');
  });
  const toolsPage = await page.context().newPage();
  await toolsPage.goto(`${site.url}tools/`);
  return toolsPage.evaluate(callback, argument).finally(() => toolsPage.close().finally(removeInterceptor));
}

export const VIDEO = { width: 160, height: 96, discSize: 28 };

/** Returns the red disc's box on `frame`, before rotation. */
export const getDiscBox = (frame) => [
  8 + ((frame - 1) % 10) * 12,
  12 + 8 * Math.floor((frame - 1) / 10),
  VIDEO.discSize,
  VIDEO.discSize,
];

/** Writes a VP9 video of a red disc that moves over green stripes, with a key frame every 12 frames. */
export async function writeVideo(testContext, path, { frameCount, rotation = 0 }) {
  const boxes = Array.from({ length: frameCount }, (_, index) => getDiscBox(index + 1));
  const encode = async ({ width, height, boxes, rotation, extension }) => {
    const mediabunny = await import("./mediabunny.js");
    const Format = {
      mp4: mediabunny.Mp4OutputFormat,
      mov: mediabunny.MovOutputFormat,
      webm: mediabunny.WebMOutputFormat,
    }[extension];
    const output = new mediabunny.Output({ format: new Format(), target: new mediabunny.BufferTarget() });
    const context = new OffscreenCanvas(width, height).getContext("2d");
    const source = new mediabunny.CanvasSource(context.canvas, {
      codec: "vp9",
      bitrate: 1e6,
      keyFrameInterval: 0.4,
    });
    output.addVideoTrack(source, { rotation });
    await output.start();
    for (const [index, [x, y, side]] of boxes.entries()) {
      for (let stripe = 0; stripe < width; stripe += 8) {
        context.fillStyle = stripe % 16 ? "#274" : "#385";
        context.fillRect(stripe, 0, 8, height);
      }
      context.fillStyle = "#e22";
      context.beginPath();
      context.arc(x + side / 2, y + side / 2, side / 2, 0, 7);
      context.fill();
      await source.add(index / 30, 1 / 30);
    }
    await output.finalize();
    return [...new Uint8Array(output.target.buffer)];
  };
  const bytes = await evaluateWithMediabunny(testContext, encode, {
    ...VIDEO,
    boxes,
    rotation,
    extension: path.split(".").at(-1),
  });
  writeFileSync(path, Buffer.from(bytes));
  return boxes;
}

/** Decodes a video. Returns its size and, for each frame, the bounding box of the pixels close to `colour`. */
export function findBoxesInVideo(testContext, bytes, colour) {
  const decode = async ({ base64, colour }) => {
    const mediabunny = await import("./mediabunny.js");
    const source = new mediabunny.BufferSource(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
    const track = await new mediabunny.Input({
      source,
      formats: mediabunny.ALL_FORMATS,
    }).getPrimaryVideoTrack();
    const boxes = [];
    for await (const { canvas } of new mediabunny.CanvasSink(track).canvases()) {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const [xs, ys] = [[], []];
      for (let index = 0; index < data.length / 4; index++) {
        if (colour.some((level, channel) => Math.abs(data[4 * index + channel] - level) > 30)) continue;
        xs.push(index % width);
        ys.push(Math.floor(index / width));
      }
      const [x, y] = [Math.min(...xs), Math.min(...ys)];
      boxes.push([x, y, Math.max(...xs) + 1 - x, Math.max(...ys) + 1 - y]);
    }
    return { size: [await track.getDisplayWidth(), await track.getDisplayHeight()], boxes };
  };
  return evaluateWithMediabunny(testContext, decode, { base64: bytes.toString("base64"), colour });
}
