import type { CSSProperties } from "preact";
import type { Rect } from "vlhtrack";

/** A frame's size in cube pixels. */
export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Positions an element over a rectangle in cube pixels, independently of the display scale. */
export function styleFromCube({ x, y, w, h }: Rect, { width, height }: Size): CSSProperties {
  const toPercent = (length: number, total: number): string => `${(100 * length) / total}%`;
  return {
    left: toPercent(x, width),
    top: toPercent(y, height),
    width: toPercent(w, width),
    height: toPercent(h, height),
  };
}

/** Converts `pointer` from client coordinates to cube pixels. The result may be outside the frame. */
export function cubeFromClient(pointer: Point, frameBounds: DOMRect, { width, height }: Size): Point {
  return {
    x: ((pointer.x - frameBounds.left) / frameBounds.width) * width,
    y: ((pointer.y - frameBounds.top) / frameBounds.height) * height,
  };
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

/** Returns the pixel that contains a point, or undefined if the point is outside the frame. */
export function getPixelAt({ x, y }: Point, { width, height }: Size): Point | undefined {
  return x >= 0 && y >= 0 && x < width && y < height ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
}

/** Returns the box between the pixel corners nearest to `from` and `to`, clamped to the frame. */
export function getRectBetween(from: Point, to: Point, { width, height }: Size): Rect {
  const snapToCorner = ({ x, y }: Point): Point => ({
    x: Math.round(clamp(x, 0, width)),
    y: Math.round(clamp(y, 0, height)),
  });
  const [a, b] = [snapToCorner(from), snapToCorner(to)];
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), w: Math.abs(a.x - b.x), h: Math.abs(a.y - b.y) };
}
