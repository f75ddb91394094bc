import { downloadFile } from "../../services/files/download.ts";
import { type SvgPlot, TABLE_FORMATS, type TableExtension } from "./comparison.ts";
import type { BenchmarkStores } from "./context.ts";
import { getDownloadName } from "./downloads.ts";
import { rasteriseSvg } from "./rasteriseSvg.ts";
import type { Scores } from "./ScoreStore.ts";

export const IMAGE_EXTENSIONS = ["svg", "png"] as const;

type ImageExtension = (typeof IMAGE_EXTENSIONS)[number];

async function encodePlot({ svg }: SvgPlot, extension: ImageExtension): Promise<Blob> {
  return extension === "png" ? rasteriseSvg(svg) : new Blob([svg], { type: "image/svg+xml" });
}

/** The file's name includes the protocol, because no table or plot states it. */
function downloadScoreFile(
  { records }: BenchmarkStores,
  { input }: Scores,
  name: string,
  contents: Blob,
): void {
  downloadFile(getDownloadName(records, `${input.protocol}-${name}`), contents);
}

export async function downloadScoreTable(
  benchmarks: BenchmarkStores,
  scores: Scores,
  extension: TableExtension,
): Promise<void> {
  const worker = await benchmarks.getBenchmarkWorker();
  const table = await worker.call((api) => api.formatTable(scores.input, extension));
  downloadScoreFile(benchmarks, scores, `scores.${extension}`, new Blob([table]));
}

/** `groupName` is a sensor or an attribute, or empty for all sequences. */
export async function downloadPlot(
  benchmarks: BenchmarkStores,
  scores: Scores,
  {
    kind,
    groupName,
    extension,
  }: { kind: "success" | "precision"; groupName: string; extension: ImageExtension },
): Promise<void> {
  const worker = await benchmarks.getBenchmarkWorker();
  const plots = await worker.call((api) => api.listPlots(scores.input, groupName));
  const plot = plots.find(({ name }) => (groupName ? name.startsWith(`${kind}-`) : name === kind));
  if (!plot) throw new Error(`There is no ${kind} plot for the group "${groupName}".`);
  downloadScoreFile(benchmarks, scores, `${plot.name}.${extension}`, await encodePlot(plot, extension));
}

/** Downloads a ZIP with the files that `vlhtrack eval --plots` writes. */
export async function downloadReport(benchmarks: BenchmarkStores, scores: Scores): Promise<void> {
  const worker = await benchmarks.getBenchmarkWorker();
  const zip = new (await import("../../services/files/zip.ts")).ZipWriter();
  for (const [extension] of TABLE_FORMATS) {
    const table = await worker.call((api) => api.formatTable(scores.input, extension));
    await zip.add(`scores.${extension}`, new TextEncoder().encode(table));
  }
  for (const plot of await worker.call((api) => api.listPlots(scores.input)))
    for (const extension of IMAGE_EXTENSIONS) {
      const image = await encodePlot(plot, extension);
      await zip.add(`${plot.name}.${extension}`, new Uint8Array(await image.arrayBuffer()));
    }
  downloadScoreFile(benchmarks, scores, "report.zip", await zip.finish());
}
