import type { Rect } from "vlhtrack";

/** Returns the part of `box` inside the frame, or undefined if it has no area there. A negative side has no area. */
export function clipBox(box: Rect, frame: { width: number; height: number }): Rect | undefined {
  const [x, w] = clipInterval(box.x, box.w, frame.width);
  const [y, h] = clipInterval(box.y, box.h, frame.height);
  return w > 0 && h > 0 ? { x, y, w, h } : undefined;
}

function clipInterval(start: number, length: number, limit: number): [start: number, length: number] {
  // Recomputing the length of an interval that fits would add a rounding error.
  if (start >= 0 && start + length <= limit) return [start, length];
  const clippedStart = Math.max(start, 0);
  return [clippedStart, Math.min(start + length, limit) - clippedStart];
}
