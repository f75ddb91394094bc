import type { VNode } from "preact";
import { useSequence } from "../../../stores/context.ts";
import { FilePickerButton } from "../../../ui/components/FilePickerButton.tsx";
import { t } from "../../../ui/i18n/index.ts";

/** Opens another tool's labels as the targets of the open sequence. */
export function OpenLabels(): VNode {
  const { busy, labelImport } = useSequence();
  const isReading = labelImport.isReading.value;
  const disabled = busy.value || isReading;
  return (
    <details class="details" data-testid="labels" aria-busy={isReading}>
      <summary>{t("Open labels")}</summary>
      <div>
        <div class="buttons">
          <FilePickerButton
            kind="file"
            testId="open-labels"
            disabled={disabled}
            onPicked={({ files }) => labelImport.openFile(files[0] as File)}
          >
            {t("MOT, COCO or CVAT file")}
          </FilePickerButton>
          <FilePickerButton
            kind="directory"
            testId="open-yolo-labels"
            disabled={disabled}
            onPicked={(picked) => labelImport.openDirectory(picked)}
          >
            {t("YOLO directory")}
          </FilePickerButton>
        </div>
        <p class="hint" role="status">
          {isReading
            ? t("Reading the labels…")
            : t("Each track becomes a target. Tracking fills the frames that have no box.")}
        </p>
      </div>
    </details>
  );
}
