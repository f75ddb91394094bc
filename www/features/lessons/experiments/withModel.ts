// The experiments that run the model.

import type { BandSelection, Inspection, TrackOptions } from "vlhtrack";
import type { Settings } from "../settings.ts";
import type { Scores } from "../workers/ExperimentWorker.ts";
import type { TrackedFrame, TrackerSpec } from "../workers/LessonTrackers.ts";
import type { ExperimentContext } from "./experiment.ts";

/** Returns a sentence in the form of a measured description, whose embedding is precomputed and needs no text encoder. */
export function formatColourDescription(colour: string): string {
  return `A round ${colour} object with a smooth surface.`;
}

export interface RenderedSelection extends BandSelection {
  pseudoColour: ImageData;
}

export interface BandSelectionData {
  image: ImageData;
  description: string;
  spectra: { target: number[]; surround: number[] };
  /** For the student's sentence. */
  selection: RenderedSelection;
  /** For the sentence that describes the target as red. */
  redSelection: RenderedSelection;
}

export async function* runBandSelection(
  { clip, trackers }: ExperimentContext,
  { text }: Settings,
): AsyncGenerator<BandSelectionData> {
  const selectBands = async (sentence: string): Promise<RenderedSelection> => {
    const selection = await trackers.selectBands(sentence);
    const pseudoColour = await clip.callWorker((api) => api.renderBands(clip.firstFrame, selection.selected));
    return { ...selection, pseudoColour };
  };
  yield {
    image: await clip.renderFrame(1),
    description: await trackers.getDescription(),
    spectra: await clip.callCached("spectra", (api) => api.readBalancedSpectra(clip.firstFrame, clip.box)),
    selection: await selectBands(text),
    redSelection: await selectBands(formatColourDescription("red")),
  };
}

/** One tracker's results from frame 1 to the current frame. */
export interface TrackerRun {
  history: TrackedFrame[];
  /** Against the ground truth or, if there is none, against the first run. */
  scores: Scores;
}

export interface ComparisonData {
  frame: number;
  image: ImageData;
  runs: TrackerRun[];
}

async function* compareTrackers(
  { clip, trackers }: ExperimentContext,
  specs: TrackerSpec[],
  lastFrame: number,
): AsyncGenerator<ComparisonData> {
  for await (const histories of trackers.track(specs, Math.min(lastFrame, clip.frameCount))) {
    const trajectories = histories.map((history) => history.map(({ box }) => box));
    const [firstTrajectory = []] = trajectories;
    const frame = firstTrajectory.length;
    const reference = clip.groundTruth?.slice(0, frame) ?? firstTrajectory;
    const scores = await Promise.all(
      trajectories.map((boxes) => clip.callWorker((api) => api.scoreBoxes(boxes, reference))),
    );
    yield {
      frame,
      image: await clip.renderFrame(frame),
      runs: histories.map((history, index) => ({ history, scores: scores[index] as Scores })),
    };
  }
}

function createSpec(options: TrackOptions, { inspect = false, text = "" } = {}): TrackerSpec {
  return { text: text.trim(), options, inspect };
}

export function findLastInspection({ history }: TrackerRun): Inspection | undefined {
  return history.findLast(({ inspection }) => inspection)?.inspection ?? undefined;
}

export interface FusionData extends ComparisonData {
  description: string;
  /** The IoU between the two runs' boxes on `frame`. */
  iou: number;
}

/** The first run uses the student's sentence, and the second the measured description. */
export async function* runFusion(
  context: ExperimentContext,
  { text, frame }: Settings,
): AsyncGenerator<FusionData> {
  const description = await context.trackers.getDescription();
  const specs = [createSpec({}, { inspect: true, text }), createSpec({}, { inspect: true })];
  for await (const data of compareTrackers(context, specs, Math.max(frame, 2))) {
    const [studentBox = null, measuredBox = null] = data.runs.map(({ history }) => history.at(-1)?.box);
    const { ious } = await context.clip.callWorker((api) => api.scoreBoxes([studentBox], [measuredBox]));
    if (data.frame > 1) yield { ...data, description, iou: ious[0] ?? 0 };
  }
}

/** The runs use Mamba, the running average and the fixed template, in that order. */
export async function* runTemplates(
  context: ExperimentContext,
  { alpha, frame }: Settings,
): AsyncGenerator<ComparisonData> {
  const specs = [
    createSpec({ alpha }, { inspect: true }),
    createSpec({ alpha, without: ["mamba"] }, { inspect: true }),
    createSpec({ without: ["dtum"] }),
  ];
  for await (const data of compareTrackers(context, specs, Math.max(frame, 2)))
    if (data.frame > 1) yield data;
}

export interface AblationData extends ComparisonData {
  description: string;
}

/** The runs are the full tracker, then the trackers without the spectrum, language and DTUM. */
export async function* runAblation(
  context: ExperimentContext,
  { text, frame }: Settings,
): AsyncGenerator<AblationData> {
  const description = await context.trackers.getDescription();
  const specs = [
    createSpec({}, { text }),
    createSpec({ without: ["spectral"] }, { text }),
    createSpec({ without: ["language"] }),
    createSpec({ without: ["dtum"] }, { text }),
  ];
  for await (const data of compareTrackers(context, specs, frame)) yield { ...data, description };
}
