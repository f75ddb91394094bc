import type { VNode } from "preact";
import { Icon } from "../../ui/components/Icon.tsx";
import { FrameView } from "../../ui/frame/FrameView.tsx";
import { MaskLayer, Outline } from "../../ui/frame/layers.tsx";
import { t } from "../../ui/i18n/index.ts";
import type { LiveStore } from "./LiveStore.ts";

export function LiveView({ live }: { live: LiveStore }): VNode {
  return (
    <section class="viewer" aria-label={t("Viewer")}>
      {live.cameraStore.state.value === "off" ? <StartPrompt live={live} /> : <LiveFrame live={live} />}
      <LiveFigures live={live} />
    </section>
  );
}

function StartPrompt({ live }: { live: LiveStore }): VNode {
  return (
    <div class="live-placeholder">
      <Icon name="camera" />
      <h2>{t("Track from a camera")}</h2>
      <p class="hint">
        {t("Frames are tracked in this tab. None is sent, and none is stored unless you save it.")}
      </p>
      <button
        type="button"
        class="large primary"
        data-testid="camera-start"
        onClick={() => live.cameraStore.start()}
      >
        {t("Start the camera")}
      </button>
    </div>
  );
}

function LiveFrame({ live }: { live: LiveStore }): VNode {
  const visible = live.visible.value;
  if (!visible)
    return (
      <div class="live-placeholder">
        <progress aria-label={t("Waiting for the camera…")} />
      </div>
    );
  const { image, frameNumber, result } = visible;
  const editable = live.phase.value === "preview" || live.phase.value === "frozen";
  return (
    <FrameView
      image={image}
      label={t("The camera’s frame")}
      frame={frameNumber}
      testId="frame"
      onPress={editable ? () => live.freeze() : undefined}
      onBox={editable ? (box) => live.trackBox(box) : undefined}
      onPoint={editable ? (pixel) => live.trackObjectAt(pixel) : undefined}
    >
      {editable && live.clippedBox.value && <Outline kind="draft" box={live.clippedBox.value} />}
      {result?.mask && <MaskLayer mask={result.mask} />}
      {result && <Outline testId="box-overlay" box={result.box} lost={result.lost} />}
    </FrameView>
  );
}

function LiveFigures({ live }: { live: LiveStore }): VNode {
  const { rate, cameraRate, frameCount, droppedCount } = live.rates.value ?? {};
  const { image, result } = live.visible.value ?? {};
  const formatRate = (value: number | undefined): string | undefined =>
    value === undefined ? undefined : t("{speed} frames/s", { speed: value.toFixed(1) });
  const figures: [testId: string, label: string, value: string | number | undefined][] = [
    ["live-confidence", t("Confidence"), result?.confidence?.toFixed(2)],
    ["live-rate", t("Speed"), formatRate(rate)],
    ["live-camera-rate", t("Camera"), formatRate(cameraRate)],
    ["live-frames", t("Frames shown"), frameCount],
    ["live-dropped", t("Frames dropped"), droppedCount],
    ["facts", t("Frame size"), image && `${image.width} × ${image.height} px`],
  ];
  return (
    <dl class="live-figures">
      {figures.map(([testId, label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd data-testid={testId}>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
