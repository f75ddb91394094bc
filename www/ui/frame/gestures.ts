import { type Signal, useSignal } from "@preact/signals";
import type { RefObject, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Rect } from "vlhtrack";
import { cubeFromClient, getPixelAt, getRectBetween, type Point, type Size } from "./geometry.ts";
import { panBy, type Zoom, zoomBy } from "./zoom.ts";

/** A press that moves no further than this, in screen pixels, is a click. */
const MAX_CLICK_DISTANCE = 5;
/** A dragged box with a shorter side, in cube pixels, is ignored as accidental. */
const MIN_BOX_SIDE = 2;
/** Makes `cubeFromClient` return fractions of the frame size. */
const UNIT_SIZE: Size = { width: 1, height: 1 };

export type ClickDetails = Pick<PointerEvent, "shiftKey" | "altKey" | "pointerType">;

export interface FrameActions {
  /** Called when a drag or click begins. */
  onPress?: () => void;
  /** Called with a dragged box. If it is not set, dragging pans. */
  onBox?: (box: Rect) => void;
  /** Called with a clicked or tapped pixel. */
  onPoint?: (pixel: Point, click: ClickDetails) => void;
  /** Called with the pixel under the pointer, or with undefined when the pointer leaves. */
  onHover?: (pixel: Point | undefined) => void;
}

type FramePointerEvent = TargetedPointerEvent<HTMLElement>;

interface Gestures {
  /** The box being dragged. */
  draft: Rect | undefined;
  handlers: Record<
    `onPointer${"Down" | "Move" | "Up" | "Cancel" | "Leave"}`,
    (event: FramePointerEvent) => void
  > & { onWheel: (event: WheelEvent) => void };
}

/** A press of the primary button, and where it began. */
interface Press {
  clientPoint: Point;
  cubePoint: Point;
  drawsBox: boolean;
  moved: boolean;
}

function getClientPoint({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY };
}

function computeDistance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** One pointer draws, clicks or pans, two pointers pinch, and the wheel zooms. */
export function useGestures(
  frameElement: RefObject<HTMLElement | null>,
  size: Size,
  zoom: Signal<Zoom>,
  { onPress, onBox, onPoint, onHover }: FrameActions,
): Gestures {
  const draft = useSignal<Rect | undefined>(undefined);
  const pointers = useRef(new Map<number, Point>()).current;
  const pressRef = useRef<Press | undefined>(undefined);
  const getFrameBounds = (): DOMRect => frameElement.current?.getBoundingClientRect() ?? new DOMRect();
  const getCubePoint = (event: MouseEvent): Point =>
    cubeFromClient(getClientPoint(event), getFrameBounds(), size);

  const onPointerDown = (event: FramePointerEvent): void => {
    if (event.button > 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const [clientPoint, cubePoint] = [getClientPoint(event), getCubePoint(event)];
    pointers.set(event.pointerId, clientPoint);
    draft.value = undefined;
    const isPrimary = pointers.size === 1 && event.button === 0;
    // With Shift, a drag pans, but a click is still a click.
    pressRef.current = isPrimary
      ? { clientPoint, cubePoint, drawsBox: onBox !== undefined && !event.shiftKey, moved: false }
      : undefined;
    if (isPrimary && !event.shiftKey) onPress?.();
    onHover?.(getPixelAt(cubePoint, size));
  };

  const onPointerMove = (event: FramePointerEvent): void => {
    const [previous, current] = [pointers.get(event.pointerId), getClientPoint(event)];
    if (pointers.size < 2) onHover?.(getPixelAt(getCubePoint(event), size));
    if (!previous) return;
    pointers.set(event.pointerId, current);
    const press = pressRef.current;
    if (press) press.moved ||= computeDistance(press.clientPoint, current) > MAX_CLICK_DISTANCE;
    if (press?.drawsBox) {
      if (press.moved) draft.value = getRectBetween(press.cubePoint, getCubePoint(event), size);
      return;
    }
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const bounds = getFrameBounds();
    // The midpoint of two pointers moves half as far as one of them.
    const weight = other ? 0.5 : 1;
    const panned = panBy(
      zoom.value,
      (weight * (current.x - previous.x)) / bounds.width,
      (weight * (current.y - previous.y)) / bounds.height,
    );
    if (!other) zoom.value = panned;
    else {
      const midpoint = { x: (current.x + other.x) / 2, y: (current.y + other.y) / 2 };
      const factor = computeDistance(current, other) / Math.max(computeDistance(previous, other), 1);
      zoom.value = zoomBy(panned, factor, cubeFromClient(midpoint, bounds, UNIT_SIZE));
    }
  };

  const onPointerCancel = (event: FramePointerEvent): void => {
    pointers.delete(event.pointerId);
    pressRef.current = undefined;
    draft.value = undefined;
  };

  const onPointerUp = (event: FramePointerEvent): void => {
    const press = pressRef.current;
    onPointerCancel(event);
    if (!press) return;
    const box = getRectBetween(press.cubePoint, getCubePoint(event), size);
    const pixel = getPixelAt(press.cubePoint, size);
    if (!press.moved) pixel && onPoint?.(pixel, event);
    else if (press.drawsBox && Math.min(box.w, box.h) >= MIN_BOX_SIDE) onBox?.(box);
  };

  // A touch pointer leaves whenever the finger lifts, and its pixel must stay selected.
  const onPointerLeave = (event: FramePointerEvent): void => {
    if (event.pointerType === "mouse") onHover?.(undefined);
  };

  const onWheel = (event: WheelEvent): void => {
    // A scrollable page keeps the wheel for scrolling. A touchpad pinch sets `ctrlKey`.
    if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const factor = Math.exp(-Math.sign(pixels) * Math.min(Math.abs(pixels), 30) * 0.01);
    const anchor = cubeFromClient(getClientPoint(event), getFrameBounds(), UNIT_SIZE);
    zoom.value = zoomBy(zoom.value, factor, anchor);
  };

  return {
    draft: draft.value,
    handlers: { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onPointerLeave, onWheel },
  };
}
