import type { SequenceStore } from "../../stores/sequence/SequenceStore.ts";
import type { Lesson } from "./course/lesson.ts";
import { changeScene, getInitialState, type LessonState } from "./link.ts";

/** The lesson states that a student can return to. It outlives `LessonStore`, until the page is reloaded. */
export class LessonMemory {
  /** The reference is weak, so that a closed sequence can be collected. */
  #latest: { state: LessonState; sequence: WeakRef<SequenceStore> | undefined } | undefined;
  #sandbox: LessonState | undefined;

  /** `sequence` is the one that is open in the workbench. */
  record(state: LessonState, sequence: SequenceStore | undefined): void {
    this.#latest = { state, sequence: sequence && new WeakRef(sequence) };
    if (!state.lesson.exercise) this.#sandbox = state;
  }

  /** Returns the latest state. It is moved to its simulated scene if it was on a sequence other than `sequence`. */
  getLatestState(sequence: SequenceStore | undefined): LessonState | undefined {
    const state = this.#latest?.state;
    const isSequenceGone = !sequence || this.#latest?.sequence?.deref() !== sequence;
    return state?.isUserSequence && isSequenceGone ? changeScene(state, state.scene, false) : state;
  }

  /** An exercise starts from its initial state each time. The sandbox keeps the scene that the student built. */
  getOpeningState(lesson: Lesson, isUserSequence: boolean): LessonState {
    return lesson === this.#sandbox?.lesson ? this.#sandbox : getInitialState(lesson, isUserSequence);
  }
}
