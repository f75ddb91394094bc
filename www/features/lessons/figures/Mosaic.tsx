import type { VNode } from "preact";
import type { Rect } from "vlhtrack";
import { formatBandLabel } from "../../../ui/format.ts";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { clamp } from "../../../ui/frame/geometry.ts";
import { Outline } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";
import { useLessonStore } from "../context.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import { getCentrePixel, type MosaicData } from "../experiments/withoutModel.ts";
import { BandThumbnail } from "./BandThumbnail.tsx";
import { createBandChart } from "./charts.ts";
import { DraggableBox } from "./DraggableBox.tsx";
import { formatThumbnailCount } from "./labels.ts";
import { Tile } from "./Tile.tsx";

/** With a larger mosaic period, the magnifier shows a single block and no band numbers. */
const MAX_LABELLED_PERIOD = 6;

export function MosaicFigure(result: ExperimentResult<MosaicData>): VNode {
  const store = useLessonStore();
  const { data, clip, settings } = result;
  const { info } = clip;
  const { band } = settings;
  const [blockColumns, blockRows] = data.period > MAX_LABELLED_PERIOD ? [1, 1] : [3, 2];
  const [w, h] = [Math.min(blockColumns, info.width), Math.min(blockRows, info.height)];
  const region = {
    x: clamp(data.spot.x - (w >> 1), 0, info.width - w),
    y: clamp(data.spot.y, 0, info.height - h),
    w,
    h,
  };
  const markerSize = info.width / 12;
  const marker = {
    x: data.spot.x + 0.5 - markerSize / 2,
    y: data.spot.y + 0.5 - markerSize / 2,
    w: markerSize,
    h: markerSize,
  };
  return (
    <div class="lesson-tiles">
      <Tile span={4} narrowSpan={6} title={t("The scene")} note={t("Drag the square to move the magnifier.")}>
        <FrameView
          hideZoomButtons
          image={data.image}
          label={t("The scene in false colour")}
          onPoint={(spot) => store.updateSettings({ spot })}
        >
          <DraggableBox
            box={marker}
            name={t("The magnifier")}
            onMove={(box) => store.updateSettings({ spot: getCentrePixel(box) })}
          />
        </FrameView>
      </Tile>
      <Tile
        span={4}
        narrowSpan={6}
        title={data.isSensorLayout ? t("What the sensor records") : t("Your bands, laid out as a mosaic")}
      >
        <FrameView
          hideZoomButtons
          image={data.mosaic}
          size={info}
          label={t("The raw mosaic")}
          onPoint={(spot) => store.updateSettings({ spot })}
        >
          <Outline box={marker} />
        </FrameView>
      </Tile>
      <Tile
        span={4}
        title={t("Magnified")}
        value={formatBandLabel(info, band)}
        note={t("Each cell sees one band. One block of cells makes one pixel of the cube.")}
        testId="lesson-cell"
      >
        <Magnifier {...result} region={region} />
      </Tile>
      <Tile span={4} title={t("Those cells alone")}>
        <FrameView
          hideZoomButtons
          image={data.bandImage}
          label={formatBandLabel(info, band)}
          testId="lesson-band"
        >
          <Outline box={marker} />
        </FrameView>
      </Tile>
      <Tile span={4} title={t("The cube")} value={formatThumbnailCount(info, data.thumbnails)}>
        <div class="lesson-stack" style={{ "--columns": Math.min(data.period, MAX_LABELLED_PERIOD) }}>
          {[...data.thumbnails].map(([thumbnailBand, image]) => (
            <span
              key={thumbnailBand}
              data-chosen={thumbnailBand === band}
              onPointerEnter={() => store.updateSettings({ band: thumbnailBand })}
            >
              <BandThumbnail
                image={image}
                band={thumbnailBand}
                label={formatBandLabel(info, thumbnailBand)}
              />
            </span>
          ))}
        </div>
      </Tile>
      <Tile span={4}>
        <LinePlot
          title={t("One pixel’s spectrum")}
          yLabel={t("Value")}
          height={190}
          {...createBandChart(
            info,
            [{ label: t("Pixel {x}, {y}", { ...data.spot }), y: data.spectrum, colour: "target" }],
            [band],
          )}
        />
      </Tile>
    </div>
  );
}

function Magnifier({ data, clip, settings, region }: ExperimentResult<MosaicData> & { region: Rect }): VNode {
  const store = useLessonStore();
  const { period, mosaic } = data;
  const [columnCount, rowCount] = [region.w * period, region.h * period];
  const cells = Array.from({ length: columnCount * rowCount }, (_, index) => {
    const [x, y] = [index % columnCount, Math.floor(index / columnCount)];
    const level = mosaic.data[4 * ((region.y * period + y) * mosaic.width + region.x * period + x)] ?? 0;
    return { x, y, level, band: (y % period) * period + (x % period) };
  });
  const blocks = cells.filter(({ band }) => band === 0);
  return (
    <svg
      class="lesson-magnifier"
      viewBox={`0 0 ${columnCount} ${rowCount}`}
      role="img"
      aria-label={t("Magnified")}
    >
      {cells.map(({ x, y, level, band }) => {
        const isUsed = band < clip.info.bands;
        return (
          <g
            key={`${x} ${y}`}
            data-band={band}
            onPointerEnter={() => isUsed && store.updateSettings({ band })}
          >
            <rect x={x} y={y} width="1" height="1" fill={`rgb(${level} ${level} ${level})`} />
            {period <= MAX_LABELLED_PERIOD && (
              <text x={x + 0.5} y={y + 0.63} fill={level > 118 ? "#000" : "#fff"}>
                {isUsed ? band : "–"}
              </text>
            )}
          </g>
        );
      })}
      {blocks.map(({ x, y }) => (
        <rect key={`block ${x} ${y}`} class="block" x={x} y={y} width={period} height={period} />
      ))}
      {cells
        .filter(({ band }) => band === settings.band)
        .map(({ x, y }) => (
          <rect key={`chosen ${x} ${y}`} class="chosen" x={x + 0.05} y={y + 0.05} width="0.9" height="0.9" />
        ))}
    </svg>
  );
}
