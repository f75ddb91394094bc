import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useStores } from "../../stores/context.ts";
import { ignoreRepeatClicks } from "../../ui/clicks.ts";
import { DescriptionField } from "../../ui/components/DescriptionField.tsx";
import { ForeignTextWarning } from "../../ui/components/ForeignTextWarning.tsx";
import { GroundingDownload } from "../../ui/components/GroundingDownload.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { isCompleteRect, RectFields } from "../../ui/components/RectFields.tsx";
import { ModeSelector, WeightsPicker } from "../../ui/components/TrackerSettings.tsx";
import { type Phrase, t } from "../../ui/i18n/index.ts";
import type { LivePhase, LiveStore } from "./LiveStore.ts";

const TOGGLE_LABELS: Record<LivePhase, Phrase> = {
  preview: "Freeze",
  frozen: "Unfreeze",
  starting: "Cancel",
  tracking: "Stop tracking",
};

export function LiveTargetPanel({ live }: { live: LiveStore }): VNode {
  const { settings, engine } = useStores();
  const [phase, text, draft] = [live.phase.value, live.text.value, live.typedBox.value];
  const busy = phase === "starting" || phase === "tracking";
  // These change far less often than the visible frame.
  const hasFrame = useComputed(() => Boolean(live.visible.value)).value;
  const hasBox = useComputed(() => Boolean(live.clippedBox.value)).value;
  const findsFromWords = !hasBox && text.trim() !== "";
  const canTrack = hasFrame && !busy && (hasBox || findsFromWords);
  const track = (): void => {
    const box = live.clippedBox.value;
    if (!canTrack) return;
    if (box) live.trackBox(box);
    else live.trackDescribedObject();
  };
  const downloadStep = live.downloadStep.value;
  return (
    <Panel
      title={t("Target")}
      pending={!hasFrame}
      aside={<ModeSelector mode={settings.mode} disabled={busy} />}
    >
      <fieldset disabled={busy} aria-label={t("The target’s box, in pixels")}>
        <RectFields
          value={draft}
          invalid={hasFrame && isCompleteRect(draft) && !hasBox}
          onInput={(value) => {
            live.typedBox.value = value;
          }}
        />
        <DescriptionField
          text={text}
          onInput={(value) => {
            live.text.value = value;
          }}
          onSubmit={track}
        />
      </fieldset>
      <ForeignTextWarning text={text} getWorker={engine.getViewerWorker} />
      {downloadStep && (
        <div class="search-status">
          <GroundingDownload step={downloadStep} />
        </div>
      )}
      <div class="buttons">
        <button
          type="button"
          class="large primary"
          data-testid="track"
          aria-disabled={!canTrack}
          onClick={track}
        >
          <Icon name="play" /> {findsFromWords && !busy ? t("Find and track") : t("Track")}
        </button>
        <button
          type="button"
          class="large"
          data-testid="live-toggle"
          disabled={!hasFrame}
          onClick={ignoreRepeatClicks(() => (phase === "preview" ? live.freeze() : live.resumePreview()))}
        >
          {t(TOGGLE_LABELS[phase])}
        </button>
      </div>
      <WeightsPicker mode={settings.mode.value} weights={settings.customWeights} disabled={busy} />
    </Panel>
  );
}
