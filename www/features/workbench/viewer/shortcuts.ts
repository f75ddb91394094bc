import type { Signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useSequence } from "../../../stores/context.ts";
import type { SequenceStore } from "../../../stores/sequence/SequenceStore.ts";
import { applyZoomKey, type Zoom } from "../../../ui/frame/zoom.ts";

type Action = (sequence: SequenceStore) => void;

const TEXT_INPUTS = "input:not([type=range], [type=checkbox], [type=radio]), textarea";

const KEY_ACTIONS: Record<string, Action> = {
  ArrowLeft: ({ playback }) => playback.seek(playback.playhead.value - 1),
  ArrowRight: ({ playback }) => playback.seek(playback.playhead.value + 1),
  Home: ({ playback }) => playback.seek(1),
  End: ({ playback }) => playback.seek(Infinity),
  " ": ({ playback }) => playback.togglePlaying(),
  Escape: ({ tracking, search }) => (search.state.value ? search.cancel() : tracking.pause()),
};

const undo: Action = ({ targets }) => targets.undo();
const redo: Action = ({ targets }) => targets.redo();

/** Returns a selector for the elements that handle this key themselves. */
function getNativeHandlerSelector({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  if (key === "Escape") return "dialog *, [popover] *, [popovertarget]";
  if (ctrlKey || metaKey) return TEXT_INPUTS;
  if (key === " ") return "input:not([type=range]), textarea, select, button, summary";
  return key.length === 1 || shiftKey ? `${TEXT_INPUTS}, select` : "input, textarea, select";
}

function findAction(event: KeyboardEvent, zoom: Signal<Zoom>, busy: boolean): Action | undefined {
  if (event.altKey || event.defaultPrevented) return undefined;
  if (event.target instanceof Element && event.target.matches(`${getNativeHandlerSelector(event)}, dialog *`))
    return undefined;
  if (event.ctrlKey || event.metaKey)
    return busy ? undefined : { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  const nextZoom = applyZoomKey(zoom.value, event);
  if (!nextZoom) return KEY_ACTIONS[event.key];
  return () => {
    zoom.value = nextZoom;
  };
}

export function useShortcuts(zoom: Signal<Zoom>): void {
  const sequence = useSequence();
  useEffect(() => {
    // A button keeps the focus after a click with a pointer, and Space would press it again.
    let clickedButton: Element | null = null;
    const isSpaceOnClickedButton = ({ key, target }: KeyboardEvent): boolean =>
      key === " " && target === clickedButton && !clickedButton?.matches("dialog *");
    const onClick = ({ detail, target }: MouseEvent): void => {
      // `detail` is the click count, which is 0 for the keyboard.
      if (detail > 0 && target instanceof Element) clickedButton = target.closest("button");
    };
    const onFocusOut = (): void => {
      clickedButton = null;
    };
    const onKeyUp = (event: KeyboardEvent): void => {
      if (isSpaceOnClickedButton(event)) event.preventDefault();
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = isSpaceOnClickedButton(event)
        ? KEY_ACTIONS[" "]
        : findAction(event, zoom, sequence.busy.value);
      if (action && event.key !== "Escape") event.preventDefault();
      action?.(sequence);
    };
    const listeners = new AbortController();
    const { signal } = listeners;
    // In the capture phase, because the button's own handler may replace the element that was clicked.
    addEventListener("click", onClick, { signal, capture: true });
    addEventListener("focusout", onFocusOut, { signal });
    addEventListener("keydown", onKeyDown, { signal });
    addEventListener("keyup", onKeyUp, { signal });
    return () => listeners.abort();
  }, [sequence, zoom]);
}
