import type { Phrase } from "../../../ui/i18n/index.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { Topic, TopicData } from "../experiments/index.ts";
import type { SceneChoice, ScenePreset } from "../scenes.ts";
import type { SettingName, Settings } from "../settings.ts";

/** A smaller difference in AUC on one short scene is not significant. */
export const MIN_AUC_DIFFERENCE = 0.05;

/** A phrase and the values of its placeholders: the arguments of `t`. */
export type Message = [Phrase, Record<string, string | number>?];

/** The outcome of an exercise. It is computed from the experiment's result, so it depends on the scene. */
export interface Outcome {
  /** Index into `Exercise.answers`. Undefined if the student's settings do not decide the question. */
  answerIndex: number | undefined;
  messages: Message[];
}

/** A question for the student to predict the answer to, and an instruction that tests the prediction. */
export interface Exercise<T extends Topic> {
  question: Phrase;
  answers: Phrase[];
  instruction: Phrase;
  /** Returns the settings that carry out `instruction`. */
  getSolution(result: ExperimentResult<TopicData[T]>): Partial<Settings>;
  /** Returns undefined until the student has attempted `instruction`. */
  computeOutcome(result: ExperimentResult<TopicData[T]>): Outcome | undefined;
  /** The conclusion that holds on any scene. */
  takeaway: Phrase;
}

export interface Requirements {
  minBands: number;
  /** Counted from the target's start frame, inclusive. */
  minFrames: number;
  needsTarget: boolean;
}

export interface TopicLesson<T extends Topic> {
  /** The value of `?lesson=`. */
  id: string;
  /** Selects the experiment and the figure. */
  topic: T;
  shortTitle: Phrase;
  title: Phrase;
  introduction: Phrase;
  scene: SceneChoice;
  /** `preset.frames` also limits the number of frames taken from a user's sequence. */
  preset: ScenePreset;
  /** Scenes that get a button. */
  featuredScenes?: { label: Phrase; scene: SceneChoice }[];
  /** What a user's sequence must have. If undefined, the lesson runs only on simulated scenes. */
  requirements?: Requirements;
  usesModel?: true;
  /** The settings that the lesson uses, with their initial values. */
  settings: Partial<Settings>;
  /** The settings that get a control beside the text. The figure sets the others. */
  controls: SettingName[];
  /** Sentences that get a button. */
  suggestions?: [label: Phrase, sentence: string][];
  exercise?: Exercise<T>;
}

export type Lesson = { [T in Topic]: TopicLesson<T> }[Topic];
