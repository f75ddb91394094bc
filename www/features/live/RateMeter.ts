/** The rates are the means over this many of the latest frames. */
const WINDOW_SIZE = 30;

export interface FrameRates {
  /** The frames that were processed. */
  frameCount: number;
  /** The camera's frames that were skipped between those. */
  droppedCount: number;
  /** Processed frames per second. Undefined before the second frame. */
  rate?: number;
  /** The camera's frames per second. Undefined before the second frame. */
  cameraRate?: number;
}

/** Measures how many of a camera's frames are processed. */
export class RateMeter {
  #samples: { frameNumber: number; timeMs: number }[] = [];
  #firstFrameNumber?: number;
  #frameCount = 0;

  /** Records that the camera's frame `frameNumber`, read at `timeMs`, was processed. */
  recordFrame(frameNumber: number, timeMs: number): FrameRates {
    const sample = { frameNumber, timeMs };
    this.#samples = [...this.#samples.slice(1 - WINDOW_SIZE), sample];
    this.#firstFrameNumber ??= frameNumber;
    const frameCount = ++this.#frameCount;
    const counts = { frameCount, droppedCount: frameNumber - this.#firstFrameNumber + 1 - frameCount };
    const [oldest = sample] = this.#samples;
    const seconds = (timeMs - oldest.timeMs) / 1000;
    if (seconds <= 0) return counts;
    return {
      ...counts,
      rate: (this.#samples.length - 1) / seconds,
      cameraRate: (frameNumber - oldest.frameNumber) / seconds,
    };
  }
}
