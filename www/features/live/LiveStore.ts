import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Rect } from "vlhtrack";
import { clipBox } from "../../model/box.ts";
import type { PackedMask } from "../../model/mask.ts";
import type { CameraFrame } from "../../model/source.ts";
import type { TrackerWorker } from "../../services/workers/TrackerWorker.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";
import type { AppStores } from "../../stores/appStores.ts";
import { prepareGrounding } from "../../stores/grounding.ts";
import { dependOn } from "../../stores/sequence/scope.ts";
import type { DownloadStep } from "../../ui/components/GroundingDownload.tsx";
import { isCompleteRect } from "../../ui/components/RectFields.tsx";
import type { Point } from "../../ui/frame/geometry.ts";
import { formatError } from "../../ui/i18n/errors.ts";
import { t } from "../../ui/i18n/index.ts";
import { BoxLog } from "./BoxLog.ts";
import type { Camera } from "./Camera.ts";
import { CameraStore } from "./CameraStore.ts";
import { LiveTracker } from "./LiveTracker.ts";
import { type FrameRates, RateMeter } from "./RateMeter.ts";

export interface LiveResult {
  box: Rect;
  mask?: PackedMask | null;
  /** Undefined for the marked box. */
  confidence?: number;
  lost?: boolean;
}

/** The frame on the screen. */
export interface VisibleFrame {
  frame: CameraFrame;
  frameNumber: number;
  /** When it was read, in milliseconds since the Unix epoch. */
  timeMs: number;
  /** In cube pixels. */
  image: ImageData;
  result?: LiveResult;
}

/** While it is "frozen" or "starting", the visible frame does not change, so that a target can be marked on it. */
export type LivePhase = "preview" | "frozen" | "starting" | "tracking";

/** How to get a target's first box. */
interface Marking {
  /** Resolves to the worker, once it has the models that `findBoxes` needs. */
  getWorker?: (cancelled: AbortSignal) => Promise<WorkerClient<TrackerWorker>>;
  /** Resolves to the candidates on `frame`, best first. */
  findBoxes: (worker: WorkerClient<TrackerWorker>, frame: CameraFrame) => Promise<Rect[]>;
  /** The message for no candidates. */
  getAbsentText?: () => string;
}

/** Shows a camera's frames, and tracks one target in them. */
export class LiveStore {
  readonly cameraStore = new CameraStore();
  readonly boxLog = new BoxLog();
  readonly phase = signal<LivePhase>("preview");
  readonly visible = signal<VisibleFrame | undefined>(undefined);
  readonly rates = signal<FrameRates | undefined>(undefined);
  readonly text = signal("");
  readonly typedBox = signal<Partial<Rect>>({});
  /** The part of `typedBox` inside the visible frame, if it is complete and has an area there. */
  readonly clippedBox = computed(() => {
    const [box, image] = [this.typedBox.value, this.visible.value?.image];
    return image && isCompleteRect(box) ? clipBox(box, image) : undefined;
  });
  readonly downloadStep = signal<DownloadStep | undefined>(undefined);
  /** Returns why the last target did not start or has stopped, in the current language. */
  readonly getErrorText = signal<(() => string) | undefined>(undefined);
  readonly #stores: AppStores;
  readonly #onTracked: () => void;
  /** Aborted when the phase returns to "preview". Results that arrive after that are dropped. */
  #attempt = new AbortController();
  #tracker?: LiveTracker;
  #targetNumber = 0;
  #meter = new RateMeter();

  /** `onTracked` is called when a target that was tracked stops. */
  constructor(stores: AppStores, onTracked: () => void) {
    this.#stores = stores;
    this.#onTracked = onTracked;
    const { camera, mosaic } = this.cameraStore;
    effect(() => {
      dependOn(camera, mosaic);
      untracked(() => this.resumePreview());
      this.visible.value = undefined;
    });
    camera.subscribe((opened) => opened && this.#processFrames(opened));
  }

  freeze(): void {
    if (this.phase.value === "preview") this.phase.value = "frozen";
  }

  /** Ends the target, or the attempt to start one. Its boxes stay in `boxLog`. */
  resumePreview(getErrorText?: () => string): void {
    if (this.#tracker) this.#onTracked();
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.#tracker = undefined;
    this.#meter = new RateMeter();
    batch(() => {
      this.phase.value = "preview";
      this.rates.value = undefined;
      this.downloadStep.value = undefined;
      this.getErrorText.value = getErrorText;
    });
  }

  /** Tracks the object in `box` on the visible frame. */
  trackBox(box: Rect): Promise<void> {
    return this.#startTarget({ findBoxes: async () => [box] });
  }

  /** Tracks the object at `pixel` on the visible frame. */
  trackObjectAt({ x, y }: Point): Promise<void> {
    const point = { x: x + 0.5, y: y + 0.5, foreground: true };
    return this.#startTarget({
      findBoxes: (worker, frame) => worker.callWithSource(frame, (api) => api.findBoxesAt(1, [point])),
      getAbsentText: () => t("No object was found there. Click elsewhere, or drag a box."),
    });
  }

  /** Tracks the object that best fits `text`. It asks before it downloads the grounding model. */
  trackDescribedObject(): Promise<void> {
    const text = this.text.value.trim();
    return this.#startTarget({
      getWorker: (cancelled) =>
        prepareGrounding(
          this.#stores,
          (step) => {
            if (!cancelled.aborted) this.downloadStep.value = step;
          },
          cancelled,
        ),
      findBoxes: async (worker, frame) =>
        (await worker.callWithSource(frame, (api) => api.findObjects(1, text, {}))).map(({ box }) => box),
      getAbsentText: () => t("Nothing in view fits “{text}”.", { text }),
    });
  }

  async #startTarget({ getWorker, findBoxes, getAbsentText }: Marking): Promise<void> {
    const { engine, settings, activity, workspace } = this.#stores;
    const [camera, wasFrozen] = [this.cameraStore.camera.value, this.phase.value === "frozen"];
    let visible = this.visible.value;
    if (!camera || !visible) return;
    this.resumePreview();
    this.phase.value = "starting";
    const { signal: cancelled } = this.#attempt;
    // A run in the workbench would take turns with the camera in the same worker.
    if (workspace.busy.value) workspace.sequence.value?.tracking.pause();
    try {
      const worker = await (getWorker ?? engine.getTrackerWorker)(cancelled);
      cancelled.throwIfAborted();
      // Loading a model can take minutes, and the user has not chosen this frame.
      if (!wasFrozen) visible = await this.#processFrame(camera);
      const [box] = await findBoxes(worker, visible.frame);
      cancelled.throwIfAborted();
      if (!box) return this.resumePreview(getAbsentText);
      this.visible.value = { ...visible, result: { box } };
      const tracker = new LiveTracker(worker, visible.frame, cancelled);
      const { isBlank } = await tracker
        .init({
          box,
          text: this.text.value.trim(),
          mode: settings.mode.value,
          weights: settings.customWeights.value,
          usesGrounding: settings.usesGrounding.value,
        })
        .finally(() => activity.report(undefined));
      cancelled.throwIfAborted();
      if (isBlank)
        return this.resumePreview(() =>
          t(
            "This frame is uniform around the box, so there is nothing to track. Mark the target on another frame.",
          ),
        );
      this.#tracker = tracker;
      // The target has left that box, and a sentence is searched for only while no box is typed.
      this.typedBox.value = {};
      this.#targetNumber += 1;
      this.#logBox(visible, { box });
      this.phase.value = "tracking";
    } catch (error) {
      if (!cancelled.aborted) this.resumePreview(() => formatError(error));
    }
  }

  /** Processes the latest frame each time that the previous one is done, until `camera` is closed. */
  async #processFrames(camera: Camera): Promise<void> {
    let frameNumber = 0;
    while (await camera.waitForFrameAfter(frameNumber)) {
      frameNumber = camera.frameNumber;
      const phase = this.phase.value;
      if (phase === "frozen" || phase === "starting") continue;
      const { signal: cancelled } = this.#attempt;
      try {
        const visible = await this.#processFrame(camera);
        if (!cancelled.aborted && this.phase.value === phase) this.#showFrame(visible);
      } catch (error) {
        if (cancelled.aborted) continue;
        // Without a target, the frame itself is unreadable, and the next one would be too.
        if (phase === "preview") this.cameraStore.stop();
        this.resumePreview(() => formatError(error));
      }
    }
  }

  async #processFrame(camera: Camera): Promise<VisibleFrame> {
    const frame: CameraFrame = {
      kind: "camera",
      image: camera.readImage(),
      mosaic: this.cameraStore.mosaic.value,
    };
    const [tracker, frameNumber, timeMs] = [this.#tracker, camera.frameNumber, Date.now()];
    const viewer = await this.#stores.engine.getViewerWorker();
    // The frame is decoded first, and then rendered while the other worker tracks it.
    const [result, image] = await Promise.all([
      tracker?.update(viewer, frame),
      frame.mosaic ? viewer.call((api) => api.renderCameraFrame(frame)) : frame.image,
    ]);
    return { frame, frameNumber, timeMs, image, result };
  }

  #showFrame(visible: VisibleFrame): void {
    batch(() => {
      this.visible.value = visible;
      this.rates.value = this.#meter.recordFrame(visible.frameNumber, visible.timeMs);
      if (visible.result) this.#logBox(visible, visible.result);
    });
  }

  #logBox({ frameNumber, timeMs }: VisibleFrame, result: LiveResult): void {
    this.boxLog.addBox({ ...result, targetNumber: this.#targetNumber, frameNumber, timeMs });
  }
}
