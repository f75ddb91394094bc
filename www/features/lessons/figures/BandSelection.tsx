import type { VNode } from "preact";
import { formatBandLabel } from "../../../ui/format.ts";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { Outline } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { BandSelectionData } from "../experiments/withModel.ts";
import { createBandChart } from "./charts.ts";
import { Tile } from "./Tile.tsx";

export function BandSelectionFigure({
  data,
  clip: { info, box },
  settings,
}: ExperimentResult<BandSelectionData>): VNode {
  const { selection, spectra } = data;
  const [maxSimilarity, minSimilarity] = [
    selection.candidates[0]?.similarity ?? 0,
    selection.candidates.at(-1)?.similarity ?? 0,
  ];
  const ranked = selection.candidates.map((candidate, rank) => ({ ...candidate, rank }));
  return (
    <div class="lesson-tiles">
      <Tile span={6} narrowSpan={6} title={t("False colour")}>
        <FrameView hideZoomButtons image={data.image} label={t("The scene in false colour")}>
          <Outline box={box} />
        </FrameView>
      </Tile>
      <Tile
        span={6}
        narrowSpan={6}
        title={t("Pseudo-colour")}
        note={t("Bands {bands} as red, green and blue", { bands: selection.selected.join(", ") })}
      >
        <FrameView
          hideZoomButtons
          image={selection.pseudoColour}
          label={t("Pseudo-colour")}
          testId="lesson-pseudo"
        >
          <Outline box={box} />
        </FrameView>
      </Tile>
      <Tile span={6}>
        <LinePlot
          title={t("Where the chosen bands lie")}
          yLabel={t("Light, relative to white")}
          height={230}
          {...createBandChart(
            info,
            [
              { label: t("Target"), y: spectra.target, colour: "target" },
              { label: t("Surround"), y: spectra.surround, colour: "muted" },
            ],
            selection.selected,
          )}
        />
      </Tile>
      <Tile
        span={6}
        title={t("The ranking")}
        value={t("Match with the sentence")}
        note={`“${settings.text.trim() || data.description}”`}
      >
        {/* Rows keep their DOM order and are positioned by rank, so that a change of rank can be animated. */}
        <ul class="lesson-ranking" data-testid="lesson-ranking" style={{ "--rows": ranked.length }}>
          {ranked
            .sort((a, b) => a.band - b.band)
            .map(({ band, similarity, rank }) => (
              <li
                key={band}
                data-band={band}
                data-chosen={selection.selected.includes(band)}
                style={{ "--rank": rank }}
              >
                <b>{rank + 1}</b>
                <span>{formatBandLabel(info, band)}</span>
                <i
                  style={{
                    "--fraction": (similarity - minSimilarity) / (maxSimilarity - minSimilarity) || 0,
                  }}
                />
                <span>{similarity.toFixed(2)}</span>
              </li>
            ))}
        </ul>
      </Tile>
    </div>
  );
}
