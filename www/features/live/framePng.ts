import { encode } from "fast-png";
import type { CameraFrame } from "../../model/source.ts";

const RGBA_CHANNELS = 4;

/** Encodes the camera's own pixels. A mosaic has one channel, so that the readers open it as one. */
export function encodeFramePng({ image: { data, width, height }, mosaic }: CameraFrame): Blob {
  const pixels = mosaic
    ? { data: data.filter((_, index) => index % RGBA_CHANNELS === 1), channels: 1 }
    : { data, channels: RGBA_CHANNELS };
  return new Blob([new Uint8Array(encode({ width, height, ...pixels }))], { type: "image/png" });
}
