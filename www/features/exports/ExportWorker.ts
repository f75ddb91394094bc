import type { DisplayOptions } from "../../model/display.ts";
import type { Keyframe } from "../../model/results.ts";
import { Renderer } from "../../services/workers/Renderer.ts";
import { requireLoaded, SequenceWorker } from "../../services/workers/SequenceWorker.ts";
import { createMaskWriter, createProjectWriter, createSpectraWriter } from "./projectWriters.ts";
import { createSubmissionWriter } from "./submission.ts";
import type {
  ExportedFile,
  ExportFormat,
  ExportMetadata,
  ExportWriter,
  FrameResults,
  WriterContext,
} from "./writer.ts";

async function createWriter(format: ExportFormat, context: WriterContext): Promise<ExportWriter> {
  switch (format) {
    case "submission":
      return createSubmissionWriter(context);
    case "spectra":
      return createSpectraWriter(context);
    case "masks":
      return createMaskWriter(context);
    case "video":
      return (await import("./video.ts")).createVideoWriter(context);
    default:
      return createProjectWriter(format, context);
  }
}

/** Writes one export. The page terminates the worker afterwards, so nothing here is freed. */
export class ExportWorker extends SequenceWorker {
  #writer?: ExportWriter;
  #renderer?: Renderer;

  /**
   * The sequence must be open only if `readsFrames` is set. Other formats use `metadata` alone, so their results can be
   * exported even if the files have become unreadable.
   */
  async beginExport(
    format: ExportFormat,
    metadata: ExportMetadata,
    readsFrames: boolean,
    display: DisplayOptions,
  ): Promise<void> {
    this.#writer = await createWriter(format, {
      ...metadata,
      wasm: this.wasm,
      frameRate: readsFrames ? this.frameSource.metadata.frameRate : undefined,
      withFrame: (frame, task) => this.withFrame(frame, task),
      renderFrame: (frame) => this.#renderFrame(frame, display),
    });
  }

  async addFrames(batch: FrameResults[]): Promise<void> {
    for (const results of batch) await requireLoaded(this.#writer, "export").addFrame(results);
  }

  async finishExport(): Promise<ExportedFile> {
    return requireLoaded(this.#writer, "export").finish();
  }

  /** Returns an empty array if the centre of `box` is outside the frame, where `Cube.spectra` would return zeros. */
  readMeanSpectrum({ frame, box }: Keyframe): Promise<number[]> {
    const [x, y] = [box.x + box.w / 2, box.y + box.h / 2];
    return this.withFrame(frame, (cube) =>
      x >= 0 && y >= 0 && x < cube.width && y < cube.height ? cube.spectra(box).target : [],
    );
  }

  async #renderFrame(frame: number, display: DisplayOptions): Promise<ImageData> {
    this.#renderer ??= await Renderer.create(this.wasm, this.frameSource, display);
    const renderer = this.#renderer;
    return this.withFrame(frame, (cube) => renderer.render(cube));
  }
}
