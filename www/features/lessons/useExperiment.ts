import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Rect, SequenceInfo } from "vlhtrack";
import type { Keyframe } from "../../model/results.ts";
import { findStartKeyframe, GROUND_TRUTH_TARGET_ID } from "../../model/target.ts";
import { useStores } from "../../stores/context.ts";
import type { SequenceStore } from "../../stores/sequence/SequenceStore.ts";
import { Clip } from "./Clip.ts";
import { useLessonStore } from "./context.ts";
import type { Message, Requirements, TopicLesson } from "./course/lesson.ts";
import { ExperimentRunner } from "./ExperimentRunner.ts";
import type { ExperimentContext } from "./experiments/experiment.ts";
import { EXPERIMENTS, type Topic, type TopicData } from "./experiments/index.ts";
import { createSceneSource } from "./scenes.ts";
import { TrackerPool } from "./TrackerPool.ts";

/** Returns the reason why a sequence has too few bands or frames for a lesson, if it has. */
function findUnmetRequirement(
  requirements: Requirements | undefined,
  info: SequenceInfo,
  firstFrame: number,
): Message | undefined {
  if (!requirements) return undefined;
  if (info.bands < requirements.minBands)
    return [
      "This lesson needs {needed} bands or more, and your file has {bands}.",
      { needed: requirements.minBands, bands: info.bands },
    ];
  if (info.frames - firstFrame + 1 < requirements.minFrames)
    return ["This lesson needs a frame after the one that the target is marked on."];
  return undefined;
}

interface ExperimentHandle<T extends Topic> {
  /** Undefined while a requirement is unmet or a required target is missing. */
  runner: ExperimentRunner<TopicData[T]> | undefined;
  unmetRequirement: Message | undefined;
  /** Sets or clears a target on frame 1 for when the workbench has none. It does not change the workbench. */
  setFallbackBox: (box: Rect | undefined) => void;
  usesFallbackBox: boolean;
}

/** Runs the lesson's experiment on the selected scene, and again whenever the settings change. */
export function useExperiment<T extends Topic>(lesson: TopicLesson<T>): ExperimentHandle<T> {
  const stores = useStores();
  const { state, userSequence, getWorker } = useLessonStore();
  const { scene, settings } = state.value;
  const sequence = userSequence.value;
  const fallback = useSignal<{ sequence: SequenceStore; keyframe: Keyframe } | undefined>(undefined);
  const target = sequence?.targets.active.value;
  const workbenchKeyframe = target && findStartKeyframe(target);
  const keyframe =
    workbenchKeyframe ?? (fallback.value?.sequence === sequence ? fallback.value?.keyframe : undefined);
  const unmetRequirement =
    sequence && findUnmetRequirement(lesson.requirements, sequence.info, keyframe?.frame ?? 1);
  const canRun =
    !sequence || (!unmetRequirement && (keyframe !== undefined || !lesson.requirements?.needsTarget));

  const runner = useMemo(() => {
    const openClip = async (): Promise<Clip> => {
      if (!sequence) return Clip.fromScene(getWorker, createSceneSource(scene, lesson.preset));
      const { source, info } = sequence;
      const groundTruth =
        workbenchKeyframe && target?.id === GROUND_TRUTH_TARGET_ID ? sequence.groundTruth : [];
      const maxFrameCount = lesson.preset.frames;
      return new Clip(getWorker, { source, metadata: { info, groundTruth }, keyframe, maxFrameCount });
    };
    const createContext = async (): Promise<ExperimentContext> => {
      const clip = await openClip();
      return { clip, trackers: new TrackerPool(clip, stores) };
    };
    return canRun ? new ExperimentRunner<TopicData[T]>(EXPERIMENTS[lesson.topic], createContext) : undefined;
  }, [lesson, sequence, canRun, JSON.stringify(sequence ? keyframe : scene)]);

  useEffect(() => () => runner?.dispose(), [runner]);
  useLayoutEffect(() => runner?.requestRun(settings), [runner, settings]);
  const setFallbackBox = (box: Rect | undefined): void => {
    fallback.value = sequence && box && { sequence, keyframe: { frame: 1, box } };
  };
  const usesFallbackBox = Boolean(keyframe && !workbenchKeyframe && lesson.requirements?.needsTarget);
  return { runner, unmetRequirement, setFallbackBox, usesFallbackBox };
}
