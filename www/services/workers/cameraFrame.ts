import { type Cube, lend, type Wasm } from "vlhtrack";
import { createSequenceInfo } from "../../model/sequenceInfo.ts";
import type { CameraFrame } from "../../model/source.ts";
import type { FrameSource } from "./frameSource.ts";

/** The caller frees the cube. */
export function createCameraCube(wasm: Wasm, { image, mosaic }: CameraFrame): Cube {
  const { data, width, height } = image;
  const rgba = new Uint8Array(data.buffer);
  return mosaic
    ? wasm.Cube.fromMosaic(rgba, width, height, mosaic.period, mosaic.sensor)
    : wasm.Cube.photo(rgba, width, height);
}

/** Opens `frame` as a sequence of one frame, on which a target can be found and marked. */
export async function openCameraFrame(wasm: Wasm, frame: CameraFrame): Promise<FrameSource> {
  const readCube = (): Cube => createCameraCube(wasm, frame);
  const info = await lend(readCube(), ({ width, height, bands, wavelengths }) =>
    createSequenceInfo({
      name: "camera",
      format: "camera",
      frames: 1,
      width,
      height,
      bands,
      sensor: frame.mosaic?.sensor ?? null,
      mosaic: frame.mosaic?.period ?? null,
      wavelengths_nm: wavelengths ? [...wavelengths] : null,
    }),
  );
  return {
    metadata: { info, groundTruth: [] },
    readCube,
    getFrameName: () => info.name,
    listFiles: () => [],
    free: () => undefined,
  };
}
