import { signal } from "@preact/signals";
import { coalesce } from "../../stores/coalesce.ts";
import { formatError } from "../../ui/i18n/errors.ts";
import type { Experiment, ExperimentContext, ExperimentResult } from "./experiments/experiment.ts";
import type { Settings } from "./settings.ts";

/** Runs one experiment on one clip. A request with new settings stops the run on the previous ones. */
export class ExperimentRunner<Data> {
  readonly result = signal<ExperimentResult<Data> | undefined>(undefined);
  readonly errorMessage = signal<string | undefined>(undefined);
  readonly isBusy = signal(true);
  readonly #experiment: Experiment<Data>;
  readonly #createContext: () => Promise<ExperimentContext>;
  readonly #scheduleRun = coalesce(() => this.#handleRequest());
  #context?: ExperimentContext;
  /** Undefined after `dispose`. */
  #requestedSettings?: Settings;

  constructor(experiment: Experiment<Data>, createContext: () => Promise<ExperimentContext>) {
    this.#experiment = experiment;
    this.#createContext = createContext;
  }

  requestRun(settings: Settings): void {
    this.#requestedSettings = settings;
    this.isBusy.value = true;
    void this.#scheduleRun();
  }

  /** Frees the trackers once the run in progress has stopped. */
  dispose(): void {
    this.#requestedSettings = undefined;
    void this.#scheduleRun();
  }

  async #handleRequest(): Promise<void> {
    const requested = this.#requestedSettings;
    if (!requested) return this.#context?.trackers.dispose();
    this.errorMessage.value = undefined;
    await this.#runExperiment(requested).catch((error: unknown) => {
      this.errorMessage.value = formatError(error);
    });
    this.isBusy.value = this.#requestedSettings !== requested;
  }

  async #runExperiment(requested: Settings): Promise<void> {
    this.#context ??= await this.#createContext();
    const { clip } = this.#context;
    const settings = clip.clampSettings(requested);
    for await (const data of this.#experiment(this.#context, settings)) {
      this.result.value = { data, clip, settings };
      if (this.#requestedSettings !== requested) return;
    }
  }
}
