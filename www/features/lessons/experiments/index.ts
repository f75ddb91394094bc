import type { Experiment } from "./experiment.ts";
import { runGrounding } from "./grounding.ts";
import { runAblation, runBandSelection, runFusion, runTemplates } from "./withModel.ts";
import { runBandClusters, runMaterials, runMosaic, runSandbox, runScoring } from "./withoutModel.ts";

const experiments = {
  mosaic: runMosaic,
  materials: runMaterials,
  bandClusters: runBandClusters,
  bandSelection: runBandSelection,
  fusion: runFusion,
  templates: runTemplates,
  ablation: runAblation,
  scoring: runScoring,
  grounding: runGrounding,
  sandbox: runSandbox,
};

export type Topic = keyof typeof experiments;

/** The type of the data that each topic's experiment yields. */
export type TopicData = {
  [T in Topic]: (typeof experiments)[T] extends Experiment<infer Data> ? Data : never;
};

export const EXPERIMENTS: { [T in Topic]: Experiment<TopicData[T]> } = experiments;
