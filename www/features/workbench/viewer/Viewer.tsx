import { type Signal, useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { findStartKeyframe, getTargetColour } from "../../../model/target.ts";
import { useSequence, useStores } from "../../../stores/context.ts";
import type { PointLabel } from "../../../stores/sequence/annotation.ts";
import { describeMarking } from "../../../stores/status.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import type { Point } from "../../../ui/frame/geometry.ts";
import type { ClickDetails } from "../../../ui/frame/gestures.ts";
import { Transport } from "../../../ui/frame/Transport.tsx";
import { FIT_ZOOM, type Zoom } from "../../../ui/frame/zoom.ts";
import { formatError } from "../../../ui/i18n/errors.ts";
import { t } from "../../../ui/i18n/index.ts";
import { DifferenceControls } from "./DifferenceControls.tsx";
import { Overlays, OverlayToggles } from "./Overlays.tsx";
import { PointMarkers, SelectionControls } from "./PointSelection.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { Timeline, TimelineLegend } from "./Timeline.tsx";
import { VIEW_LABELS, ViewControls } from "./ViewControls.tsx";

export function Viewer(): VNode {
  const { spectraVisible } = useStores().viewOptions;
  const { info, groundTruth, targets, display } = useSequence();
  // The active target changes on every tracked frame, but its colour does not.
  const colour = useComputed(() => getTargetColour(targets.active.value.id));
  const zoom = useSignal(FIT_ZOOM);
  useShortcuts(zoom);
  return (
    <section
      class="viewer"
      aria-label={t("Viewer")}
      style={{ "--aspect": info.width / info.height, "--target": colour.value }}
    >
      <div class="toolbar">
        <ViewControls />
        <button
          type="button"
          data-testid="show-spectra"
          aria-pressed={spectraVisible.value}
          onClick={() => {
            spectraVisible.value = !spectraVisible.value;
          }}
        >
          <Icon name="curve" /> <span class="wide-only">{t("Spectrum")}</span>
        </button>
        <OverlayToggles hasGroundTruth={groundTruth.length > 1} />
      </div>
      {display.view.value === "difference" && <DifferenceControls />}
      <VisibleFrame zoom={zoom} />
      <SelectionControls />
      <PlaybackControls />
      <TimelineLegend />
    </section>
  );
}

function getPointLabel({ shiftKey, altKey }: ClickDetails): PointLabel | undefined {
  if (altKey) return "background";
  return shiftKey ? "foreground" : undefined;
}

function VisibleFrame({ zoom }: { zoom: Signal<Zoom> }): VNode {
  const { spectraVisible } = useStores().viewOptions;
  const { info, busy, targets, display, playback, spectra, annotation, search } = useSequence();
  const rendered = playback.rendered.value;
  const { frame } = rendered;
  if ("error" in rendered) {
    return (
      <div class="stage">
        <p class="frame-failure" role="alert" data-testid="frame-failure">
          <Icon name="warning" /> {formatError(rendered.error)}
        </p>
      </div>
    );
  }
  const editable = !busy.value;
  const moveProbe = (pixel: Point | undefined): void => {
    if (pixel && spectraVisible.value) spectra.probe.value = pixel;
  };
  const onPoint = (pixel: Point, click: ClickDetails): void => {
    // A touch screen has no hover, so a tap only moves the probe.
    if (spectraVisible.value && click.pointerType === "mouse") spectra.pinPixel(pixel);
    else if (editable) annotation.selectObjectAt(frame, pixel, getPointLabel(click));
  };
  return (
    <FrameView
      image={rendered.image}
      size={info}
      label={t("Frame {frame}: {view}", { frame, view: t(VIEW_LABELS[display.view.value]) })}
      prompt={
        findStartKeyframe(targets.active.value) || search.state.value
          ? undefined
          : describeMarking(annotation)
      }
      frame={frame}
      busy={playback.isImageStale.value}
      zoom={zoom}
      testId="frame"
      // The box belongs to the frame that was visible when the drag began, so playback stops there.
      onPress={editable ? () => playback.seek(frame) : undefined}
      onBox={editable ? (box) => annotation.setBox(frame, box) : undefined}
      onPoint={onPoint}
      onHover={moveProbe}
    >
      <Overlays frame={frame} />
      <PointMarkers frame={frame} />
    </FrameView>
  );
}

function PlaybackControls(): VNode {
  const { info, playback } = useSequence();
  return (
    <Transport
      frame={playback.playhead.value}
      frameCount={info.frames}
      onSeek={(frame) => playback.seek(frame)}
      playing={playback.playing.value}
      onTogglePlaying={() => playback.togglePlaying()}
      testId="scrubber"
    >
      <Timeline />
    </Transport>
  );
}
