import type { Cube, Rect, SequenceInfo, Wasm } from "vlhtrack";
import type { ProjectRecord } from "../../model/project.ts";
import type { FrameResult } from "../../model/results.ts";

/** The formats that `crates/export` writes without reading a frame. */
export type ProjectFormat = "csv" | "mot" | "coco" | "yolo" | "cvat" | "masks";

export type ExportFormat = ProjectFormat | "submission" | "spectra" | "video";

/** The results of the targets that have a box on `frame`. */
export interface FrameResults {
  frame: number;
  targets: { id: number; result: FrameResult }[];
}

/** All that a writer receives before the first frame's results. */
export interface ExportMetadata {
  info: SequenceInfo;
  /** The sequence and its targets, without their results. */
  emptyProject: ProjectRecord;
  /** The name of each frame's file. It is empty unless the format names frames. */
  frameNames: string[];
  groundTruth: (Rect | null)[];
}

/** A writer's access to the sequence being exported. */
export interface WriterContext extends ExportMetadata {
  wasm: Wasm;
  /** Frames per second, if the file declares it. */
  frameRate: number | undefined;
  withFrame<T>(frame: number, task: (cube: Cube) => T): Promise<T>;
  renderFrame(frame: number): Promise<ImageData>;
}

/** Receives frames in ascending order. */
export interface ExportWriter {
  addFrame(results: FrameResults): void | Promise<void>;
  finish(): ExportedFile | Promise<ExportedFile>;
}

export interface ExportedFile {
  /** Appended to the sequence's name to form the file name. It includes the extension. */
  suffix: string;
  contents: Blob;
}
