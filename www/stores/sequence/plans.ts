import { computed } from "@preact/signals";
import { findNextPendingFrame, removeStaleResults } from "../../model/plan.ts";
import { type Direction, isKeyframe } from "../../model/results.ts";
import { findStartKeyframe, type Target } from "../../model/target.ts";
import type { PlaybackStore } from "./playback.ts";
import type { SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

/** What tracking in one direction would do. */
export interface TrackingPlan {
  /** `retrack`: every frame has a result, so the active target is tracked again. */
  kind: "start" | "resume" | "retrack";
  /** The frame that tracking continues from. Undefined if there is no frame beyond it. */
  fromFrame: number | undefined;
  /** The targets, without the results that tracking would replace. */
  targets: readonly Target[];
}

/** Derives the tracking plans from the targets and the settings. */
export class PlanStore {
  /** Both plans are undefined during tracking, and until a target has a starting box. */
  readonly forward = computed(() => this.#createPlan(1));
  readonly backward = computed(() => this.#createPlan(-1));
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #playback: PlaybackStore;

  /** The number of the active target's boxes that were tracked from other keyframes or with other settings. */
  readonly staleBoxCount = computed<number>(() => {
    if (this.#scope.busy.value) return 0;
    const target = this.#targets.active.value;
    const options = {
      frameCount: this.#scope.info.frames,
      settings: this.#scope.settings.getTrackingSettings(target),
    };
    const cleanedForward = removeStaleResults(target, { ...options, direction: 1 });
    const cleaned = removeStaleResults(cleanedForward, { ...options, direction: -1 });
    return target.results.counts.boxCount - cleaned.results.counts.boxCount;
  });

  /** The playhead, if the active target has a correction there. It keeps plans from depending on every seek. */
  readonly #correctionAtPlayhead = computed(() => {
    const frame = this.#playback.playhead.value;
    return this.#targets.active.value.results.at(frame)?.kind === "correction" ? frame : undefined;
  });

  constructor(scope: SequenceScope, targets: TargetStore, playback: PlaybackStore) {
    this.#scope = scope;
    this.#targets = targets;
    this.#playback = playback;
  }

  getPlan(direction: Direction): TrackingPlan | undefined {
    return (direction === 1 ? this.forward : this.backward).value;
  }

  #createPlan(direction: Direction): TrackingPlan | undefined {
    const { busy, settings, info } = this.#scope;
    if (busy.value || !this.#targets.all.value.some(findStartKeyframe)) return undefined;
    const [active, frameCount] = [this.#targets.active.value, info.frames];
    const cleaned = this.#targets.all.value.map((target) =>
      removeStaleResults(target, {
        direction,
        frameCount,
        settings: settings.getTrackingSettings(target),
        correctionFrame: target === active ? this.#correctionAtPlayhead.value : undefined,
      }),
    );
    const pendingFrame = findNextPendingFrame(cleaned, direction, frameCount);
    if (pendingFrame) {
      const fromFrame = pendingFrame - direction;
      const startsAtKeyframe = cleaned.some(({ results }) => {
        const result = results.at(fromFrame);
        return result && isKeyframe(result) && !results.at(pendingFrame);
      });
      return { kind: startsAtKeyframe ? "start" : "resume", fromFrame, targets: cleaned };
    }
    if (!findStartKeyframe(active)) return undefined;
    const cleared = cleaned.map((target) =>
      target.id === active.id ? removeStaleResults(target, { direction, frameCount }) : target,
    );
    const firstFrame = findNextPendingFrame(cleared, direction, frameCount);
    return {
      kind: firstFrame ? "retrack" : "start",
      fromFrame: firstFrame && firstFrame - direction,
      targets: cleared,
    };
  }
}
