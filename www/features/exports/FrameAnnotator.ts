import { getTargetColour } from "../../model/target.ts";
import { renderMask } from "../../services/maskImage.ts";
import type { FrameResults } from "./writer.ts";

type Context = OffscreenCanvasRenderingContext2D;

/** A frame's longer side is enlarged by an integer factor to at least the minimum, or reduced to the maximum. */
const MIN_LONGER_SIDE = 720;
const MAX_LONGER_SIDE = 1920;

/** With `tint`, every pixel takes that colour and keeps its alpha. */
function toCanvas(image: ImageData, tint?: string): OffscreenCanvas {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d") as Context;
  context.putImageData(image, 0, 0);
  if (tint) {
    Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: tint });
    context.fillRect(0, 0, image.width, image.height);
  }
  return context.canvas;
}

/** Encoders reject odd and very small sizes, so the canvas is padded. The image is never stretched or cropped. */
function padLength(length: number): number {
  return Math.max(64, 2 * Math.ceil(length / 2));
}

/** Draws a frame with its boxes and masks, above a caption with the frame number and a single target's description. */
export class FrameAnnotator {
  readonly canvas: OffscreenCanvas;
  readonly #scale: number;
  readonly #imageWidth: number;
  readonly #imageHeight: number;
  readonly #captionHeight: number;
  /** Carried over to keyframes, which have no run. */
  #description = "";

  constructor(frameWidth: number, frameHeight: number) {
    const longerSide = Math.max(frameWidth, frameHeight);
    this.#scale =
      longerSide > MAX_LONGER_SIDE ? MAX_LONGER_SIDE / longerSide : Math.ceil(MIN_LONGER_SIDE / longerSide);
    this.#imageWidth = frameWidth * this.#scale;
    this.#imageHeight = frameHeight * this.#scale;
    this.#captionHeight = Math.round((longerSide * this.#scale) / 28);
    this.canvas = new OffscreenCanvas(
      padLength(this.#imageWidth),
      padLength(this.#imageHeight + this.#captionHeight),
    );
  }

  /** The background is black if `image` is undefined. */
  drawFrame(image: ImageData | undefined, { frame, targets }: FrameResults): void {
    const context = this.canvas.getContext("2d", { alpha: false }) as Context;
    const [scale, captionHeight] = [this.#scale, this.#captionHeight];
    context.fillStyle = "#000";
    context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    context.imageSmoothingEnabled = scale < 1;
    if (image) context.drawImage(toCanvas(image), 0, 0, this.#imageWidth, this.#imageHeight);
    context.font = `${Math.round(0.55 * captionHeight)}px sans-serif`;
    context.lineWidth = captionHeight / 10;

    for (const { id, result } of targets) {
      const { box, mask, lost } = result;
      const colour = getTargetColour(id);
      if (mask && !lost) {
        const { x, y, w, h } = mask.region;
        Object.assign(context, { globalAlpha: 0.35, imageSmoothingEnabled: true });
        context.drawImage(toCanvas(renderMask(mask), colour), x * scale, y * scale, w * scale, h * scale);
      }
      Object.assign(context, { globalAlpha: 1, strokeStyle: colour, fillStyle: colour });
      context.setLineDash(lost ? [captionHeight / 8, captionHeight / 6] : []);
      context.strokeRect(box.x * scale, box.y * scale, box.w * scale, box.h * scale);
      context.textBaseline = "bottom";
      if (targets.length > 1) context.fillText(String(id), box.x * scale, box.y * scale - 2);
    }

    this.#description = targets.length === 1 ? (targets[0]?.result.run?.sentence ?? this.#description) : "";
    context.fillStyle = "#000";
    context.fillRect(0, this.#imageHeight, this.canvas.width, this.canvas.height);
    Object.assign(context, { fillStyle: "#fff", textBaseline: "middle" });
    context.fillText(
      `${frame}   ${this.#description}`,
      captionHeight / 3,
      this.#imageHeight + captionHeight / 2,
    );
  }
}
