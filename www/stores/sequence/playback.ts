import { batch, computed, type Signal, signal } from "@preact/signals";
import { type DisplayOptions, FALSE_COLOUR } from "../../model/display.ts";
import { coalesce } from "../coalesce.ts";
import type { DisplayStore } from "./display.ts";
import { addEffect, dependOn, type SequenceScope } from "./scope.ts";
import type { TimingStore } from "./timings.ts";

/** The frame rate of HOT's cameras, used where the files declare none. */
const DEFAULT_FRAME_RATE = 25;

type RenderedFrame = { frame: number; display: DisplayOptions } & ({ image: ImageData } | { error: unknown });

/** The playhead, and the image on the screen. */
export class PlaybackStore {
  /** The number of the frame that the user asked for. */
  readonly playhead: Signal<number>;
  readonly playing = signal(false);
  /** The frame on the screen, which lags behind `playhead` while a frame is decoded. Overlays follow this one. */
  readonly rendered: Signal<RenderedFrame>;
  readonly visibleFrame = computed(() => this.rendered.value.frame);
  readonly #scope: SequenceScope;
  readonly #display: DisplayStore;
  readonly #timings: TimingStore;

  /** True while the image on the screen was rendered with earlier display options. */
  readonly isImageStale = computed(
    () => JSON.stringify(this.rendered.value.display) !== JSON.stringify(this.#display.options.value),
  );

  constructor(scope: SequenceScope, display: DisplayStore, timings: TimingStore, playhead: Signal<number>) {
    this.playhead = playhead;
    this.#scope = scope;
    this.#display = display;
    this.#timings = timings;
    this.rendered = signal({ frame: 1, display: FALSE_COLOUR, image: scope.firstImage });
    addEffect(scope, () => {
      dependOn(this.playhead, display.options);
      this.#renderPlayhead();
    });
    addEffect(scope, () => {
      if (!this.playing.value) return undefined;
      const timer = setInterval(
        () => this.#advancePlayhead(),
        1000 / (scope.frameRate ?? DEFAULT_FRAME_RATE),
      );
      return () => clearInterval(timer);
    });
  }

  /** Stops playback, and moves the playhead to `frame`, clamped to the sequence. */
  seek(frame: number): void {
    batch(() => {
      this.playing.value = false;
      this.playhead.value = Math.max(1, Math.min(frame, this.#scope.info.frames));
    });
  }

  /** Playing from the last frame rewinds first. */
  togglePlaying(): void {
    batch(() => {
      if (!this.playing.value && this.playhead.value === this.#scope.info.frames) this.playhead.value = 1;
      this.playing.value = !this.playing.value;
    });
  }

  #advancePlayhead(): void {
    if (this.playhead.value >= this.#scope.info.frames) this.playing.value = false;
    else this.playhead.value += 1;
  }

  /** Renders one frame at a time, and drops the frames that the playhead passed meanwhile. */
  readonly #renderPlayhead = coalesce(async () => {
    if (this.#scope.disposed.aborted) return;
    this.rendered.value = await this.#renderFrame(this.playhead.value, this.#display.options.value);
  });

  async #renderFrame(frame: number, display: DisplayOptions): Promise<RenderedFrame> {
    const { engine, source, firstImage } = this.#scope;
    if (frame === 1 && display.kind === "colour" && display.clip === FALSE_COLOUR.clip)
      return { frame, display, image: firstImage };
    try {
      const viewer = await engine.getViewerWorker();
      const startTime = performance.now();
      const image = await viewer.callWithSource(source, (api) => api.renderFrame(frame, display));
      this.#timings.recordRender(performance.now() - startTime);
      return { frame, display, image };
    } catch (error) {
      return { frame, display, error };
    }
  }
}
