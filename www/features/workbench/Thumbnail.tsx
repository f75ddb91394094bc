import type { VNode } from "preact";
import type { Rect } from "vlhtrack";
import { styleFromCube } from "../../ui/frame/geometry.ts";
import { ImageCanvas } from "../../ui/frame/ImageCanvas.tsx";

/** A decorative image on a card, whose text describes it. It is blank until `image` is set. */
export function Thumbnail({ image, box }: { image?: ImageData; box?: Rect | null }): VNode {
  return (
    <span class="thumbnail" aria-hidden="true">
      {image && <ImageCanvas image={image} label="" />}
      {image && box && <span class="outline box" style={styleFromCube(box, image)} />}
    </span>
  );
}
