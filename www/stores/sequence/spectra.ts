import { computed, signal } from "@preact/signals";
import type { Spectra, SpectraRequest } from "../../services/workers/protocol.ts";
import type { Point } from "../../ui/frame/geometry.ts";
import { coalesce } from "../coalesce.ts";
import type { DisplayStore } from "./display.ts";
import type { PlaybackStore } from "./playback.ts";
import { addEffect, dependOn, type SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

/** Reading spectra decodes the frame again, so it is throttled to this interval during playback and tracking. */
const THROTTLE_MS = 500;

/** A spectrum that stays in the plot on every frame, and where it was read. */
export interface PinnedSpectrum {
  values: ArrayLike<number>;
  frame: number;
  origin: { pixel: Point } | { targetId: number };
}

/** The spectra of the visible frame, which are read only while the spectrum plot is shown. */
export class SpectraStore {
  /** The pixel whose spectrum is plotted. */
  readonly probe = signal<Point | undefined>(undefined);
  readonly current = signal<Spectra>({});
  readonly pinned = signal<PinnedSpectrum | undefined>(undefined);
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #playback: PlaybackStore;

  constructor(scope: SequenceScope, targets: TargetStore, playback: PlaybackStore, display: DisplayStore) {
    const { viewOptions, busy, disposed } = scope;
    this.#scope = scope;
    this.#targets = targets;
    this.#playback = playback;
    const differenceBands = computed(() =>
      display.view.value === "difference" ? display.differenceBands.value : undefined,
    );
    const refresh = coalesce(async () => {
      if (disposed.aborted) return;
      const frame = playback.visibleFrame.value;
      const { box, lost } = targets.active.value.results.at(frame) ?? {};
      this.current.value = await this.#readSpectra({
        frame,
        pixel: this.probe.value,
        box: lost ? undefined : box,
        reference: this.pinned.value?.values,
        differenceBands: differenceBands.value,
      });
      if (busy.value || playback.playing.value)
        await new Promise((resolve) => setTimeout(resolve, THROTTLE_MS));
    });
    addEffect(scope, () => {
      if (!viewOptions.spectraVisible.value) return;
      dependOn(playback.visibleFrame, this.probe, this.pinned, targets.active, differenceBands);
      refresh();
    });
  }

  /** Pins the spectrum of `pixel` on the visible frame. */
  async pinPixel(pixel = this.probe.value): Promise<void> {
    const frame = this.#playback.visibleFrame.value;
    const { pixel: values } = await this.#readSpectra({ frame, pixel });
    if (pixel && values) this.pinned.value = { values, frame, origin: { pixel } };
  }

  /** Pins the mean spectrum of the active target on the visible frame. */
  async pinTarget(): Promise<void> {
    const frame = this.#playback.visibleFrame.value;
    const { id, results } = this.#targets.active.value;
    const { target: values } = await this.#readSpectra({ frame, box: results.at(frame)?.box });
    if (values) this.pinned.value = { values, frame, origin: { targetId: id } };
  }

  #readSpectra(request: SpectraRequest): Promise<Spectra> {
    const { engine, source } = this.#scope;
    return (
      engine
        .getViewerWorker()
        .then((viewer) => viewer.callWithSource(source, (api) => api.readSpectra(request)))
        // The viewer reports an unreadable frame, and the target panel an invalid box.
        .catch(() => ({}))
    );
  }
}
