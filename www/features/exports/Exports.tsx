import type { ComponentType, VNode } from "preact";
import type { AppStores } from "../../stores/appStores.ts";
import { useSequence, useStores } from "../../stores/context.ts";
import { formatError } from "../../ui/i18n/errors.ts";
import { type Phrase, t } from "../../ui/i18n/index.ts";
import { exportConfidencePlot, exportSpectrumPlot } from "./charts.ts";
import { type Exporter, ExportStore } from "./ExportStore.ts";
import type { ExportWorker } from "./ExportWorker.ts";
import { createFrameExporter } from "./frameExporter.ts";

interface MenuItem {
  id: string;
  label: Phrase;
  fileType: string;
  exporter: Exporter;
  isActiveTargetOnly?: boolean;
}

const MENU_ITEMS: MenuItem[] = [
  { id: "table", label: "Boxes with confidence", fileType: "CSV", exporter: createFrameExporter("csv") },
  {
    id: "submission",
    label: "Challenge submission",
    fileType: "CSV",
    exporter: createFrameExporter("submission"),
    isActiveTargetOnly: true,
  },
  { id: "mot", label: "MOT labels", fileType: "MOT", exporter: createFrameExporter("mot") },
  { id: "coco", label: "COCO labels with masks", fileType: "JSON", exporter: createFrameExporter("coco") },
  { id: "yolo", label: "YOLO labels", fileType: "ZIP", exporter: createFrameExporter("yolo") },
  { id: "cvat", label: "CVAT video labels", fileType: "XML", exporter: createFrameExporter("cvat") },
  { id: "masks", label: "Masks", fileType: "ZIP", exporter: createFrameExporter("masks") },
  {
    id: "spectra",
    label: "Spectrum on each frame",
    fileType: "CSV",
    exporter: createFrameExporter("spectra"),
  },
  { id: "confidence-plot", label: "Confidence plot", fileType: "PNG", exporter: exportConfidencePlot },
  {
    id: "spectrum-plot",
    label: "Spectrum plot",
    fileType: "PNG",
    exporter: exportSpectrumPlot,
    isActiveTargetOnly: true,
  },
  { id: "video", label: "Annotated video", fileType: "MP4 / WebM", exporter: createFrameExporter("video") },
];

/** Returns the export menu for the open sequence. Call it once: a running export outlives the component. */
export function createExports({ engine }: AppStores): ComponentType {
  const store = new ExportStore(() => engine.startSequenceWorker<ExportWorker>("exporter"));
  return () => <ExportMenu store={store} />;
}

function ExportMenu({ store }: { store: ExportStore }): VNode {
  const { engine } = useStores();
  const sequence = useSequence();
  const { source, info, groundTruth, targets, display } = sequence;
  const job = store.job.value;
  const { boxCount } = targets.active.value.results.counts;

  const findUnmetRequirement = ({ id, isActiveTargetOnly }: MenuItem): string | undefined => {
    if (id === "submission" && boxCount < info.frames)
      return t("Needs a box on all {frames} frames", { frames: info.frames });
    return isActiveTargetOnly && boxCount === 0 ? t("Needs a box") : undefined;
  };
  const startExport = (item: MenuItem): void => {
    if (findUnmetRequirement(item)) return;
    const exportedTargets = item.isActiveTargetOnly ? [targets.active.value] : targets.all.value;
    store.runExport(item.exporter, {
      ...sequence.toProject(),
      source,
      info,
      groundTruth,
      targets: exportedTargets,
      display: display.options.value,
      listFrameNames: async () =>
        (await engine.getViewerWorker()).callWithSource(source, (api) => api.listFrameNames()),
    });
  };

  return (
    <details class="exports" data-testid="exports">
      <summary>{t("More exports")}</summary>
      <div>
        {MENU_ITEMS.map((item) => (
          <button
            type="button"
            data-testid={`export-${item.id}`}
            aria-disabled={Boolean(job || findUnmetRequirement(item))}
            onClick={() => startExport(item)}
          >
            {t(item.label)} <span class="hint">{findUnmetRequirement(item) ?? item.fileType}</span>
          </button>
        ))}
      </div>
      {job && (
        <p class="export-progress">
          <progress aria-label={t("Exporting")} value={job.progress} />
          <button type="button" data-testid="export-cancel" onClick={job.cancel}>
            {t("Cancel")}
          </button>
        </p>
      )}
      {store.error.value !== undefined && (
        <p class="warning" role="alert" data-testid="export-failure">
          {t("Nothing was exported, and the results are still here.")} {formatError(store.error.value)}
        </p>
      )}
    </details>
  );
}
