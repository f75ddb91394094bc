import { type Cube, lend, type Sequence, type Wasm } from "vlhtrack";
import { createSequenceInfo } from "../../model/sequenceInfo.ts";
import type { SceneSource, SequenceMetadata } from "../../model/source.ts";

/** An open sequence of any origin: files, a video or a simulated scene. Frame numbers are 1-based. */
export interface FrameSource {
  metadata: SequenceMetadata;
  /** The caller frees the cube. */
  readCube(frame: number): Cube | Promise<Cube>;
  /** Reads the frame as the sensor's raw mosaic. The caller frees the cube. */
  readMosaic?(frame: number): Cube | Promise<Cube>;
  /** Returns the frame's name for error messages: its file's path, if it has its own file. */
  getFrameName(frame: number): string;
  /** Returns the name of each frame's file, for label files. It is empty for a frame with no file of its own. */
  listFrameNames?(): string[];
  /** Returns the paths of the frames' files. The path of a ZIP entry starts with the archive's path. */
  listFiles(): string[];
  free(): void;
}

/** Takes ownership of `sequence`. */
export function wrapSequence(sequence: Sequence): FrameSource {
  return {
    metadata: { info: sequence.info(), groundTruth: sequence.truth() },
    readCube: (frame) => sequence.frame(frame),
    readMosaic: (frame) => sequence.raw(frame),
    getFrameName: (frame) => sequence.frameName(frame),
    listFrameNames: () => sequence.listFrameNames(),
    listFiles: () => sequence.files(),
    free: () => sequence.free(),
  };
}

export async function openScene(wasm: Wasm, { name, config }: SceneSource): Promise<FrameSource> {
  const scene = new wasm.Scene(config);
  const { camera, frames, size } = config;
  const [width, height] = size;
  const { bands, wavelengths } = await lend(scene.frame(1), ({ bands, wavelengths }) => ({
    bands,
    wavelengths,
  }));
  const sensor = typeof camera === "string" ? camera : null;
  const mosaicPeriod = Math.ceil(Math.sqrt(bands));
  const info = createSequenceInfo({
    name,
    format: "simulated",
    frames,
    width,
    height,
    bands,
    sensor,
    mosaic: sensor ? mosaicPeriod : null,
    wavelengths_nm: wavelengths ? [...wavelengths] : null,
  });
  return {
    metadata: { info, groundTruth: scene.truth() },
    readCube: (frame) => scene.frame(frame),
    readMosaic: (frame) => lend(scene.frame(frame), (cube) => cube.mosaic(mosaicPeriod)),
    getFrameName: (frame) => `${name}, frame ${frame}`,
    listFiles: () => [],
    free: () => scene.free(),
  };
}
