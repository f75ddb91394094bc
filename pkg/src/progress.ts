/** The loading stages, in order. */
export type Stage =
  | "bundle"
  | "device"
  | "weights"
  | "model"
  | "warm-up"
  | "text-weights"
  | "sentence"
  | "grounding-weights"
  | "grounding";

export interface Progress {
  stage: Stage;
  /** Present during a download; `total` is present only if the size is known. */
  bytes?: { loaded: number; total?: number };
}

export type OnProgress = (progress: Progress) => void;
