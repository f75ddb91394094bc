import type { FunctionComponent } from "preact";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { Topic, TopicData } from "../experiments/index.ts";
import { AblationFigure } from "./Ablation.tsx";
import { BandClustersFigure } from "./BandClusters.tsx";
import { BandSelectionFigure } from "./BandSelection.tsx";
import { FusionFigure } from "./Fusion.tsx";
import { GroundingFigure } from "./Grounding.tsx";
import { MaterialsFigure } from "./Materials.tsx";
import { MosaicFigure } from "./Mosaic.tsx";
import { SandboxFigure } from "./Sandbox.tsx";
import { ScoringFigure } from "./Scoring.tsx";
import { TemplatesFigure } from "./Templates.tsx";

export type FigureComponent<Data> = FunctionComponent<ExperimentResult<Data>>;

export const FIGURES: { [T in Topic]: FigureComponent<TopicData[T]> } = {
  mosaic: MosaicFigure,
  materials: MaterialsFigure,
  bandClusters: BandClustersFigure,
  bandSelection: BandSelectionFigure,
  fusion: FusionFigure,
  templates: TemplatesFigure,
  ablation: AblationFigure,
  scoring: ScoringFigure,
  grounding: GroundingFigure,
  sandbox: SandboxFigure,
};
