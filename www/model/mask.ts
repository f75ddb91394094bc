import type { Mask, Rect } from "vlhtrack";

/** A mask at one bit per pixel, because the page holds one for every tracked frame. The layout is stored. */
export interface PackedMask {
  region: Rect;
  size: number;
  /** `size × size` pixels, row-major, least significant bit first. */
  bits: Uint8Array;
}

export function packMask({ region, size, pixels }: Mask): PackedMask {
  const bits = new Uint8Array(Math.ceil(pixels.length / 8));
  pixels.forEach((pixel, index) => {
    if (pixel) bits[index >> 3] = (bits[index >> 3] ?? 0) | (1 << (index & 7));
  });
  return { region, size, bits };
}

/** Returns true if the pixel at the row-major `index` is on the target. */
export function isMaskPixelSet({ bits }: PackedMask, index: number): boolean {
  return ((bits[index >> 3] ?? 0) & (1 << (index & 7))) !== 0;
}
