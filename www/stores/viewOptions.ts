import { signal } from "@preact/signals";

export type OverlayName = keyof ViewOptionsStore["overlays"];

/** The viewer's toggles, which keep their values from one sequence to the next. */
export class ViewOptionsStore {
  readonly overlays = { box: signal(true), mask: signal(true), trail: signal(true), truth: signal(true) };
  readonly spectraVisible = signal(false);
}
