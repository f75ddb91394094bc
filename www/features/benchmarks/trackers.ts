/** The trackers that are compared: vlhtrack under each setup, and the baselines. */
import { matchBoxFiles } from "./baselines.ts";
import {
  type Baseline,
  type BenchmarkSequence,
  getSetupId,
  type SequenceResult,
  type Setup,
} from "./records.ts";
import type { TrackerBoxFiles } from "./scoring.ts";

/** vlhtrack's results under one setup. */
export interface BenchmarkRun {
  name: string;
  setup: Setup;
  /** By sequence key. */
  results: Map<string, SequenceResult>;
}

export type ComparedTracker = BenchmarkRun | Baseline;

export function isBenchmarkRun(tracker: ComparedTracker): tracker is BenchmarkRun {
  return "setup" in tracker;
}

/** Groups the results that belong to `sequences` by setup. Runs with the same mode get numbered names. */
export function groupResultsBySetup(
  results: SequenceResult[],
  sequences: BenchmarkSequence[],
): BenchmarkRun[] {
  const keys = new Set(sequences.map(({ key }) => key));
  const runs = new Map<string, BenchmarkRun>();
  for (const result of results.filter(({ sequence }) => keys.has(sequence))) {
    const { setup } = result;
    const sameModeCount = [...runs.values()].filter((run) => run.setup.mode === setup.mode).length;
    const name = `vlhtrack ${setup.mode}${sameModeCount > 0 ? ` ${sameModeCount + 1}` : ""}`;
    const run = runs.get(getSetupId(setup)) ?? { name, setup, results: new Map() };
    runs.set(getSetupId(setup), run);
    run.results.set(result.sequence, result);
  }
  return [...runs.values()];
}

/** Returns the box file of `tracker` for each of `sequences`. */
export function collectBoxFiles(tracker: ComparedTracker, sequences: BenchmarkSequence[]): TrackerBoxFiles {
  if (isBenchmarkRun(tracker)) {
    const files = sequences.map(({ name, key }) => {
      const result = tracker.results.get(key);
      return result && { name, bytes: new TextEncoder().encode(result.boxes) };
    });
    return { name: tracker.name, files, allowsPartialScores: true };
  }
  return { name: tracker.name, files: matchBoxFiles(tracker, sequences), allowsPartialScores: false };
}
