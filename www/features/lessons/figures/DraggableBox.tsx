import type { TargetedPointerEvent, VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { Rect } from "vlhtrack";
import { clamp, cubeFromClient, type Point, styleFromCube } from "../../../ui/frame/geometry.ts";
import { FrameSizeContext } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";

const OFFSET_BY_KEY: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Props {
  box: Rect;
  name: string;
  onMove: (box: Rect) => void;
  /** If defined, `name` is shown on the box's corner in this colour. */
  colour?: string;
}

/** A FrameView layer: a box that can be dragged, or moved with the arrow keys. */
export function DraggableBox({ box, name, onMove, colour }: Props): VNode {
  const size = useContext(FrameSizeContext);
  const dragOffset = useRef<Point | undefined>(undefined);
  const moveTo = (x: number, y: number): void =>
    onMove({ ...box, x: clamp(x, 0, size.width - box.w), y: clamp(y, 0, size.height - box.h) });
  const getCubePoint = (event: TargetedPointerEvent<HTMLElement>): Point => {
    const frame = event.currentTarget.parentElement as HTMLElement;
    return cubeFromClient({ x: event.clientX, y: event.clientY }, frame.getBoundingClientRect(), size);
  };
  return (
    <button
      type="button"
      class="outline box lesson-draggable"
      data-testid="lesson-movable"
      aria-label={t("{name}. The arrow keys move it.", { name })}
      style={{ ...styleFromCube(box, size), "--target": colour }}
      onPointerDown={(event) => {
        // FrameView would otherwise start drawing a new box.
        event.stopPropagation();
        event.currentTarget.setPointerCapture(event.pointerId);
        const { x, y } = getCubePoint(event);
        dragOffset.current = { x: x - box.x, y: y - box.y };
      }}
      onPointerMove={(event) => {
        const { x, y } = getCubePoint(event);
        if (dragOffset.current) moveTo(x - dragOffset.current.x, y - dragOffset.current.y);
      }}
      onLostPointerCapture={() => {
        dragOffset.current = undefined;
      }}
      onKeyDown={(event) => {
        const offset = OFFSET_BY_KEY[event.key];
        if (!offset) return;
        event.preventDefault();
        moveTo(box.x + offset[0], box.y + offset[1]);
      }}
    >
      {colour && <span class="tag">{name}</span>}
    </button>
  );
}
