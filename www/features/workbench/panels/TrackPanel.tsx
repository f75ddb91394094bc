import type { VNode } from "preact";
import { useSequence, useStores } from "../../../stores/context.ts";
import type { TrackingPlan } from "../../../stores/sequence/plans.ts";
import { ignoreRepeatClicks } from "../../../ui/clicks.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { Panel } from "../../../ui/components/Panel.tsx";
import { ModeSelector, WeightsPicker } from "../../../ui/components/TrackerSettings.tsx";
import { t } from "../../../ui/i18n/index.ts";

export function TrackPanel(): VNode {
  const { settings } = useStores();
  const { busy, plans, search } = useSequence();
  return (
    <Panel
      title={t("Track")}
      pending={!busy.value && !plans.forward.value && !search.needsBox.value}
      aside={<ModeSelector mode={settings.mode} disabled={busy.value} />}
    >
      <TrackButtons />
      <WeightsPicker mode={settings.mode.value} weights={settings.customWeights} disabled={busy.value} />
    </Panel>
  );
}

function formatForwardLabel(plan: TrackingPlan | undefined): string {
  const { kind, fromFrame: frame = 1 } = plan ?? {};
  if (kind === "resume") return t("Resume from frame {frame}", { frame });
  if (kind === "retrack") return t("Track again");
  return frame > 1 ? t("Track from frame {frame}", { frame }) : t("Track");
}

function TrackButtons(): VNode {
  const { busy, phase, plans, tracking, search } = useSequence();
  const [forward, backward] = [plans.forward.value, plans.backward.value];
  const needsBox = search.needsBox.value && !busy.value;
  const trackForward = (): void => {
    if (!needsBox) tracking.track(1);
    else if (!search.isRunning.value) search.find({ tracksBest: true });
  };
  const forwardLabel = needsBox ? t("Find and track") : formatForwardLabel(forward);
  const forwardIsPrimary = needsBox
    ? !search.state.value
    : forward && forward.kind !== "retrack" && (forward.fromFrame || !backward?.fromFrame);
  const backwardIsPrimary = !forwardIsPrimary && backward?.fromFrame && backward.kind !== "retrack";
  // The same two elements stay mounted and enabled during tracking, so that they keep keyboard focus.
  return (
    <div class="track-buttons">
      <button
        type="button"
        class={forwardIsPrimary ? "large primary" : "large"}
        data-testid="track"
        disabled={!busy.value && !forward && !needsBox}
        aria-disabled={busy.value || (needsBox && search.isRunning.value)}
        onClick={trackForward}
      >
        <Icon name="play" /> {busy.value ? t("Tracking…") : forwardLabel}
      </button>
      {busy.value ? (
        <button type="button" class="large" data-testid="pause" onClick={() => tracking.pause()}>
          <Icon name="pause" /> {phase.value === "starting" ? t("Cancel") : t("Pause")}
        </button>
      ) : (
        <button
          type="button"
          class={backwardIsPrimary ? "large primary" : "large"}
          data-testid="track-back"
          title={
            backward?.fromFrame
              ? t("Track back from frame {frame}", { frame: backward.fromFrame })
              : t("To track back, mark the target on a later frame")
          }
          aria-disabled={!backward?.fromFrame}
          // The second click of a double click on Pause must not start tracking backwards.
          onClick={ignoreRepeatClicks(() => backward?.fromFrame && tracking.track(-1))}
        >
          <Icon name="back" /> {t("Back")}
        </button>
      )}
    </div>
  );
}
