import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Rect, SearchOptions } from "vlhtrack";
import { addKeyframe, createTarget, findStartKeyframe, type Target } from "../../model/target.ts";
import { scanFrames } from "../../services/scanFrames.ts";
import type { DownloadStep } from "../../ui/components/GroundingDownload.tsx";
import { prepareGrounding } from "../grounding.ts";
import type { PlaybackStore } from "./playback.ts";
import { addEffect, dependOn, type SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";
import type { TrackingStore } from "./tracking.ts";

export type SearchState =
  | DownloadStep
  | { kind: "searching" }
  /** `frame` is the furthest that the scan has reached. */
  | { kind: "scanning"; frame: number }
  /** `candidates` is best first, and never empty. */
  | { kind: "found"; frame: number; candidates: readonly Rect[] }
  /** If `isScanned`, nothing was found after `frame` either. */
  | { kind: "absent"; frame: number; isScanned: boolean }
  | { kind: "failed"; error: unknown; retry: () => void };

/** Resolves to the search's final state. `findBoxes` rejects once the search is cancelled. */
type SearchTask = (
  findBoxes: (frame: number, options: SearchOptions) => Promise<Rect[]>,
  setState: (state: SearchState) => void,
) => Promise<SearchState>;

/** Finds the objects that the active target's description names, and turns them into targets. */
export class SearchStore {
  readonly #state = signal<SearchState | undefined>(undefined);
  readonly state: ReadonlySignal<SearchState | undefined> = this.#state;
  /** True while a search is waiting for the network or the model, rather than for the user. */
  readonly isRunning = computed(() =>
    ["download", "searching", "scanning"].includes(this.#state.value?.kind ?? ""),
  );
  readonly text = computed(() => this.#targets.active.value.text.trim());
  /** True if the active target has a description and no box. */
  readonly needsBox = computed(
    () => this.text.value !== "" && !findStartKeyframe(this.#targets.active.value),
  );
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #playback: PlaybackStore;
  readonly #tracking: TrackingStore;
  #controller = new AbortController();

  constructor(scope: SequenceScope, targets: TargetStore, playback: PlaybackStore, tracking: TrackingStore) {
    this.#scope = scope;
    this.#targets = targets;
    this.#playback = playback;
    this.#tracking = tracking;
    // A search belongs to the active target as it was, so any change to it, or the start of a run, ends the search.
    addEffect(scope, () => {
      dependOn(targets.active, scope.busy);
      return () => this.cancel();
    });
  }

  /** Searches the visible frame. With `tracksBest`, it takes the best candidate and tracks. It never rejects. */
  async find({ tracksBest = false } = {}): Promise<void> {
    if (!this.text.value || this.#scope.busy.value) return;
    const frame = this.#playback.visibleFrame.value;
    this.#playback.seek(frame);
    const state = await this.#runSearch(
      async (findBoxes) => {
        const candidates = await findBoxes(frame, { skipTiles: false });
        return candidates.length > 0
          ? { kind: "found", frame, candidates }
          : { kind: "absent", frame, isScanned: false };
      },
      () => this.find({ tracksBest }),
    );
    if (!tracksBest || state?.kind !== "found") return;
    this.takeCandidates([0]);
    await this.#tracking.track();
  }

  /** Searches the frames after `missFrame`, and seeks to the first with a candidate. It never rejects. */
  async scanAhead(missFrame: number): Promise<void> {
    const state = await this.#runSearch(
      async (findBoxes, setState) => {
        let furthestFrame = missFrame;
        const hit = await scanFrames(missFrame, this.#scope.info.frames, (frame) => {
          furthestFrame = Math.max(furthestFrame, frame);
          setState({ kind: "scanning", frame: furthestFrame });
          return findBoxes(frame, { skipTiles: true });
        });
        return hit
          ? { kind: "found", frame: hit.frame, candidates: hit.matches }
          : { kind: "absent", frame: missFrame, isScanned: true };
      },
      () => this.scanAhead(missFrame),
    );
    if (state?.kind === "found") this.#playback.seek(state.frame);
  }

  /** Gives the first of the candidates at `indices` to the active target, and each other to a new one, in one undo step. */
  takeCandidates(indices: readonly number[]): void {
    const state = this.#state.value;
    if (state?.kind !== "found") return;
    const { frame, candidates } = state;
    const [activeBox, ...otherBoxes] = indices.flatMap((index) => candidates[index] ?? []);
    if (!activeBox) return;
    const [all, active] = [this.#targets.all.value, this.#targets.active.value];
    const nextId = Math.max(...all.map(({ id }) => id)) + 1;
    const newTargets = otherBoxes.map(
      (box, index): Target =>
        addKeyframe({ ...createTarget(nextId + index), text: active.text }, { frame, box }),
    );
    const updated = all.map((target) =>
      target === active ? addKeyframe(target, { frame, box: activeBox }) : target,
    );
    batch(() => {
      this.#targets.replaceAll([...updated, ...newTargets]);
      this.#playback.seek(frame);
    });
  }

  /** Stops any download or search, and discards the candidates. A worker call in progress still completes. */
  cancel(): void {
    this.#controller.abort();
    this.#state.value = undefined;
  }

  /** Replaces the current search. Resolves to its final state, or to undefined if it is cancelled. */
  async #runSearch(task: SearchTask, retry: () => void): Promise<SearchState | undefined> {
    const { source, activity } = this.#scope;
    const text = this.text.value;
    this.#controller.abort();
    this.#controller = new AbortController();
    const cancelled = this.#controller.signal;
    const setState = (state: SearchState = { kind: "searching" }): void => {
      if (!cancelled.aborted) this.#state.value = state;
    };
    setState();
    try {
      const worker = await prepareGrounding(this.#scope, setState, cancelled);
      const findBoxes = async (frame: number, options: SearchOptions): Promise<Rect[]> => {
        const objects = await worker
          .callWithSource(source, (api) => api.findObjects(frame, text, options))
          .finally(() => activity.report(undefined));
        cancelled.throwIfAborted();
        return objects.map(({ box }) => box);
      };
      setState(await task(findBoxes, setState));
    } catch (error) {
      setState({ kind: "failed", error, retry });
    }
    return cancelled.aborted ? undefined : this.#state.value;
  }
}
