import { type Signal, signal } from "@preact/signals";

/** Held in memory until the tab is closed or reloaded, and never stored. */
export interface LlmSettings {
  readonly serverAddress: Signal<string>;
  readonly modelName: Signal<string>;
}

export function createLlmSettings(): LlmSettings {
  return { serverAddress: signal(""), modelName: signal("") };
}
