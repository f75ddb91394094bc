import type { ReadOptions, Rect, SceneConfig, Sensor, SequenceInfo } from "vlhtrack";

/** Files that the user picked or dropped. `paths[i]` is the relative path of `files[i]`. */
export interface PickedFiles {
  files: File[];
  paths: string[];
}

/** The sequence at `index` among the picked files, and its read options. */
export interface FilesSource {
  kind: "files";
  picked: PickedFiles;
  index: number;
  options: ReadOptions;
}

/** A simulated scene, rendered on demand. */
export interface SceneSource {
  kind: "scene";
  name: string;
  config: SceneConfig;
}

/** The origin of a sequence's frames. Sources are compared by identity: a worker reopens when given another object. */
export type Source = FilesSource | SceneSource;

/** The layout of a grey camera's filters: cells of `period` × `period` pixels, with the bands of `sensor` if it is set. */
export interface Mosaic {
  period: number;
  sensor?: Sensor;
}

/** One frame of a camera. A worker opens it as a sequence of one frame. */
export interface CameraFrame {
  kind: "camera";
  image: ImageData;
  /** Undefined for a colour camera. */
  mosaic: Mosaic | undefined;
}

export interface SequenceMetadata {
  info: SequenceInfo;
  /** One row per frame, from frame 1. It has a single row if only the initial box is known, or none. */
  groundTruth: (Rect | null)[];
  /** Frames per second, if the file declares it. */
  frameRate?: number;
}
