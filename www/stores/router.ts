import type { ReadonlySignal } from "@preact/signals";
import type { Language } from "../ui/i18n/index.ts";

export type Route = "workbench" | "live" | "benchmarks" | "lessons";

/** The state that the URL holds. app/router.ts implements it on the History API. */
export interface Router {
  readonly route: ReadonlySignal<Route>;
  /** Returns the relative URL of `route`, with the current device, mode and language parameters. */
  getUrl(route: Route): string;
  navigate(route: Route): void;
  /** Shows the workbench in a history entry for the open sequence, so that Back leaves the sequence. */
  enterSequence(): void;
  /** Makes the current history entry one for the welcome screen. */
  leaveSequence(): void;
  /** Calls `listener` when Back or Forward reaches an entry of the workbench. */
  onWorkbenchTraversal(listener: (isSequenceEntry: boolean) => void): void;
  /** The language is stored in the URL, so that it survives a reload and is part of a shared link. */
  setLanguage(language: Language): void;
}
