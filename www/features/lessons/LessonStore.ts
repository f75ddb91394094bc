import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import {
  createWorkerProvider,
  type WorkerClient,
  type WorkerProvider,
} from "../../services/workers/WorkerClient.ts";
import type { AppStores } from "../../stores/appStores.ts";
import type { SequenceStore } from "../../stores/sequence/SequenceStore.ts";
import type { Lesson } from "./course/lesson.ts";
import type { LessonMemory } from "./LessonMemory.ts";
import { changeScene, formatLessonLink, type LessonState, parseLessonLink } from "./link.ts";
import type { SceneChoice } from "./scenes.ts";
import type { Settings } from "./settings.ts";
import type { ExperimentWorker } from "./workers/ExperimentWorker.ts";

/** Browsers rate-limit `history.replaceState`, so it cannot be called on every move of a slider. */
const URL_DEBOUNCE_MS = 350;

const CLOSED_MESSAGE = "the lessons were closed";

type Dependencies = Pick<AppStores, "router" | "engine" | "workspace">;

/** The lesson state, synchronised with the URL, and the lessons' worker. It lives while the lessons are shown. */
export class LessonStore {
  readonly state: ReadonlySignal<LessonState>;
  /** The workbench's sequence, if the lesson runs on that. */
  readonly userSequence: ReadonlySignal<SequenceStore | undefined>;
  readonly getWorker: WorkerProvider<ExperimentWorker> = createWorkerProvider(() => this.#startWorker());
  readonly #dependencies: Dependencies;
  readonly #memory: LessonMemory;
  readonly #state: Signal<LessonState>;
  readonly #lifetime = new AbortController();
  readonly #disposeEffect: () => void;
  #worker?: WorkerClient<ExperimentWorker>;

  constructor(dependencies: Dependencies, memory: LessonMemory) {
    this.#memory = memory;
    this.#dependencies = dependencies;
    const { router, workspace } = dependencies;
    // The router's new entry has no state, unlike one that Back or Forward returns to.
    const latestState = history.state ? undefined : memory.getLatestState(workspace.sequence.peek());
    this.#state = signal(latestState ?? this.#readUrl());
    this.state = this.#state;
    this.userSequence = computed(() =>
      this.state.value.isUserSequence ? workspace.sequence.value : undefined,
    );
    const onPopState = (): void => {
      // An entry of another page holds no lesson.
      if (router.route.peek() === "lessons") this.#state.value = this.#readUrl();
    };
    addEventListener("popstate", onPopState, { signal: this.#lifetime.signal });
    this.#disposeEffect = effect(() => {
      const state = this.state.value;
      if (router.route.value !== "lessons") return undefined;
      memory.record(state, workspace.sequence.peek());
      const timer = setTimeout(() => this.#writeUrl("replaceState", state), URL_DEBOUNCE_MS);
      return () => clearTimeout(timer);
    });
  }

  getLink(state: LessonState): URL {
    return formatLessonLink(new URL(this.#dependencies.router.getUrl("lessons"), location.href), state);
  }

  /** Opens `lesson` as a new history entry. */
  openLesson(lesson: Lesson): void {
    const previous = this.state.peek();
    this.#writeUrl("replaceState", previous);
    this.#state.value = this.#memory.getOpeningState(lesson, previous.isUserSequence);
    this.#writeUrl("pushState", this.state.peek());
  }

  updateSettings(changes: Partial<Settings>): void {
    const state = this.state.peek();
    this.#state.value = { ...state, settings: { ...state.settings, ...changes } };
  }

  selectScene(scene: SceneChoice, isUserSequence: boolean): void {
    this.#state.value = changeScene(this.state.peek(), scene, isUserSequence);
  }

  /** Stops synchronising with the URL, and terminates the worker to release its memory. */
  dispose(): void {
    this.#lifetime.abort();
    this.#disposeEffect();
    this.#worker?.close(CLOSED_MESSAGE);
  }

  #readUrl(): LessonState {
    const hasSequence = this.#dependencies.workspace.sequence.peek() !== undefined;
    return parseLessonLink(new URL(location.href), hasSequence && Boolean(history.state?.isUserSequence));
  }

  /** `isUserSequence` goes in the history entry and not in the URL, as it has no meaning in another tab. */
  #writeUrl(method: "pushState" | "replaceState", state: LessonState): void {
    history[method]({ isUserSequence: state.isUserSequence }, "", this.getLink(state));
  }

  async #startWorker(): Promise<WorkerClient<ExperimentWorker>> {
    // An experiment that is still running after `dispose` must not restart the worker.
    if (this.#lifetime.signal.aborted) throw new Error(CLOSED_MESSAGE);
    this.#worker = await this.#dependencies.engine.startSequenceWorker<ExperimentWorker>("lessons");
    if (this.#lifetime.signal.aborted) this.#worker.close(CLOSED_MESSAGE);
    return this.#worker;
  }
}
