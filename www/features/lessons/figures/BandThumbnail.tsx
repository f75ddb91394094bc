import type { VNode } from "preact";
import { ImageCanvas } from "../../../ui/frame/ImageCanvas.tsx";

export function BandThumbnail({
  image,
  band,
  label,
}: {
  image: ImageData;
  band: number;
  label: string;
}): VNode {
  return (
    <span class="lesson-thumbnail" title={label}>
      <ImageCanvas image={image} label={label} />
      <span aria-hidden="true">{band}</span>
    </span>
  );
}
