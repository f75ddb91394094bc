import { clamp, type Point } from "./geometry.ts";

const MAX_SCALE = 24;

/** `scale` is relative to the fitted frame. `x` and `y` are the centre of the view, as fractions of the frame size. */
export interface Zoom extends Point {
  scale: number;
}

export const FIT_ZOOM: Zoom = { scale: 1, x: 0.5, y: 0.5 };

/** Keeps the view inside the frame. */
function clampCentre({ scale, x, y }: Zoom): Zoom {
  const margin = 0.5 / scale;
  return { scale, x: clamp(x, margin, 1 - margin), y: clamp(y, margin, 1 - margin) };
}

/** Multiplies the scale by `factor`. `anchor` keeps its position on the screen. */
export function zoomBy(zoom: Zoom, factor: number, anchor: Point = zoom): Zoom {
  const scale = clamp(zoom.scale * factor, 1, MAX_SCALE);
  const moveCentre = (centre: number, fixed: number): number =>
    fixed + ((centre - fixed) * zoom.scale) / scale;
  return clampCentre({ scale, x: moveCentre(zoom.x, anchor.x), y: moveCentre(zoom.y, anchor.y) });
}

/** Moves the frame by `dx` and `dy`, which are fractions of its size. */
export function panBy(zoom: Zoom, dx: number, dy: number): Zoom {
  return clampCentre({ ...zoom, x: zoom.x - dx, y: zoom.y - dy });
}

/** Returns the zoom after the key `+`, `-`, `0` or Shift with an arrow, and undefined for any other key. */
export function applyZoomKey(zoom: Zoom, { key, shiftKey }: KeyboardEvent): Zoom | undefined {
  if (key === "+" || key === "=") return zoomBy(zoom, 1.5);
  if (key === "-") return zoomBy(zoom, 1 / 1.5);
  if (key === "0") return FIT_ZOOM;
  if (!shiftKey || !key.startsWith("Arrow")) return undefined;
  const getOffset = (positiveKey: string, negativeKey: string): number =>
    (0.2 * (Number(key === positiveKey) - Number(key === negativeKey))) / zoom.scale;
  return panBy(zoom, getOffset("ArrowLeft", "ArrowRight"), getOffset("ArrowUp", "ArrowDown"));
}
