import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { SequenceInfo } from "vlhtrack";
import { type BandPair, type DisplayOptions, FALSE_COLOUR } from "../../model/display.ts";
import { findCurrentRun } from "../../model/plan.ts";
import type { BandTriple } from "../../model/results.ts";
import { findStartKeyframe } from "../../model/target.ts";
import type { SequenceScope } from "./scope.ts";
import type { TargetPreviewStore } from "./targetPreview.ts";
import type { TargetStore } from "./targets.ts";

/** A cube with fewer bands has no signature. */
const MIN_SIGNATURE_BANDS = 6;

export type ViewName = "colour" | "selected" | "band" | "triple" | "difference" | "signature" | "mosaic";

/** How the viewer renders a cube. */
export class DisplayStore {
  readonly requestedView = signal<ViewName>("colour");
  readonly singleBand: Signal<number>;
  readonly rgbBands: Signal<BandTriple>;
  readonly differenceBands: Signal<BandPair>;
  /** The percentile at which the contrast stretch saturates. */
  readonly clipPercent = signal(FALSE_COLOUR.clip);
  readonly #info: SequenceInfo;
  readonly #targets: TargetStore;
  readonly #preview: TargetPreviewStore;
  readonly #settings: SequenceScope["settings"];
  readonly #playhead: ReadonlySignal<number>;

  /** The bands that the active target is tracked with at the playhead. The tracker may have selected them again. */
  readonly selectedBands = computed<number[] | undefined>(() => {
    const target = this.#targets.active.value;
    const run = findCurrentRun(
      target.results,
      this.#playhead.value,
      this.#settings.getTrackingSettings(target),
    );
    return target.override ?? run?.bands ?? this.#preview.active.value?.result?.bands.selected;
  });

  /** `requestedView`, or false colour while that is unavailable. */
  readonly view = computed<ViewName>(() =>
    this.isAvailable(this.requestedView.value) ? this.requestedView.value : "colour",
  );

  // Going through JSON keeps the same object while the options are equal, so that nothing is rendered again.
  readonly #optionsJson = computed(() => JSON.stringify(this.#getOptions(this.view.value)));
  readonly options = computed<DisplayOptions>(() => JSON.parse(this.#optionsJson.value));

  constructor(
    { info, settings }: SequenceScope,
    targets: TargetStore,
    preview: TargetPreviewStore,
    playhead: ReadonlySignal<number>,
  ) {
    this.#settings = settings;
    this.#playhead = playhead;
    this.#info = info;
    this.#targets = targets;
    this.#preview = preview;
    const lastBand = info.bands - 1;
    this.singleBand = signal(lastBand >> 1);
    this.rgbBands = signal([lastBand, lastBand >> 1, 0]);
    this.differenceBands = signal([lastBand, 0]);
  }

  isAvailable(view: ViewName): boolean {
    return this.#getOptions(view) !== undefined;
  }

  /** Returns undefined if the data that `view` needs is missing. */
  #getOptions(view: ViewName): DisplayOptions | undefined {
    const clip = this.clipPercent.value;
    switch (view) {
      case "colour":
        return { kind: "colour", clip };
      case "selected":
        return this.selectedBands.value && { kind: "bands", bands: this.selectedBands.value, clip };
      case "band":
        return { kind: "bands", bands: [this.singleBand.value], clip };
      case "triple":
        return { kind: "bands", bands: this.rgbBands.value, clip };
      case "difference":
        return this.#info.bands > 1 ? { kind: "difference", bands: this.differenceBands.value } : undefined;
      case "signature": {
        const start = this.#preview.active.value?.result && findStartKeyframe(this.#targets.active.value);
        return start && this.#info.bands >= MIN_SIGNATURE_BANDS ? { kind: "signature", ...start } : undefined;
      }
      case "mosaic":
        return this.#info.mosaic ? { kind: "mosaic", clip } : undefined;
    }
  }
}
