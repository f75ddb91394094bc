import type { VNode } from "preact";
import { useStores } from "../../stores/context.ts";
import type { Status } from "../../stores/status.ts";
import { ActivityMeter } from "../../ui/components/ActivityMeter.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { t } from "../../ui/i18n/index.ts";
import type { LiveStore } from "./LiveStore.ts";

function getLiveStatus({ cameraStore, getErrorText, phase, visible, downloadStep }: LiveStore): Status {
  const getText = cameraStore.getErrorText.value ?? getErrorText.value;
  if (getText) return { state: "error", message: getText() };
  if (cameraStore.state.value === "off") return { state: "empty", message: t("The camera is off.") };
  if (!visible.value) return { state: "loading", message: t("Waiting for the camera…") };
  if (downloadStep.value?.kind === "consent")
    return { state: "paused", message: t("Accept the download to search, or cancel.") };
  switch (phase.value) {
    case "preview":
      return { state: "ready", message: t("Drag a box around the target, or click it.") };
    case "frozen":
      return { state: "paused", message: t("The frame is frozen. Mark the target on it.") };
    case "starting":
      return { state: "loading", message: t("Getting ready to track…") };
    case "tracking":
      return { state: "tracking", message: t(visible.value.result?.lost ? "Target lost" : "Tracking…") };
  }
}

export function LiveStatus({ live }: { live: LiveStore }): VNode {
  const { engine, activity } = useStores();
  const { state, message } = getLiveStatus(live);
  return (
    <div class="status" data-testid="status" data-state={state} data-device={engine.device.value?.device}>
      <div class="status-line">
        {state === "error" ? <Icon name="warning" /> : <span class="dot" />}
        <p role="status">{message}</p>
        <ActivityMeter activity={activity.current} />
      </div>
    </div>
  );
}
