import { type Signal, signal } from "@preact/signals";
import type { Mode } from "vlhtrack";
import manifest from "../../pkg/package.json" with { type: "json" };
import type { Keyframe, TrackingSettings } from "../model/results.ts";
import { findStartKeyframe, findTrackedDescription, type Target } from "../model/target.ts";
import type { ProjectStore } from "../services/storage/projectStore.ts";
import type { CustomWeights, InitOptions } from "../services/workers/protocol.ts";

/** The version of vlhtrack, as recorded in results. */
export const RELEASE = manifest.version;

/** Stored results are matched to weights by this label, so its format must not change. */
export function formatWeightsLabel(weights: CustomWeights | undefined): string {
  if (!weights) return "built-in";
  const { name, size, lastModified } = weights.file;
  return `${name}, ${size} bytes, ${new Date(lastModified).toISOString()}`;
}

/** The tracker settings that apply to the whole page. */
export class SettingsStore {
  readonly mode: Signal<Mode>;
  /** Undefined for the built-in weights. */
  readonly customWeights = signal<CustomWeights | undefined>(undefined);
  /** Whether new runs and measured descriptions use the grounding model. It is set once that has been loaded. */
  readonly usesGrounding = signal(false);
  readonly #forcedMode: Mode | undefined;
  #lastWeightsId = 0;

  /** `forcedMode` comes from the URL, and takes precedence over the mode of a restored project. */
  constructor(forcedMode?: Mode) {
    this.#forcedMode = forcedMode;
    this.mode = signal(forcedMode ?? "full");
  }

  restoreMode(mode: Mode): void {
    this.mode.value = this.#forcedMode ?? mode;
  }

  /** Restores the mode of the last visit, unless the user changes it first, and stores each later change. */
  async syncMode(store: Pick<ProjectStore, "loadMode" | "saveMode">): Promise<void> {
    const initialMode = this.mode.peek();
    let lastMode = initialMode;
    // Storage errors are reported when work is saved.
    this.mode.subscribe((mode) => {
      if (mode !== lastMode) store.saveMode(mode).catch(() => undefined);
      lastMode = mode;
    });
    const storedMode = await store.loadMode().catch(() => undefined);
    if (storedMode && this.mode.peek() === initialMode) this.restoreMode(storedMode);
  }

  selectWeights(file: File): void {
    this.customWeights.value = { file, id: ++this.#lastWeightsId };
  }

  /** Returns everything that the user can set and that changes the boxes of a target. */
  getTrackingSettings({ text, override }: Target): TrackingSettings {
    const weights = formatWeightsLabel(this.customWeights.value);
    return { weights, mode: this.mode.value, text: text.trim(), override };
  }

  /** Returns the options that initialise a tracker for a target at a keyframe. */
  getInitOptions(target: Target, { frame, box }: Keyframe): InitOptions {
    const { text, override } = target;
    const usesGrounding = this.usesGrounding.value;
    // A correction is measured anew, unless its sentence is searched for: that must be the one on the screen.
    const keepsDescription = usesGrounding || frame === findStartKeyframe(target)?.frame;
    return {
      frame,
      box,
      text: text.trim(),
      mode: this.mode.value,
      weights: this.customWeights.value,
      bands: override ?? undefined,
      measuredDescription: keepsDescription ? findTrackedDescription(target) : undefined,
      usesGrounding,
    };
  }
}
