import { isMaskPixelSet, type PackedMask } from "../model/mask.ts";

/** Returns an image that is opaque on the target and transparent elsewhere. */
export function renderMask(mask: PackedMask): ImageData {
  const { size } = mask;
  const image = new ImageData(size, size);
  for (let index = 0; index < size * size; index++) {
    if (isMaskPixelSet(mask, index)) image.data[4 * index + 3] = 255;
  }
  return image;
}
