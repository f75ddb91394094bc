import { type ImageSource, readImageData, snapshotImage } from "./imageSource.ts";
import type { Cube, Wasm } from "./wasm.ts";

/** One hyperspectral frame. */
export interface Frame {
  /** Height × width × bands, bands varying fastest. Counts, radiance or reflectance: any scale that is linear in light. */
  values: ArrayLike<number>;
  width: number;
  height: number;
  bands: number;
  /** Each band's centre in nanometres, if known. */
  wavelengths?: ArrayLike<number>;
}

/** A hyperspectral frame, or a colour image, whose alpha channel is ignored. */
export type FrameInput = Frame | ImageData | ImageSource;

type RgbaPixels = Pick<ImageData, "data" | "width" | "height">;

/** A copy of a frame that can be posted to a worker. */
export type FrameSnapshot = Frame | RgbaPixels | ImageBitmap | VideoFrame;

// These test for properties, because `instanceof` fails for an object from another window.

function isSpectral(frame: FrameInput | FrameSnapshot): frame is Frame {
  return typeof (frame as Frame | undefined)?.values?.length === "number";
}

function hasRgbaPixels(frame: FrameInput | FrameSnapshot): frame is RgbaPixels {
  return ArrayBuffer.isView((frame as RgbaPixels | undefined)?.data);
}

function getRgbaBytes({ data }: RgbaPixels): Uint8Array {
  if (data.BYTES_PER_ELEMENT !== 1)
    throw new TypeError('an ImageData must have the pixelFormat "rgba-unorm8"');
  return new Uint8Array(data.buffer, data.byteOffset, data.length);
}

/** Copies `frame` into the bundle's memory. */
export function createCube(wasm: Wasm, frame: FrameInput): Cube {
  if (isSpectral(frame)) {
    const { values, width, height, bands, wavelengths } = frame;
    // The bindings copy with `Float32Array.set`, which converts any array-like with no intermediate array.
    return new wasm.Cube(values as number[], width, height, bands, wavelengths as number[] | undefined);
  }
  const pixels = hasRgbaPixels(frame) ? frame : readImageData(frame);
  return wasm.Cube.photo(getRgbaBytes(pixels), pixels.width, pixels.height);
}

/** Copies `frame` before it returns, and resolves to the copy and the object in it to transfer. */
export async function snapshotFrame(frame: FrameInput): Promise<[FrameSnapshot, Transferable]> {
  if (isSpectral(frame)) {
    const { width, height, bands } = frame;
    // Posting a view would clone the whole of its buffer, which may hold many frames.
    const values = ArrayBuffer.isView(frame.values)
      ? (frame.values as Float32Array).slice()
      : new Float32Array(frame.values);
    const wavelengths = frame.wavelengths && new Float32Array(frame.wavelengths);
    return [{ values, width, height, bands, wavelengths }, values.buffer];
  }
  if (hasRgbaPixels(frame)) {
    const data = frame.data.slice();
    return [{ data, width: frame.width, height: frame.height }, data.buffer];
  }
  const image = await snapshotImage(frame);
  return [image, image];
}
