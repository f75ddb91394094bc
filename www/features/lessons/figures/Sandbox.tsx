import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { SceneSource } from "../../../model/source.ts";
import { downloadFile } from "../../../services/files/download.ts";
import { useStores } from "../../../stores/context.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { Outline } from "../../../ui/frame/layers.tsx";
import { formatError } from "../../../ui/i18n/errors.ts";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { formatSensorName } from "../../../ui/sensors.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { SandboxData } from "../experiments/withoutModel.ts";
import { createBandChart } from "./charts.ts";
import { Player } from "./Player.tsx";
import { Tile } from "./Tile.tsx";

export function SandboxFigure({ data }: ExperimentResult<SandboxData>): VNode {
  const { workspace } = useStores();
  const { variant, frame, spectra, signatureMap } = data;
  const source = variant.source as SceneSource;
  const groundTruthBox = variant.groundTruth?.[frame - 1];
  const isExporting = useSignal(false);
  const errorMessage = useSignal<string | undefined>(undefined);
  const downloadZip = async (): Promise<void> => {
    [isExporting.value, errorMessage.value] = [true, undefined];
    try {
      downloadFile(
        `${source.name}.zip`,
        await variant.callWorker((api) =>
          api.exportZip(`HSI-${formatSensorName(variant.info.sensor ?? "")}/${source.name}`),
        ),
      );
    } catch (error) {
      errorMessage.value = formatError(error);
    }
    isExporting.value = false;
  };
  return (
    <div class="lesson-tiles">
      <Tile
        span={8}
        title={t("Your simulated scene")}
        note={t(
          "False colour evens out the light and the ground’s colour, so look for those in the spectra.",
        )}
      >
        <FrameView
          image={data.image}
          label={t("The scene in false colour")}
          frame={frame}
          testId="lesson-frame"
        >
          {groundTruthBox && <Outline box={groundTruthBox} kind="truth" />}
        </FrameView>
        <Player displayedFrame={frame} frameCount={variant.frameCount} />
        <div class="buttons">
          <button
            type="button"
            class="large"
            data-testid="sandbox-track"
            onClick={() => workspace.openScene(source)}
          >
            <Icon name="play" /> {t("Open it in the workbench")}
          </button>
          <button
            type="button"
            class="large"
            data-testid="sandbox-download"
            aria-disabled={isExporting.value}
            onClick={() => isExporting.value || downloadZip()}
          >
            <Icon name="download" /> {t("Download as a HOT folder")}
          </button>
        </div>
        {errorMessage.value && (
          <p class="warning" role="alert">
            {errorMessage.value}
          </p>
        )}
      </Tile>
      <Tile span={4} title={t("The signature map")} value={t("On frame 1")}>
        {signatureMap && <FrameView hideZoomButtons image={signatureMap} label={t("The signature map")} />}
        <LinePlot
          title={t("Spectra on frame 1")}
          yLabel={t("Value")}
          height={230}
          {...createBandChart(variant.info, [
            { label: t("Target"), y: spectra.target ?? [], colour: "target" },
            { label: t("Surround"), y: spectra.surround ?? [], colour: "muted" },
          ])}
        />
      </Tile>
    </div>
  );
}
