import type { Clip } from "../Clip.ts";
import { isSameScene, type SceneChoice } from "../scenes.ts";
import { type Message, MIN_AUC_DIFFERENCE, type TopicLesson } from "./lesson.ts";

/** Below this AUC a tracker has failed. */
const FAILURE_AUC = 0.5;

const LOOK_ALIKE_SCENE: SceneChoice = { challenge: "look-alike", camera: "vis", seed: 1 };
const FAILURE_SCENE: SceneChoice = { challenge: "pair", camera: "vis", seed: 6 };

function isClipOfScene({ source }: Clip, scene: SceneChoice): boolean {
  return source.kind === "scene" && isSameScene(source.config as SceneChoice, scene);
}

export const ablation: TopicLesson<"ablation"> = {
  id: "7",
  topic: "ablation",
  shortTitle: "Race",
  title: "A race",
  introduction:
    "To learn what a part is worth, take it out. Four trackers start from the same box: one whole, and three with a part switched off. The dashed box is the truth.",
  scene: LOOK_ALIKE_SCENE,
  preset: { frames: 20 },
  featuredScenes: [
    { label: "A look-alike", scene: LOOK_ALIKE_SCENE },
    { label: "Camouflage", scene: { challenge: "camouflage", camera: "vis", seed: 1 } },
    { label: "One that it fails", scene: FAILURE_SCENE },
  ],
  requirements: { minBands: 1, minFrames: 2, needsTarget: true },
  usesModel: true,
  settings: { text: "", frame: 1 },
  controls: ["text"],
  exercise: {
    question: "Which part will be missed most on this scene?",
    answers: ["The spectrum", "Language", "DTUM", "None of them"],
    instruction: "Play the race to its end. Then try the other scenes.",
    getSolution: ({ clip }) => ({ frame: clip.frameCount }),
    computeOutcome: ({ data: { runs, frame, description }, clip, settings }) => {
      if (frame < clip.frameCount) return undefined;
      if (!clip.groundTruth)
        return {
          answerIndex: undefined,
          messages: [
            ["There is no ground truth, so nobody wins. The plot shows who agrees with the whole tracker."],
          ],
        };
      const [fullAuc = 0, ...ablatedAucs] = runs.map(({ scores }) => scores.auc);
      const [spectrum = "", language = "", dtum = ""] = ablatedAucs.map((auc) => auc.toFixed(2));
      const minAuc = Math.min(...ablatedAucs);
      const failureNote: Message =
        isClipOfScene(clip, FAILURE_SCENE) && !settings.text.trim() && description.includes("cyan")
          ? [
              "Why it fails: the first box holds two things, and the measured description names the cyan one. When they part, the tracker follows the words. Without language it takes the larger thing, which is right by luck. Type “brown” to put it right.",
            ]
          : ["The whole tracker did badly here. Step back through the frames to find where it went wrong."];
      return {
        answerIndex: minAuc < fullAuc - MIN_AUC_DIFFERENCE ? ablatedAucs.indexOf(minAuc) : 3,
        messages: [
          [
            "The whole tracker scored {full} out of 1. Without the spectrum: {spectrum}. Without language: {language}. Without DTUM: {dtum}.",
            { full: fullAuc.toFixed(2), spectrum, language, dtum },
          ],
          ...(fullAuc < FAILURE_AUC ? [failureNote] : []),
        ],
      };
    },
    takeaway:
      "One scene proves little. Over many simulated ones, the spectrum decided look-alikes and camouflage. Words mattered only with two things in the box.",
  },
};

export const scoring: TopicLesson<"scoring"> = {
  id: "8",
  topic: "scoring",
  shortTitle: "Scoring",
  title: "Scoring a tracker",
  introduction:
    "IoU is the area that two boxes share, divided by the area that they cover together. Your box plays a lazy tracker: it stays where you put it while the target moves.",
  scene: { challenge: "plain", camera: "vis", seed: 14 },
  preset: { frames: 20, tweaks: { motion: 0.5 } },
  requirements: { minBands: 1, minFrames: 1, needsTarget: true },
  settings: { box: null, frame: 1 },
  controls: [],
  exercise: {
    question: "A perfect box slides sideways by half its width. What is its IoU now?",
    answers: ["A half", "A third", "A quarter"],
    instruction: "Drag the box half off the target. Then find the place that gives the highest AUC.",
    getSolution: ({ data }) => ({ box: data.halfShift.box, frame: 1 }),
    computeOutcome: ({ data: { halfShift, scores, groundTruth, frame }, settings }) => {
      if (!settings.box) return undefined;
      const errors = [1 / 2, 1 / 3, 1 / 4].map((iou) => Math.abs(iou - halfShift.iou));
      return {
        answerIndex: errors.indexOf(Math.min(...errors)),
        messages: [
          [
            "Half off, the IoU is {iou}: the shared part shrinks while the whole grows.",
            { iou: halfShift.iou.toFixed(2) },
          ],
          [
            "Your box has an IoU of {iou} on frame {frame}, and an AUC of {auc} over frames 1 to {frames}.",
            {
              iou: (scores.ious[frame - 1] ?? 0).toFixed(2),
              frame,
              auc: scores.auc.toFixed(2),
              frames: groundTruth.length,
            },
          ],
        ],
      };
    },
    takeaway:
      "The success curve gives the share of frames that reach each IoU. The area under it, AUC, is the main number that papers compare.",
  },
};
