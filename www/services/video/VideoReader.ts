import {
  BlobSource,
  EncodedPacketSink,
  Input,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  type VideoSample,
  VideoSampleSink,
  WEBM,
} from "mediabunny";
import { messageOf } from "vlhtrack";
import { readEdits } from "./editList.ts";

const CONVERSION_HINT = "Convert it, for example with: ffmpeg -i INPUT -c:v libvpx-vp9 -crf 15 output.webm";

/** In seconds. Decoders round timestamps to a microsecond. */
const TIMESTAMP_TOLERANCE = 1e-5;
/** Up to about this many frames, decoding forwards is faster than seeking. */
const MAX_SKIPPED_FRAMES = 30;
const MAX_CACHE_BYTES = 100e6;
/** The pixels in a 1 GiB cube of three 32-bit bands. */
const MAX_PIXEL_COUNT = 2 ** 30 / 12;

interface VideoMetadata {
  /** The size after rotation, in stored pixels. */
  width: number;
  height: number;
  /** Each frame's timestamp in seconds, in the order of presentation. */
  timestamps: number[];
  /** The duration in seconds that the container declares. */
  declaredDuration: number | null;
}

/** Random access to a video's frames as upright images. Frame numbers are 1-based, in presentation order. */
export class VideoReader {
  readonly metadata: VideoMetadata;
  readonly #input: Input;
  readonly #sink: VideoSampleSink;
  readonly #context: OffscreenCanvasRenderingContext2D;
  /** The most recently decoded images, oldest first. */
  readonly #cache = new Map<number, ImageData>();
  /** The sequential decode in progress, and its position. */
  #stream?: { samples: AsyncGenerator<VideoSample>; frame: number; sample?: VideoSample };
  #lastRequestedFrame = 0;

  private constructor(input: Input, sink: VideoSampleSink, metadata: VideoMetadata) {
    this.metadata = metadata;
    this.#input = input;
    this.#sink = sink;
    const canvas = new OffscreenCanvas(metadata.width, metadata.height);
    this.#context = canvas.getContext("2d", {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
  }

  static async open(file: File): Promise<VideoReader> {
    const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA, MPEG_TS] });
    try {
      return await VideoReader.#fromInput(input, file);
    } catch (error) {
      input.dispose();
      throw error;
    }
  }

  static async #fromInput(input: Input, file: File): Promise<VideoReader> {
    if (typeof VideoDecoder === "undefined")
      throw new Error(
        "videos need a browser with WebCodecs, and a page served over HTTPS or from localhost.",
      );
    const format = await input.getFormat().catch(() => {
      throw new Error(`it is not an MP4, MOV, WebM, MKV or MPEG-TS file. ${CONVERSION_HINT}`);
    });
    const track = await input.getPrimaryVideoTrack().catch(() => null);
    if (!track) throw new Error("it holds no video, or is cut short.");
    if ((await track.getCodedWidth()) * (await track.getCodedHeight()) > MAX_PIXEL_COUNT)
      throw new Error("a frame of it would take over 1 GiB.");
    if (!(await track.canDecode())) {
      const codec = (await track.getCodec()) ?? (await track.getInternalCodecId()) ?? "unknown";
      throw new Error(`this browser cannot decode its codec (${codec}). ${CONVERSION_HINT}`);
    }

    const storedTimestamps: number[] = [];
    for await (const { timestamp } of new EncodedPacketSink(track).packets(undefined, undefined, {
      metadataOnly: true,
    }))
      storedTimestamps.push(timestamp);
    storedTimestamps.sort((a, b) => a - b);
    // A video that was trimmed without re-encoding retains frames that are never presented.
    const edits = format === MP4 || format === QTFF ? await readEdits(file, track.id) : [];
    if (edits.length === 0) edits.push([0, Number.POSITIVE_INFINITY]);
    const timestamps = edits.flatMap(([start, end]) =>
      storedTimestamps.filter(
        (time) => time > start - TIMESTAMP_TOLERANCE && time < end - TIMESTAMP_TOLERANCE,
      ),
    );

    const sink = new VideoSampleSink(track);
    const firstSample =
      timestamps[0] === undefined ? null : await sink.getSample(timestamps[0]).catch(() => null);
    if (!firstSample) throw new Error(`its first frame could not be decoded. ${CONVERSION_HINT}`);
    // Box files are in stored pixels, so the pixel aspect ratio is not applied.
    const stored = firstSample.visibleRect;
    const [width, height] =
      firstSample.rotation % 180 === 0 ? [stored.width, stored.height] : [stored.height, stored.width];
    firstSample.close();
    const storedDuration = await track.getDurationFromMetadata();
    const declaredDuration =
      storedDuration && Math.min(storedDuration, ...edits.slice(-1).map(([, end]) => end));
    return new VideoReader(input, sink, { width, height, timestamps, declaredDuration });
  }

  /** The image belongs to the reader's cache, so the caller must not modify or transfer it. */
  async readImage(frame: number): Promise<ImageData> {
    const timestamp = this.metadata.timestamps[frame - 1];
    if (timestamp === undefined) throw new Error("there is no such frame");
    const isBackwards = frame === this.#lastRequestedFrame - 1;
    this.#lastRequestedFrame = frame;
    const cached = this.#cache.get(frame);
    if (cached) return cached;
    try {
      // Each seek decodes from a key frame, so a backward step fills the cache with the preceding frames.
      const batchSize = isBackwards ? Math.min(frame, this.#cacheCapacity) : 1;
      for (let earlier = frame - batchSize + 1; earlier < frame; earlier++)
        await this.#advanceStream(earlier);
      return await this.#advanceStream(frame);
    } catch {
      // The stream fails as soon as it reads ahead into corrupt data, or if the browser reclaims an idle decoder.
      // The frame itself may still be decodable.
      this.#closeStream();
      const sample = await this.#sink.getSample(timestamp).catch((error) => {
        throw new Error(`it could not be decoded (${messageOf(error)})`);
      });
      try {
        return this.#renderSample(frame, sample);
      } finally {
        sample?.close();
      }
    }
  }

  close(): void {
    this.#closeStream();
    this.#input.dispose();
  }

  /** In frames. */
  get #cacheCapacity(): number {
    return Math.max(1, Math.floor(MAX_CACHE_BYTES / (4 * this.metadata.width * this.metadata.height)));
  }

  /** Decodes up to `frame`, seeking first if it is behind the stream or too far ahead. */
  async #advanceStream(frame: number): Promise<ImageData> {
    const timestamp = this.metadata.timestamps[frame - 1] as number;
    const isBehind = timestamp < (this.#stream?.sample?.timestamp ?? 0) - TIMESTAMP_TOLERANCE;
    if (this.#stream && (isBehind || frame > this.#stream.frame + MAX_SKIPPED_FRAMES)) this.#closeStream();
    this.#stream ??= { samples: this.#sink.samples(timestamp), frame };
    const stream = this.#stream;
    stream.frame = frame;
    while (!stream.sample || stream.sample.timestamp < timestamp - TIMESTAMP_TOLERANCE) {
      stream.sample?.close();
      stream.sample = (await stream.samples.next()).value;
      if (!stream.sample) break;
    }
    return this.#renderSample(frame, stream.sample);
  }

  /** Converts `sample` to an image and caches it as `frame`. */
  #renderSample(frame: number, sample: VideoSample | null | undefined): ImageData {
    const { width, height, timestamps } = this.metadata;
    // A decoder may drop a corrupt frame, and an adjacent frame must not be returned for it.
    if (!sample || Math.abs(sample.timestamp - (timestamps[frame - 1] as number)) > TIMESTAMP_TOLERANCE)
      throw new Error("it could not be decoded: the file is damaged or cut short");
    this.#context.clearRect(0, 0, width, height);
    sample.drawWithFit(this.#context, { fit: "fill" });
    const image = this.#context.getImageData(0, 0, width, height);
    this.#cache.delete(frame);
    this.#cache.set(frame, image);
    for (const oldest of this.#cache.keys())
      if (this.#cache.size > this.#cacheCapacity) this.#cache.delete(oldest);
    return image;
  }

  #closeStream(): void {
    this.#stream?.sample?.close();
    this.#stream?.samples.return(undefined);
    this.#stream = undefined;
  }
}
