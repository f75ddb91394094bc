import { createContext, type VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Rect } from "vlhtrack";
import type { PackedMask } from "../../model/mask.ts";
import { getTargetColour } from "../../model/target.ts";
import { renderMask } from "../../services/maskImage.ts";
import { t } from "../i18n/index.ts";
import { type Size, styleFromCube } from "./geometry.ts";
import { ImageCanvas } from "./ImageCanvas.tsx";

/** The size, in cube pixels, of the frame under the layers. */
export const FrameSizeContext = createContext<Size>({ width: 1, height: 1 });

interface OutlineProps {
  box: Rect;
  /** Solid for a box, dashed blue for the ground truth, white for a box being drawn. */
  kind?: "box" | "truth" | "draft";
  colour?: string;
  /** Draws a dotted outline. */
  lost?: boolean;
  /** A short label at the corner of the box. */
  tag?: string;
  testId?: string;
}

export function Outline({ box, kind = "box", colour, lost, tag, testId }: OutlineProps): VNode {
  const style = { ...styleFromCube(box, useContext(FrameSizeContext)), "--target": colour };
  return (
    <div class={`outline ${kind}`} data-testid={testId} data-lost={lost} style={style}>
      {tag && <span class="tag">{tag}</span>}
    </div>
  );
}

export function MaskLayer({
  mask,
  colour = getTargetColour(1),
}: {
  mask: PackedMask;
  colour?: string;
}): VNode {
  const image = useMemo(() => renderMask(mask), [mask]);
  const style = styleFromCube(mask.region, useContext(FrameSizeContext));
  return <ImageCanvas image={image} label={t("The target’s mask")} tint={colour} style={style} />;
}

/** The boxes that a search found, numbered from 1. A tag goes inside its box where the frame would clip it. */
export function CandidateOutlines({ boxes }: { boxes: readonly Rect[] }): VNode {
  const size = useContext(FrameSizeContext);
  const outlines = boxes.map((box, index) => (
    <div
      class="outline candidate"
      data-testid="found-overlay"
      data-at-top={box.y < 0.1 * size.height}
      style={styleFromCube(box, size)}
    >
      <span class="tag">{index + 1}</span>
    </div>
  ));
  return <>{outlines}</>;
}

/** A polyline through the centres of `boxes`. */
export function Trail({ boxes, colour = getTargetColour(1) }: { boxes: Rect[]; colour?: string }): VNode {
  const { width, height } = useContext(FrameSizeContext);
  const points = boxes.map(({ x, y, w, h }) => `${x + w / 2},${y + h / 2}`).join(" ");
  return (
    <svg class="trail" data-testid="trail" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <polyline points={points} stroke="#0008" stroke-width="4" />
      <polyline points={points} stroke={colour} stroke-width="2" />
    </svg>
  );
}
