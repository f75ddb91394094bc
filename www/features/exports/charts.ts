import type { ResultEntry } from "../../model/results.ts";
import { t } from "../../ui/i18n/index.ts";
import type { Chart, Series } from "../../ui/plots/chart.ts";
import type { Exporter } from "./ExportStore.ts";
import type { ExportedFile } from "./writer.ts";

const MAX_PLOTTED_SPECTRA = 6;

async function exportChart(suffix: string, chart: Chart): Promise<ExportedFile> {
  return { suffix, contents: await (await import("../../ui/plots/png.ts")).renderChartPng(chart) };
}

export const exportConfidencePlot: Exporter = ({ info, targets }) => {
  const x = Array.from({ length: info.frames }, (_, index) => index + 1);
  const series = targets.flatMap(({ id, results }): Series[] => [
    {
      label: t("Target {id}: confidence", { id }),
      x,
      y: x.map((frame) => results.at(frame)?.confidence ?? null),
    },
    {
      label: t("Target {id}: IoU with the ground truth", { id }),
      x,
      y: x.map((frame) => results.at(frame)?.iou ?? null),
    },
  ]);
  return exportChart("-confidence.png", {
    title: info.name,
    xLabel: t("Frame"),
    yLabel: "IoU",
    xRange: [1, Math.max(2, info.frames)],
    yRange: [0, 1],
    series: series.filter(({ y }) => Array.from(y).some((value) => value !== null)),
  });
};

/** Plots the first target's mean spectrum on evenly spaced frames, among those that are neither lost nor skipped. */
export const exportSpectrumPlot: Exporter = async (
  { source, info, targets },
  { getWorker, reportProgress },
) => {
  const entries =
    targets[0]?.results.entries().filter(([, { lost, kind }]) => !lost && kind !== "skipped") ?? [];
  const spectrumCount = Math.min(MAX_PLOTTED_SPECTRA, entries.length);
  const x = info.wavelengths_nm ?? Array.from({ length: info.bands }, (_, band) => band);
  const worker = await getWorker();
  const series: Series[] = [];
  for (let index = 0; index < spectrumCount; index++) {
    const entryIndex = Math.round((index * (entries.length - 1)) / Math.max(1, spectrumCount - 1));
    const [frame, { box }] = entries[entryIndex] as ResultEntry;
    const y = await worker.callWithSource(source, (api) => api.readMeanSpectrum({ frame, box }));
    series.push({ label: t("Frame {frame}", { frame }), x, y });
    reportProgress((index + 1) / spectrumCount);
  }
  return exportChart("-spectrum.png", {
    title: info.name,
    xLabel: info.wavelengths_nm ? t("Wavelength (nm)") : t("Band"),
    yLabel: t("Mean over the middle of the box"),
    series,
  });
};
