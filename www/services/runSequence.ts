/** The page's sequence loop. The workbench, the benchmarks and the lessons all track through it. */
import type { Direction } from "../model/results.ts";
import type { PackedCube } from "./workers/protocol.ts";

export interface FrameDecoder {
  /** The number of frames to decode beyond the one being tracked. */
  readAheadCount: number;
  /** Decodes `frame`, into `buffer` if one is given. */
  decode(frame: number, buffer?: Float32Array): Promise<PackedCube>;
}

export interface TrackedFrame<Output> {
  output: Output;
  /** The cube's values, if they are no longer needed. A later frame is decoded into them. */
  buffer?: Float32Array;
}

export interface SequenceOptions<Output> {
  /** The range of frames, inclusive. It is empty if `first` is beyond `last` in `direction`. */
  first: number;
  last: number;
  /** 1 by default. */
  direction?: Direction;
  decoder: FrameDecoder;
  /** Awaited before each frame is taken from the decoder. Its duration is not part of `totalMs`. */
  prepareFrame?: (frame: number) => Promise<void> | void;
  trackFrame: (frame: number, cube: PackedCube) => Promise<TrackedFrame<Output>>;
  /**
   * Called once the consumer has handled `frame`. Returns the frame to track next, or undefined to finish.
   * By default it is `frame + direction`; any other frame discards the frames that were read ahead.
   */
  findNextFrame?: (frame: number) => number | undefined;
  /** A worker call cannot be interrupted, so an abort takes effect when the current call settles. */
  signal?: AbortSignal;
}

export interface FrameEvent<Output> {
  frame: number;
  output: Output;
  /** Time spent in the decoder, which mostly overlaps the tracking of earlier frames. */
  decodeMs: number;
  /** Time spent waiting for the decoded frame and tracking it. */
  totalMs: number;
}

/**
 * Decodes and tracks frames, and yields an event for each. No frame is tracked until the consumer asks for its event,
 * so awaiting in the loop's body pauses, and leaving the loop stops, within one frame.
 *
 * A decoding error is thrown when its frame is reached, after the events of all earlier frames. Once `signal` is
 * aborted, no further event is yielded and its reason is thrown.
 */
export async function* runSequence<Output>(
  options: SequenceOptions<Output>,
): AsyncGenerator<FrameEvent<Output>, void> {
  const { first, last, direction = 1, decoder, prepareFrame, trackFrame, signal } = options;
  const { findNextFrame = (frame) => frame + direction } = options;
  let readAhead: ReadAhead | undefined;
  try {
    let frame: number | undefined = first;
    for (; frame !== undefined && (last - frame) * direction >= 0; frame = findNextFrame(frame)) {
      signal?.throwIfAborted();
      if (readAhead?.nextFrame !== frame) {
        readAhead?.stop();
        readAhead = new ReadAhead(decoder, frame, last, direction);
      }
      await prepareFrame?.(frame);
      signal?.throwIfAborted();
      const startTime = performance.now();
      const cube = await readAhead.take();
      signal?.throwIfAborted();
      const { output, buffer } = await trackFrame(frame, cube);
      signal?.throwIfAborted();
      if (buffer) readAhead.recycle(buffer);
      yield { frame, output, decodeMs: cube.decodeMs, totalMs: performance.now() - startTime };
    }
  } finally {
    readAhead?.stop();
  }
}

/** Decodes consecutive frames in the background, one at a time. */
class ReadAhead {
  /** The frame that `take` returns next. */
  nextFrame: number;
  readonly #decoder: FrameDecoder;
  readonly #last: number;
  readonly #direction: Direction;
  /** The cubes of `nextFrame` and the frames after it. */
  readonly #pending: Promise<PackedCube>[] = [];
  readonly #freeBuffers: Float32Array[] = [];
  #isStopped = false;

  constructor(decoder: FrameDecoder, first: number, last: number, direction: Direction) {
    this.nextFrame = first;
    this.#decoder = decoder;
    this.#last = last;
    this.#direction = direction;
  }

  /** Returns the cube of `nextFrame`, which must not be beyond the last frame, and refills the queue. */
  take(): Promise<PackedCube> {
    const remainingCount = (this.#last - this.nextFrame) * this.#direction + 1;
    while (this.#pending.length < Math.min(this.#decoder.readAheadCount + 1, remainingCount)) {
      const frame = this.nextFrame + this.#pending.length * this.#direction;
      const cube = this.#decodeAfter(this.#pending.at(-1), frame);
      // The rejection is handled if the frame is reached, and irrelevant otherwise.
      cube.catch(() => undefined);
      this.#pending.push(cube);
    }
    this.nextFrame += this.#direction;
    return this.#pending.shift() as Promise<PackedCube>;
  }

  recycle(buffer: Float32Array): void {
    this.#freeBuffers.push(buffer);
  }

  /** Cancels the frames whose decoding has not started. */
  stop(): void {
    this.#isStopped = true;
  }

  // Queueing one call at a time lets the viewer's own requests to the same worker run in between.
  async #decodeAfter(previous: Promise<unknown> | undefined, frame: number): Promise<PackedCube> {
    await previous;
    if (this.#isStopped) throw new Error(`Read-ahead was stopped before frame ${frame}.`);
    return this.#decoder.decode(frame, this.#freeBuffers.pop());
  }
}
