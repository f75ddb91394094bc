import {
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_VERY_HIGH,
  StreamTarget,
  type StreamTargetChunk,
  WebMOutputFormat,
} from "mediabunny";
import { BlobWriter } from "../../services/files/blobWriter.ts";
import { FrameAnnotator } from "./FrameAnnotator.ts";
import type { ExportWriter, WriterContext } from "./writer.ts";

/** The frame rate of the HOT cameras. */
const DEFAULT_FRAME_RATE = 25;

/** Writes H.264 in MP4 if the browser can encode it, and WebM otherwise. */
export async function createVideoWriter({
  info,
  frameRate = DEFAULT_FRAME_RATE,
  renderFrame,
}: WriterContext): Promise<ExportWriter> {
  const annotator = new FrameAnnotator(info.width, info.height);
  const { width, height } = annotator.canvas;
  const quality = QUALITY_VERY_HIGH;
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8", "av1"], { width, height, quality });
  if (!codec) throw new Error(`this browser cannot encode a video of ${width} × ${height} pixels`);

  const file = new BlobWriter();
  const stream = new WritableStream<StreamTargetChunk>({
    write: ({ position, data }) => file.writeAt(position, data),
  });
  // Fast start puts the index first, which would buffer the whole video in memory.
  const format = codec === "avc" ? new Mp4OutputFormat({ fastStart: false }) : new WebMOutputFormat();
  const output = new Output({
    format,
    target: new StreamTarget(stream, { chunked: true, chunkSize: 2 ** 22 }),
  });
  const source = new CanvasSource(annotator.canvas, { codec, quality });
  output.addVideoTrack(source, { frameRate });
  await output.start();

  let writtenCount = 0;
  return {
    async addFrame(results) {
      const { frame, targets } = results;
      const isSkipped = targets.length > 0 && targets.every(({ result }) => result.kind === "skipped");
      annotator.drawFrame(isSkipped ? undefined : await renderFrame(frame), results);
      await source.add(writtenCount++ / frameRate, 1 / frameRate);
    },
    async finish() {
      await output.finalize();
      return { suffix: `-tracked${format.fileExtension}`, contents: file.flush(format.mimeType) };
    },
  };
}
