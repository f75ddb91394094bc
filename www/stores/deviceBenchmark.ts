import { signal } from "@preact/signals";
import { messageOf } from "vlhtrack";
import type { EngineStore } from "./engine.ts";

/** Measures the model on this device. */
export class DeviceBenchmarkStore {
  readonly running = signal(false);
  /** The latest result or error, as text to copy. It contains nothing about the user's files. */
  readonly report = signal<string | undefined>(undefined);
  readonly #engine: EngineStore;

  constructor(engine: EngineStore) {
    this.#engine = engine;
  }

  async run(): Promise<void> {
    if (this.running.value) return;
    this.running.value = true;
    try {
      const tracker = await this.#engine.getTrackerWorker();
      const timings = await tracker.call((api) => api.runBenchmark());
      const device = this.#engine.device.value;
      this.report.value = `${timings}\n\n${device?.reason} Bundle: ${device?.bundle}.\n${navigator.userAgent}`;
    } catch (error) {
      this.report.value = `The benchmark failed: ${messageOf(error)}`;
    } finally {
      this.running.value = false;
    }
  }
}
