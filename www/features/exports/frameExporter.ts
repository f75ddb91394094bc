import { FALSE_COLOUR } from "../../model/display.ts";
import { toProjectRecord } from "../../model/project.ts";
import type { Exporter } from "./ExportStore.ts";
import type { ExportFormat, FrameResults } from "./writer.ts";

/** Returns an exporter that posts every frame, from the first with a box to the last, to the worker in batches. */
export function createFrameExporter(format: ExportFormat): Exporter {
  const readsFrames = format === "video" || format === "spectra";
  const namesFrames = format === "coco" || format === "yolo";
  const writesMasks = format === "coco" || format === "masks" || format === "video";
  const batchSize = readsFrames ? 4 : 128;
  return async (input, { getWorker, reportProgress }) => {
    const { source, info, groundTruth, targets, display } = input;
    const getResults = (frame: number): FrameResults => ({
      frame,
      targets: targets.flatMap(({ id, results }) => {
        const result = results.at(frame);
        return result ? [{ id, result: writesMasks ? result : { ...result, mask: null } }] : [];
      }),
    });
    let [first, last] = [1, info.frames];
    while (first < last && getResults(first).targets.length === 0) first += 1;
    while (last > first && getResults(last).targets.length === 0) last -= 1;

    const exportedDisplay = display.kind === "mosaic" ? FALSE_COLOUR : display;
    const frameNames = namesFrames ? await input.listFrameNames() : [];
    const metadata = { info, groundTruth, frameNames, emptyProject: toProjectRecord(input, () => []) };
    const worker = await getWorker();
    if (readsFrames) await worker.openSource(source);
    await worker.call((api) => api.beginExport(format, metadata, readsFrames, exportedDisplay));
    for (let batchStart = first; batchStart <= last; batchStart += batchSize) {
      const length = Math.min(batchSize, last + 1 - batchStart);
      const batch = Array.from({ length }, (_, offset) => getResults(batchStart + offset));
      await worker.call((api) => api.addFrames(batch));
      reportProgress((batchStart + length - first) / (last + 1 - first));
    }
    reportProgress(undefined);
    return worker.call((api) => api.finishExport());
  };
}
