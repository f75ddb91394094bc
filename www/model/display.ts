import type { Rect } from "vlhtrack";

/** The bands A and B of the normalised difference (A − B) / (A + B). */
export type BandPair = [a: number, b: number];

/** How a cube is rendered as an image. `clip` is the percentile at which the contrast stretch saturates. */
export type DisplayOptions =
  | { kind: "colour"; clip: number }
  | { kind: "bands"; bands: number[]; clip: number }
  | { kind: "difference"; bands: BandPair }
  | { kind: "mosaic"; clip: number }
  | { kind: "signature"; frame: number; box: Rect };

export const FALSE_COLOUR = { kind: "colour", clip: 0.5 } satisfies DisplayOptions;
