import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { CustomWeights } from "../../services/workers/protocol.ts";
import type { AppStores } from "../../stores/appStores.ts";
import { formatWeightsLabel } from "../../stores/settings.ts";
import { t } from "../../ui/i18n/index.ts";
import type { DatasetStore } from "./DatasetStore.ts";
import type { RecordStore } from "./RecordStore.ts";
import { type BenchmarkSequence, getSetupId, type Setup } from "./records.ts";
import { TrackingQueue } from "./TrackingQueue.ts";

interface Dependencies {
  stores: Pick<AppStores, "engine" | "activity" | "settings">;
  /** The `Setup.release` of new results. */
  release: string;
  records: RecordStore;
  dataset: DatasetStore;
  /** Called when a queue that tracked at least one frame ends. */
  onTracked: () => void;
}

/** Starts and stops the tracking queue. Opening another benchmark stops it. */
export class QueueStore {
  /** The queue that is running or paused. */
  readonly active = signal<TrackingQueue | undefined>(undefined);
  /** By sequence key, the errors that ended sequences in the most recent queue. */
  readonly sequenceErrors = signal<ReadonlyMap<string, unknown>>(new Map());
  /** Its mode and weights are shared with the workbench. */
  readonly currentSetup: ReadonlySignal<Setup>;
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    const { stores, records } = dependencies;
    this.currentSetup = computed(() => ({
      release: dependencies.release,
      mode: stores.settings.mode.value,
      weights: formatWeightsLabel(stores.settings.customWeights.value),
      descriptions: records.settings.value.descriptions,
    }));
    records.benchmark.subscribe(() => {
      this.stop();
      this.sequenceErrors.value = new Map();
    });
  }

  /** Returns the included, readable sequences that have no result under `setup`. */
  listUntrackedSequences(setup: Setup): BenchmarkSequence[] {
    const { results, includedSequences } = this.#dependencies.records;
    const setupId = getSetupId(setup);
    const trackedKeys = new Set(
      results.value.filter((result) => getSetupId(result.setup) === setupId).map(({ sequence }) => sequence),
    );
    return includedSequences.value.filter(({ key, problem }) => !problem && !trackedKeys.has(key));
  }

  /**
   * Tracks the untracked sequences under `setup`, which need not be the current one. Rejects with an error that would
   * affect every sequence; an error in one sequence goes to `sequenceErrors`.
   */
  async start(setup: Setup): Promise<void> {
    const { stores, records, dataset, onTracked } = this.#dependencies;
    const weights = this.#resolveWeights(setup);
    const [picked, benchmark] = [dataset.files.peek(), records.benchmark.peek()];
    if (!picked || !benchmark || this.active.peek()) return;
    const queue = new TrackingQueue({
      stores,
      setup,
      weights,
      sequences: this.listUntrackedSequences(setup),
      createSource: (sequence) => {
        return {
          kind: "files",
          picked,
          index: benchmark.sequences.indexOf(sequence),
          options: sequence.options,
        };
      },
      onResult: (result) => records.addResult(result),
      onSequenceError: ({ key }, error) => {
        this.sequenceErrors.value = new Map(this.sequenceErrors.peek()).set(key, error);
      },
    });
    this.active.value = queue;
    this.sequenceErrors.value = new Map();
    try {
      await queue.run(await dataset.parseDescriptions(setup.descriptions));
    } catch (error) {
      if (!queue.isStopped) throw error;
    } finally {
      // If this queue was stopped, another may be active by now.
      if (this.active.peek() === queue) this.stop();
      if (queue.hasTrackedFrames) onTracked();
    }
  }

  stop(): void {
    this.active.peek()?.stop();
    this.active.value = undefined;
  }

  /** Returns the weights that `setup` needs. Throws if its release or its weights are unavailable. */
  #resolveWeights({ release, weights }: Setup): CustomWeights | undefined {
    if (release !== this.#dependencies.release)
      throw new Error(
        t("Those results are from vlhtrack {release}, and this release cannot add to them.", { release }),
      );
    if (weights === this.currentSetup.peek().weights)
      return this.#dependencies.stores.settings.customWeights.peek();
    if (weights === formatWeightsLabel(undefined)) return undefined;
    throw new Error(t("To continue, first open the same weights: {weights}.", { weights }));
  }
}
