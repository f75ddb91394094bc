import { computed, signal } from "@preact/signals";
import { computeMedian } from "../statistics.ts";

/** Only the latest frames count, so that the cost of the statistics does not grow with the sequence. */
const WINDOW_SIZE = 100;

interface FrameTimings {
  stagesMs: Record<string, number>;
  totalMs: number;
}

function appendToWindow<T>(window: T[], sample: T): T[] {
  return [...window.slice(1 - WINDOW_SIZE), sample];
}

/** The time taken to track and to render the latest frames. */
export class TimingStore {
  readonly #tracked = signal<FrameTimings[]>([]);
  readonly #renderMs = signal<number[]>([]);

  readonly framesPerSecond = computed<number | undefined>(() => {
    const totalMs = this.#tracked.value.reduce((sum, frame) => sum + frame.totalMs, 0);
    return totalMs > 0 ? (1000 * this.#tracked.value.length) / totalMs : undefined;
  });

  /** The median of each stage in milliseconds, over the frames on which that stage ran. */
  readonly stageMedians = computed<[stage: string, ms: number][]>(() => {
    const frames = this.#tracked.value;
    const stages = new Set(frames.flatMap((frame) => Object.keys(frame.stagesMs)));
    const samples: [string, number[]][] = [
      ...Array.from(stages, (stage): [string, number[]] => [
        stage,
        frames.flatMap((frame) => frame.stagesMs[stage] ?? []),
      ]),
      ["whole frame", frames.map((frame) => frame.totalMs)],
      ["drawing, in parallel", this.#renderMs.value],
    ];
    return samples.filter(([, ms]) => ms.length > 0).map(([stage, ms]) => [stage, computeMedian(ms)]);
  });

  recordTrackedFrame(timings: FrameTimings): void {
    this.#tracked.value = appendToWindow(this.#tracked.value, timings);
  }

  recordRender(ms: number): void {
    this.#renderMs.value = appendToWindow(this.#renderMs.value, ms);
  }

  clear(): void {
    this.#tracked.value = [];
    this.#renderMs.value = [];
  }
}
