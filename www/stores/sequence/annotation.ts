import { batch, computed, signal } from "@preact/signals";
import type { PromptPoint, Rect } from "vlhtrack";
import { clipBox } from "../../model/box.ts";
import type { Keyframe, Results } from "../../model/results.ts";
import { addKeyframe } from "../../model/target.ts";
import type { Point } from "../../ui/frame/geometry.ts";
import { formatError } from "../../ui/i18n/errors.ts";
import { t } from "../../ui/i18n/index.ts";
import type { PlaybackStore } from "./playback.ts";
import { addEffect, dependOn, type SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

export type PointLabel = "foreground" | "background";

/** The points that the user clicked on one frame, at pixel centres. */
interface PointPrompt {
  frame: number;
  points: readonly PromptPoint[];
}

/** A prompt, and the boxes that the model proposed for it. */
export interface PointSelection extends PointPrompt {
  /** In ascending order of area. */
  candidates: readonly Rect[];
  /** The index of the candidate that is the target's box. */
  index: number;
}

/** Gives the active target keyframes, from a box or from clicked points. */
export class AnnotationStore {
  /** The label of the point that a click with no modifier key adds. If undefined, such a click starts a new prompt. */
  readonly pointTool = signal<PointLabel | undefined>(undefined);
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #playback: PlaybackStore;
  /**
   * Each selection, keyed by the immutable results that it produced. So undo and redo restore it with its box, and
   * any other change to the results ends it. The wrapper is replaced to signal a deletion.
   */
  readonly #selections = signal({ byResults: new WeakMap<Results, PointSelection>() });
  /** The prompt that the model is segmenting. */
  readonly #pendingPrompt = signal<PointPrompt | undefined>(undefined);
  readonly #activeResults = computed(() => this.#targets.active.value.results);

  /** False while the spectrum is shown, because a click then picks or pins a pixel. */
  readonly canSelectByClick = computed(() => !this.#scope.viewOptions.spectraVisible.value);
  /** True while the model segments the object that was clicked. */
  readonly findingObject = computed(() => this.#pendingPrompt.value !== undefined);
  /** The selection that gave the active target its latest box, while it can be edited. */
  readonly selection = computed(() =>
    this.#scope.busy.value ? undefined : this.#selections.value.byResults.get(this.#activeResults.value),
  );

  constructor(scope: SequenceScope, targets: TargetStore, playback: PlaybackStore) {
    this.#scope = scope;
    this.#targets = targets;
    this.#playback = playback;
    addEffect(scope, () => {
      if (this.selection.value?.frame !== playback.visibleFrame.value) this.pointTool.value = undefined;
    });
    // Any change to the active target's results, or the start of a run, cancels the pending prompt.
    addEffect(scope, () => {
      dependOn(this.#activeResults, scope.busy);
      this.#pendingPrompt.value = undefined;
    });
  }

  /**
   * Sets the box on `frame` to the part of `box` inside the frame, and seeks to it. Does nothing if that part has no
   * area. Consecutive changes from the same `field` share an undo step.
   */
  setBox(frame: number, box: Rect, field?: string): void {
    const clipped = clipBox(box, this.#scope.info);
    if (clipped) this.#setKeyframe({ frame, box: clipped }, field);
  }

  /** Sets the box on `frame` to its ground truth, unclipped, as the first box of a sequence is. */
  applyGroundTruth(frame: number): void {
    const box = this.#scope.groundTruth[frame - 1];
    if (box) this.#setKeyframe({ frame, box });
  }

  /** Returns the points on `frame`: those of the pending prompt, or else those of the selection. */
  getPoints(frame: number): readonly PromptPoint[] {
    const prompt = this.#pendingPrompt.value ?? this.selection.value;
    return prompt?.frame === frame ? prompt.points : [];
  }

  /** Selects the object at `pixel`. With a `label`, the pixel is added to the points that are already on `frame`. */
  async selectObjectAt(frame: number, pixel: Point, label = this.pointTool.value): Promise<void> {
    if (!this.canSelectByClick.value) return;
    const point = { x: pixel.x + 0.5, y: pixel.y + 0.5, foreground: label !== "background" };
    const others = label ? this.getPoints(frame).filter(({ x, y }) => x !== point.x || y !== point.y) : [];
    const points = [...others, point];
    if (points.some(({ foreground }) => foreground)) await this.#segmentPrompt({ frame, points });
    else this.#showNotice(() => t("Click the object first, then exclude points from it."));
  }

  /** Removes the point at `index` of `getPoints(frame)`. Removing the last foreground point ends the selection. */
  async removePoint(frame: number, index: number): Promise<void> {
    const points = this.getPoints(frame).filter((_, other) => other !== index);
    if (points.some(({ foreground }) => foreground)) await this.#segmentPrompt({ frame, points });
    else this.endSelection();
  }

  /** Sets the box to the next smaller (-1) or larger (1) candidate, if there is one. */
  stepCandidate(step: -1 | 1): void {
    const selection = this.selection.value;
    if (selection) this.#applySelection({ ...selection, index: selection.index + step });
  }

  /** Discards the points and the other candidates, and keeps the box. */
  endSelection(): void {
    const { byResults } = this.#selections.value;
    byResults.delete(this.#activeResults.value);
    batch(() => {
      this.#selections.value = { byResults };
      this.#pendingPrompt.value = undefined;
    });
  }

  #setKeyframe(keyframe: Keyframe, field?: string): void {
    this.#targets.updateActive((target) => addKeyframe(target, keyframe), field);
    this.#scope.notices.dismiss("click");
    this.#playback.seek(keyframe.frame);
  }

  /** Sets the box to the chosen candidate, in one undo step. Does nothing if `selection.index` is out of range. */
  #applySelection(selection: PointSelection): void {
    const box = selection.candidates[selection.index];
    if (!box) return;
    batch(() => {
      this.setBox(selection.frame, box);
      const { byResults } = this.#selections.value;
      this.#selections.value = { byResults: byResults.set(this.#activeResults.value, selection) };
    });
  }

  /** Applies the model's best box for `prompt`, unless the user has done something else since. */
  async #segmentPrompt(prompt: PointPrompt): Promise<void> {
    const { engine, source, busy, disposed } = this.#scope;
    const isCurrent = (): boolean => this.#pendingPrompt.value === prompt && !disposed.aborted && !busy.value;
    this.#pendingPrompt.value = prompt;
    try {
      const tracker = await engine.getTrackerWorker();
      const ranked = await tracker.callWithSource(source, (api) =>
        api.findBoxesAt(prompt.frame, [...prompt.points]),
      );
      if (!isCurrent()) return;
      const candidates = ranked.toSorted((a, b) => a.w * a.h - b.w * b.h);
      if (ranked[0]) this.#applySelection({ ...prompt, candidates, index: candidates.indexOf(ranked[0]) });
      else this.#showNotice(() => t("No object was found there. Click elsewhere, or drag a box."));
    } catch (error) {
      if (!isCurrent()) return;
      this.#showNotice(() =>
        t("The click gave no box: {cause}. Drag one instead.", {
          cause: formatError(error).replace(/[.。]$/, ""),
        }),
      );
    } finally {
      if (this.#pendingPrompt.value === prompt) this.#pendingPrompt.value = undefined;
    }
  }

  #showNotice(getText: () => string): void {
    this.#scope.notices.show({ topic: "click", getText });
  }
}
