import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useSequence } from "../../../stores/context.ts";
import type { PointLabel } from "../../../stores/sequence/annotation.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { IconButton } from "../../../ui/components/IconButton.tsx";
import { styleFromCube } from "../../../ui/frame/geometry.ts";
import { type Phrase, t } from "../../../ui/i18n/index.ts";

/** The clicked points on `frame`, as a layer of `FrameView`. Each is a button that removes it. */
export function PointMarkers({ frame }: { frame: number }): VNode {
  const { info, annotation } = useSequence();
  const pressedMarker = useRef<EventTarget | null>(null);
  const markers = annotation.getPoints(frame).map(({ x, y, foreground }, index) => {
    const { left, top } = styleFromCube({ x, y, w: 0, h: 0 }, info);
    const phrase = foreground
      ? "Remove the included point at {x}, {y}"
      : "Remove the excluded point at {x}, {y}";
    const label = t(phrase, { x: Math.floor(x), y: Math.floor(y) });
    return (
      <button
        key={`${x},${y}`}
        type="button"
        class="prompt-point"
        aria-label={label}
        title={label}
        data-testid="prompt-point"
        data-foreground={foreground}
        style={{ left, top }}
        onPointerDown={(event) => {
          // The frame would capture the pointer, and handle the press as a new click.
          event.stopPropagation();
          pressedMarker.current = event.currentTarget;
        }}
        onClick={({ detail, currentTarget }) => {
          // A new marker also receives the click event of the tap that added it, and the second click of a double
          // click. `detail` is the click count, which is 0 for the keyboard.
          if (detail === 0 || (detail === 1 && pressedMarker.current === currentTarget))
            annotation.removePoint(frame, index);
        }}
      >
        <Icon name={foreground ? "plus" : "minus"} />
      </button>
    );
  });
  return <>{markers}</>;
}

/** The controls of the selection on the visible frame: the choice of candidate, and the point tools. */
export function SelectionControls(): VNode | null {
  const { playback, annotation } = useSequence();
  const selection = annotation.selection.value;
  if (selection?.frame !== playback.visibleFrame.value) return null;
  const { index, candidates } = selection;
  const renderStepButton = (step: -1 | 1, text: Phrase): VNode => (
    <button
      type="button"
      // The `disabled` attribute would remove keyboard focus from the button.
      aria-disabled={!candidates[index + step]}
      onClick={() => annotation.stepCandidate(step)}
    >
      {t(text)}
    </button>
  );
  const renderToolButton = (label: PointLabel, text: Phrase, hint: Phrase): VNode => (
    <button
      type="button"
      title={t(hint)}
      aria-pressed={annotation.pointTool.value === label}
      onClick={() => {
        annotation.pointTool.value = annotation.pointTool.value === label ? undefined : label;
      }}
    >
      {t(text)}
    </button>
  );
  return (
    <div class="selection-anchor">
      <fieldset class="selection-controls" aria-label={t("Clicked object")} data-testid="selection-controls">
        {renderStepButton(-1, "Smaller")}
        <output data-testid="candidate-index">
          {index + 1}/{candidates.length}
        </output>
        {renderStepButton(1, "Larger")}
        {renderToolButton("foreground", "Include", "Add points on the object (Shift-click)")}
        {renderToolButton("background", "Exclude", "Add points outside the object (Alt-click)")}
        <IconButton icon="check" label={t("Keep this box")} onClick={() => annotation.endSelection()} />
      </fieldset>
    </div>
  );
}
