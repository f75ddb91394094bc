import { findLastInspection, type TrackerRun } from "../experiments/withModel.ts";
import { type Message, MIN_AUC_DIFFERENCE, type TopicLesson } from "./lesson.ts";

const WRONG_DESCRIPTION = "A tall purple object with a strongly patterned surface.";

export const fusion: TopicLesson<"fusion"> = {
  id: "5",
  topic: "fusion",
  shortTitle: "Search",
  title: "Fusion and search",
  introduction:
    "On each frame the network gets a crop around the likely place, and turns it into 256 channels of features. Your sentence scales those. Then every place is compared with the template, its memory of the target.",
  scene: { challenge: "look-alike", camera: "vis", seed: 1 },
  preset: { frames: 20 },
  requirements: { minBands: 1, minFrames: 2, needsTarget: true },
  usesModel: true,
  settings: { text: "", frame: 7 },
  controls: ["text"],
  suggestions: [
    ["Measured", ""],
    ["Something else", WRONG_DESCRIPTION],
  ],
  exercise: {
    question: "You describe something that is not there. What happens to the box?",
    answers: ["It hardly moves", "It slips", "It leaves the target"],
    instruction: "Give it a wrong sentence, and watch the channels and the box.",
    getSolution: () => ({ text: WRONG_DESCRIPTION }),
    computeOutcome: ({ data: { runs, iou, frame }, clip, settings }) => {
      const [studentFactors, measuredFactors] = runs.map((run) => findLastInspection(run)?.modulation);
      if (
        !settings.text.trim() ||
        !studentFactors ||
        !measuredFactors ||
        frame < Math.min(settings.frame, clip.frameCount)
      )
        return undefined;
      const maxChange = Math.max(
        ...studentFactors.map((factor, index) => Math.abs(factor - (measuredFactors[index] ?? 1))),
      );
      return {
        answerIndex: iou > 0.85 ? 0 : iou > 0.3 ? 1 : 2,
        messages: [
          ["No channel’s factor changed by more than {most} %.", { most: (100 * maxChange).toFixed(2) }],
          [
            "On frame {frame}, the box overlaps the measured description’s box by {percent} %.",
            { frame, percent: Math.round(100 * iou) },
          ],
        ],
      };
    },
    takeaway:
      "In the built-in model the sentence barely scales anything. The template and the signature do the finding.",
  },
};

const formatAuc = (run: TrackerRun | undefined): string => run?.scores.auc.toFixed(2) ?? "";

export const templates: TopicLesson<"templates"> = {
  id: "6",
  topic: "templates",
  shortTitle: "Template",
  title: "The evolving template",
  introduction:
    "Targets change, so a fixed template goes stale. A running average blends each new view in. DTUM first lets Mamba, a small network with a memory, correct that view.",
  scene: { challenge: "morph", camera: "vis", seed: 16 },
  preset: { frames: 32 },
  featuredScenes: [
    { label: "A changing target", scene: { challenge: "morph", camera: "vis", seed: 16 } },
    { label: "A bigger change", scene: { challenge: "morph", camera: "vis", seed: 10 } },
  ],
  requirements: { minBands: 1, minFrames: 2, needsTarget: true },
  usesModel: true,
  settings: { alpha: 0.7, frame: 2 },
  controls: ["alpha"],
  exercise: {
    question: "Something hides the target. What does the evolving template do meanwhile?",
    answers: ["It learns what is in front", "It waits, unchanged", "It is wiped clean"],
    instruction: "Step or play to the last frame. Then move α, and see how far the template drifts.",
    getSolution: ({ clip }) => ({ frame: clip.frameCount }),
    computeOutcome: ({ data: { runs, frame }, clip: { frameCount, groundTruth }, settings: { alpha } }) => {
      const [mamba, average, fixed] = runs;
      if (frame < frameCount || !mamba) return undefined;
      const hiddenFrames = mamba.history.filter((_, index) => groundTruth && !groundTruth[index]);
      const updateCount = hiddenFrames.filter(({ inspection }) => inspection?.dtum?.updated).length;
      const aucs = runs.map(({ scores }) => scores.auc);
      const scoreMessage: Message = [
        Math.max(...aucs) - Math.min(...aucs) < MIN_AUC_DIFFERENCE
          ? "The scores are too close to call: fixed {fixed}, average {average}, Mamba {mamba}."
          : "Scores, out of 1: fixed {fixed}, average {average}, Mamba {mamba}.",
        { fixed: formatAuc(fixed), average: formatAuc(average), mamba: formatAuc(mamba) },
      ];
      return {
        answerIndex: hiddenFrames.length > 0 ? Number(updateCount === 0) : undefined,
        messages: [
          hiddenFrames.length > 0
            ? [
                "The target was hidden on {hidden} frames. The template learnt from {learnt} of them.",
                { hidden: hiddenFrames.length, learnt: updateCount },
              ]
            : ["No frame here is known to hide the target."],
          [
            "With α = {alpha}, Mamba’s template ended {drift} from the first one. 0 means unchanged.",
            { alpha, drift: Math.abs(findLastInspection(mamba)?.dtum?.drift ?? 0).toFixed(2) },
          ],
          groundTruth ? scoreMessage : ["There is no ground truth, so none of the three can be scored."],
        ],
      };
    },
    takeaway:
      "The template learns only when the tracker is sure. In our tests DTUM beat a fixed template on slowly changing targets, but not clearly the average, and on real colour video it beat neither.",
  },
};
