import type { ComponentType, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { AppStores } from "../../stores/appStores.ts";
import { CameraPanel } from "./CameraPanel.tsx";
import { LiveResultsPanel } from "./LiveResultsPanel.tsx";
import { LiveStatus } from "./LiveStatus.tsx";
import { LiveStore } from "./LiveStore.ts";
import { LiveTargetPanel } from "./LiveTargetPanel.tsx";
import { LiveView } from "./LiveView.tsx";

/** Returns the live page. Call it once: the boxes outlive a visit. `onTracked` is called when a target stops. */
export function createLivePage(stores: AppStores, onTracked: () => void): ComponentType {
  const live = new LiveStore(stores, onTracked);
  stores.unloadGuard.addCondition(() => live.boxLog.hasUnexportedRows.value);
  return () => <LivePage live={live} />;
}

function LivePage({ live }: { live: LiveStore }): VNode {
  useLayoutEffect(
    () => () => {
      live.cameraStore.stop();
      live.resumePreview();
    },
    [live],
  );
  return (
    <div class="workbench live" data-open="true">
      <div class="centre">
        <LiveView live={live} />
        <LiveStatus live={live} />
      </div>
      <div class="side">
        <CameraPanel cameraStore={live.cameraStore} />
        <LiveTargetPanel live={live} />
        <LiveResultsPanel live={live} />
      </div>
    </div>
  );
}
