import type { Clip } from "../Clip.ts";
import type { Settings } from "../settings.ts";
import type { TrackerPool } from "../TrackerPool.ts";

export interface ExperimentContext {
  clip: Clip;
  trackers: TrackerPool;
}

/** Computes the data of a lesson's figure. It yields again whenever there is more to show. */
export type Experiment<Data> = (context: ExperimentContext, settings: Settings) => AsyncGenerator<Data>;

/** An experiment's data, with the clip and the settings that it was computed from. */
export interface ExperimentResult<Data> {
  data: Data;
  clip: Clip;
  settings: Settings;
}
