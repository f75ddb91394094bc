/** The values that are posted between the page and its workers. */
import type { AmbiguityError, BandSelection, Estimate, Mode, Progress, Rect } from "vlhtrack";
import type { BandPair } from "../../model/display.ts";
import type { PackedMask } from "../../model/mask.ts";
import type { BandTriple } from "../../model/results.ts";
import type { CameraFrame, FilesSource, SceneSource } from "../../model/source.ts";

/** A `Source` without its picked files, which are posted separately and only once. */
export type OpenRequest = Omit<FilesSource, "picked"> | SceneSource | CameraFrame;

/** Returns true if the files can be read in several ways, which `error.choices` lists. */
export function isAmbiguity(error: unknown): error is AmbiguityError {
  return error instanceof Error && "choices" in error;
}

/** A decoded frame, in a form that can be transferred between workers. */
export interface PackedCube {
  values: Float32Array;
  /** Opaque: the result of `Cube.layout`, for `Cube.rebuild`. */
  layout: unknown;
  decodeMs: number;
}

/** A file from `vlhtrack train`. Posting a `File` clones it, so `id` provides its identity. */
export interface CustomWeights {
  file: File;
  id: number;
}

export interface InitOptions {
  /** The frame that `box` is on. */
  frame: number;
  box: Rect;
  /** Empty for the measured description. */
  text: string;
  mode: Mode;
  /** Undefined for the built-in weights. */
  weights: CustomWeights | undefined;
  /** Bands to use instead of those that the description selects. */
  bands?: BandTriple;
  /** A measured description to use instead of measuring one. */
  measuredDescription?: string;
  /**
   * Whether the grounding model names the object and helps to re-detect it. It has no effect unless that model is
   * loaded or cached.
   */
  usesGrounding?: boolean;
}

/** The tracker's output for the initial frame. */
export interface InitResult {
  /** `InitOptions.text`, or `measuredDescription` if that is empty. */
  description: string;
  measuredDescription: string;
  /** Whether the frame is uniform around the box. */
  isBlank: boolean;
  /** Whether `InitOptions.usesGrounding` took effect. */
  usesGrounding: boolean;
  bands: BandSelection;
  mask: PackedMask;
}

/** The tracker's output for a later frame, with its IoU against the ground truth if there is one. */
export interface FrameEstimate extends Omit<Estimate, "mask"> {
  mask: PackedMask | null;
  iou: number | null;
  /** The bands in use after this frame. They change if the first box splits, or more of the target enters the frame. */
  bands: BandTriple;
}

export interface SpectraRequest {
  frame: number;
  pixel?: { x: number; y: number };
  box?: Rect;
  /** The spectrum to compute `Spectra.angles` against. */
  reference?: ArrayLike<number>;
  /** The bands to compute `Spectra.differences` of. */
  differenceBands?: BandPair;
}

/** One value for each of the spectra that can be compared. It is undefined where it cannot be computed. */
export type SpectrumValues = Partial<Record<"pixel" | "target", number>>;

export interface Spectra {
  pixel?: Float32Array;
  target?: number[];
  surround?: number[];
  /** Spectral angles, in degrees. */
  angles?: SpectrumValues;
  /** Normalised differences. */
  differences?: SpectrumValues;
}

export type Activity = Progress | { stage: "target"; bytes?: undefined };

/** Posted by a worker during a call. It uses the same port as the reply, so it cannot arrive after the reply. */
export interface WorkerEvent {
  activity: Activity;
}
