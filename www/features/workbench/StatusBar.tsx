import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { BundleName } from "vlhtrack";
import { useStores } from "../../stores/context.ts";
import { getStatus } from "../../stores/status.ts";
import { ActivityMeter } from "../../ui/components/ActivityMeter.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { t } from "../../ui/i18n/index.ts";

const BUNDLE_LABELS: Record<BundleName, string> = {
  cpu: "CPU (SIMD)",
  "cpu-relaxed": "CPU (relaxed SIMD)",
  "cpu-threads": "CPU (relaxed SIMD, threads)",
  webgpu: "WebGPU",
};

export function StatusBar(): VNode {
  const stores = useStores();
  const { engine, activity, workspace } = stores;
  const { state, message, isModelError } = getStatus(stores);
  const choice = engine.device.value;
  const tracking = workspace.sequence.value?.tracking;
  const failedFrame = tracking?.failure.value?.frame;
  const replay = tracking?.replayProgress.value;
  const bar = useRef<HTMLDivElement>(null);
  // On a narrow screen, the bar may be scrolled out of view when an action fails.
  useLayoutEffect(() => {
    if (state === "error") bar.current?.scrollIntoView({ block: "nearest" });
  }, [state]);
  return (
    <div ref={bar} class="status" data-testid="status" data-state={state} data-device={choice?.device}>
      <div class="status-line">
        {state === "error" ? <Icon name="warning" /> : <span class="dot" />}
        <p role="status">{message}</p>
        {isModelError && (
          <button type="button" data-testid="retry" onClick={() => engine.preloadModel()}>
            {t("Try again")}
          </button>
        )}
        {failedFrame && (
          <button type="button" data-testid="skip" onClick={() => tracking?.skipFailedFrame()}>
            {t("Skip frame {frame} and go on", { frame: failedFrame })}
          </button>
        )}
        {replay && replay.totalCount > 0 && (
          <p class="activity hint" data-testid="replay">
            {`${replay.completedCount} / ${replay.totalCount}`}
            <progress aria-label={message} value={replay.completedCount} max={replay.totalCount} />
          </p>
        )}
        <ActivityMeter activity={activity.current} />
      </div>
      {choice && (
        <p class="hint device" data-testid="device">
          <Icon name="chip" />
          <span>
            <strong>{BUNDLE_LABELS[choice.bundle]}.</strong> {choice.reason}
          </span>
        </p>
      )}
    </div>
  );
}
