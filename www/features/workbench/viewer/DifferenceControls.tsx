import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { SequenceInfo } from "vlhtrack";
import type { BandPair } from "../../../model/display.ts";
import { useSequence, useStores } from "../../../stores/context.ts";
import { ImageCanvas } from "../../../ui/frame/ImageCanvas.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { BandFields } from "../BandFields.tsx";

function describeMissingNdvi({ wavelengths_nm: wavelengths }: SequenceInfo): string {
  if (!wavelengths) return t("NDVI needs the bands’ wavelengths. Type them under “How the files are read”.");
  return t("NDVI needs a red and a near-infrared band. These bands span {min} to {max} nm.", {
    min: Math.round(Math.min(...wavelengths)),
    max: Math.round(Math.max(...wavelengths)),
  });
}

/** The two bands of the normalised-difference view, its NDVI preset and its legend. */
export function DifferenceControls(): VNode {
  const { engine } = useStores();
  const { info, source, display } = useSequence();
  const { differenceBands } = display;
  const loaded = useSignal<{ legend: ImageData; ndviBands: BandPair | undefined } | undefined>(undefined);
  useEffect(() => {
    const load = async (): Promise<void> => {
      loaded.value = await (await engine.getViewerWorker()).callWithSource(source, async (api) => ({
        legend: await api.renderDifferenceLegend(),
        ndviBands: await api.findNdviBands(),
      }));
    };
    // The frame is rendered by the same worker, and shows its failure.
    load().catch(() => undefined);
  }, [engine, source]);
  const { legend, ndviBands } = loaded.value ?? {};
  const setBands = (bands: BandPair): void => {
    differenceBands.value = bands;
  };
  return (
    <div class="toolbar difference-controls">
      <BandFields
        labels={["A", "B"]}
        testId="difference-band"
        value={differenceBands.value}
        info={info}
        onInput={setBands}
      />
      <button
        type="button"
        data-testid="ndvi"
        disabled={!ndviBands}
        aria-pressed={differenceBands.value.join() === ndviBands?.join()}
        onClick={() => ndviBands && setBands(ndviBands)}
      >
        NDVI
      </button>
      <div class="difference-legend" data-testid="difference-legend">
        {legend && <ImageCanvas image={legend} label={t("The colours of the values from −1 to 1")} />}
        <span>−1</span>
        <span>(A − B) / (A + B)</span>
        <span>1</span>
      </div>
      {legend && !ndviBands && (
        <p class="hint" data-testid="ndvi-missing">
          {describeMissingNdvi(info)}
        </p>
      )}
    </div>
  );
}
