import type { SequenceInfo } from "vlhtrack";
import { t } from "../../../ui/i18n/index.ts";
import type { Chart, Series } from "../../../ui/plots/chart.ts";

/** Plots `series` against wavelength, or against band index if the wavelengths are unknown. */
export function createBandChart(
  { wavelengths_nm, bands }: SequenceInfo,
  series: Omit<Series, "x">[],
  markedBands: number[] = [],
): Pick<Chart, "xLabel" | "series" | "marks"> {
  const x = wavelengths_nm ?? [...Array(bands).keys()];
  return {
    xLabel: wavelengths_nm ? t("Wavelength, nm") : t("Band"),
    series: series.map((entry) => ({ ...entry, x })),
    marks: markedBands.map((band) => ({ x: x[band] ?? 0, label: String(band) })),
  };
}

/** Plots `series` against frame number. Each series starts at frame 1. */
export function createFrameChart(
  frameCount: number,
  currentFrame: number,
  series: Omit<Series, "x">[],
): Pick<Chart, "xLabel" | "xRange" | "series" | "marks"> {
  return {
    xLabel: t("Frame"),
    xRange: [1, Math.max(frameCount, 2)],
    series: series.map((entry) => ({ ...entry, x: Array.from(entry.y, (_, index) => index + 1) })),
    marks: [{ x: currentFrame }],
  };
}
