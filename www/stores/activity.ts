import { type ReadonlySignal, signal } from "@preact/signals";
import type { Activity } from "../services/workers/protocol.ts";

type StageDurations = Partial<Record<Activity["stage"], number>>;

/** The download or preparation in progress, and the time that each of its stages took. */
export class ActivityStore {
  readonly #current = signal<Activity | undefined>(undefined);
  readonly current: ReadonlySignal<Activity | undefined> = this.#current;
  /** The duration of the latest run of each start-up stage, in milliseconds. */
  readonly startupMs = signal<StageDurations>({});
  #pendingMs: StageDurations = {};
  #lastReportTime = 0;

  /** Sets the current activity. `undefined` ends it, and publishes its durations in `startupMs`. */
  report(next: Activity | undefined): void {
    const now = performance.now();
    const stage = this.#current.peek()?.stage;
    if (stage) this.#pendingMs[stage] = (this.#pendingMs[stage] ?? 0) + now - this.#lastReportTime;
    this.#lastReportTime = now;
    this.#current.value = next;
    if (!next) {
      this.startupMs.value = { ...this.startupMs.peek(), ...this.#pendingMs };
      this.#pendingMs = {};
    }
  }
}
