import type { VNode } from "preact";
import { downloadFile } from "../../services/files/download.ts";
import { Icon } from "../../ui/components/Icon.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { t } from "../../ui/i18n/index.ts";
import { encodeFramePng } from "./framePng.ts";
import type { LiveStore } from "./LiveStore.ts";

export function LiveResultsPanel({ live: { boxLog, visible } }: { live: LiveStore }): VNode {
  const count = boxLog.rowCount.value;
  const saveFrame = (): void => {
    if (visible.value)
      downloadFile(`camera-frame-${visible.value.frameNumber}.png`, encodeFramePng(visible.value.frame));
  };
  return (
    <Panel title={t("Results")} pending={count === 0}>
      <p class="hint" data-testid="tracked" data-frames={count}>
        {t("Boxes: {count}. They are kept until this tab is closed or reloaded.", { count })}
      </p>
      <div class="buttons">
        <button
          type="button"
          data-testid="export-boxes"
          disabled={count === 0}
          onClick={() => downloadFile("camera-boxes.csv", boxLog.exportCsv())}
        >
          <Icon name="download" /> {t("Export boxes")}
        </button>
        <button type="button" data-testid="save-frame" disabled={!visible.value} onClick={saveFrame}>
          <Icon name="camera" /> {t("Save this frame")}
        </button>
      </div>
    </Panel>
  );
}
