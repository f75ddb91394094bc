import type { VNode } from "preact";
import { formatBandLabel } from "../../../ui/format.ts";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot, ScatterPlot } from "../../../ui/plots/Plot.tsx";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { BandClustersData } from "../experiments/withoutModel.ts";
import { BandThumbnail } from "./BandThumbnail.tsx";
import { createBandChart } from "./charts.ts";
import { Heatmap } from "./Heatmap.tsx";
import { formatThumbnailCount } from "./labels.ts";
import { Tile } from "./Tile.tsx";

export function BandClustersFigure({ data, clip: { info } }: ExperimentResult<BandClustersData>): VNode {
  const { candidates, thumbnails, density, isolation } = data;
  const droppedBands = [...density.keys()].filter((band) => !candidates.includes(band));
  const getCoordinates = (bands: number[]) => ({
    x: bands.map((band) => density[band] ?? 0),
    y: bands.map((band) => isolation[band] ?? 0),
  });
  const clusters = data.groups.toSorted((a, b) => Math.min(...a) - Math.min(...b));
  return (
    <div class="lesson-tiles">
      <Tile
        span={4}
        title={t("Correlation")}
        note={t("Each band against each other, from the top left. At 1, two bands show the same pattern.")}
      >
        <Heatmap values={data.correlation} label={t("Correlation")} />
      </Tile>
      <Tile span={4} note={t("A band with many different grey levels has high entropy: it shows more.")}>
        <LinePlot
          title={t("Entropy")}
          yLabel={t("Bits")}
          height={300}
          {...createBandChart(info, [{ label: t("Entropy"), y: data.entropy }], candidates)}
        />
      </Tile>
      <Tile
        span={4}
        note={t("The top right scores best: like many bands, yet far from any more typical one.")}
      >
        <ScatterPlot
          title={t("Density peaks")}
          xLabel={t("How typical, ρ")}
          yLabel={t("How distinct, δ")}
          height={300}
          series={[
            {
              label: t("Kept"),
              colour: "target",
              names: candidates.map(String),
              ...getCoordinates(candidates),
            },
            { label: t("Dropped"), colour: "muted", pattern: 3, ...getCoordinates(droppedBands) },
          ]}
        />
      </Tile>
      <Tile
        span={12}
        title={t("The groups")}
        value={formatThumbnailCount(info, thumbnails)}
        note={t(
          "Bands are grouped by entropy and score, so a group’s bands need not be neighbours. The framed one is kept.",
        )}
      >
        <ul class="lesson-clusters" data-testid="lesson-groups">
          {clusters.map((cluster) => (
            <li key={cluster.join()}>
              {cluster.map((band) => {
                const image = thumbnails.get(band);
                return (
                  image && (
                    <span key={band} data-chosen={candidates.includes(band)}>
                      <BandThumbnail image={image} band={band} label={formatBandLabel(info, band)} />
                    </span>
                  )
                );
              })}
            </li>
          ))}
        </ul>
      </Tile>
    </div>
  );
}
