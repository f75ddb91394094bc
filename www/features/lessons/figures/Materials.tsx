import type { VNode } from "preact";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { Outline } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { useLessonStore } from "../context.ts";
import { computeColourDistance } from "../course/cube.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import { getCentrePixel, type MaterialsData } from "../experiments/withoutModel.ts";
import { createBandChart } from "./charts.ts";
import { DraggableBox } from "./DraggableBox.tsx";
import { Tile } from "./Tile.tsx";

export function MaterialsFigure({ data, clip }: ExperimentResult<MaterialsData>): VNode {
  const store = useLessonStore();
  const { relit, original, signatureMap, probes } = data;
  const [a, b] = relit.patches;
  const layers = (
    <>
      <Outline box={probes[0]} tag="A" />
      <DraggableBox
        box={probes[1]}
        name="B"
        colour="var(--truth)"
        onMove={(box) => store.updateSettings({ spot: getCentrePixel(box) })}
      />
    </>
  );
  const assumptions = [t("The new light is simulated, as if yours were 5000 K.")];
  if (!clip.info.wavelengths_nm)
    assumptions.push(t("Bands with no wavelengths are taken to span the visible range."));
  const maxValue = Math.max(...[...relit.patches, ...original.patches].flatMap(({ spectrum }) => spectrum));
  return (
    <div class="lesson-tiles">
      <Tile
        span={6}
        title={t("False colour")}
        note={clip.source.kind === "files" ? assumptions.join(" ") : undefined}
      >
        <FrameView
          image={relit.image}
          label={t("The scene in false colour")}
          onPoint={(spot) => store.updateSettings({ spot })}
          testId="lesson-frame"
        >
          {layers}
        </FrameView>
      </Tile>
      <Tile span={6} title={t("The signature map")} value={t("White: bumps, dips and tint like A’s")}>
        {signatureMap ? (
          <FrameView
            hideZoomButtons
            image={signatureMap}
            label={t("The signature map")}
            onPoint={(spot) => store.updateSettings({ spot })}
          >
            {layers}
          </FrameView>
        ) : (
          <p class="hint">{t("This file has too few bands for a signature.")}</p>
        )}
      </Tile>
      <Tile
        span={4}
        title={t("Their colours")}
        value={t("{gap} of 255 apart", { gap: computeColourDistance(a, b) })}
        testId="lesson-colours"
      >
        <div class="lesson-swatches">
          {relit.patches.map(({ rgb }, index) => (
            <p key={index ? "B" : "A"}>
              <i style={{ background: `rgb(${rgb.join(" ")})` }} />
              <b>{index ? "B" : "A"}</b> <span>{rgb.join(", ")}</span>
            </p>
          ))}
        </div>
      </Tile>
      <Tile span={8}>
        <LinePlot
          title={t("Their spectra, {angle}° apart", { angle: relit.angle.toFixed(1) })}
          yLabel={t("Light, relative to white")}
          yRange={[0, 1.05 * maxValue || 1]}
          height={230}
          {...createBandChart(clip.info, [
            { label: "A", y: a.spectrum, colour: "target" },
            { label: "B", y: b.spectrum, colour: "groundTruth" },
          ])}
        />
      </Tile>
    </div>
  );
}
