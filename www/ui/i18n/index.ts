import { signal } from "@preact/signals";
import { benchmarks } from "./zh/benchmarks.ts";
import { course } from "./zh/course.ts";
import { labels } from "./zh/labels.ts";
import { lessons } from "./zh/lessons.ts";
import { live } from "./zh/live.ts";
import { search } from "./zh/search.ts";
import { spectra } from "./zh/spectra.ts";
import { workbench } from "./zh/workbench.ts";

const CHINESE = {
  ...course,
  ...lessons,
  ...workbench,
  ...live,
  ...search,
  ...spectra,
  ...benchmarks,
  ...labels,
};

export type Language = "en" | "zh";

/** An English phrase is its own key, so a phrase with no translation does not compile. */
export type Phrase = keyof typeof CHINESE;

/** The language of `t`. The router sets it from the URL, or from the browser's preference. */
export const language = signal<Language>("en");

/** Maps a BCP 47 language tag to a supported language. English is the fallback. */
export function resolveLanguage(tag: string): Language {
  return tag.toLowerCase().startsWith("zh") ? "zh" : "en";
}

/** Translates `phrase` into `language`, and replaces each `{name}` with `values[name]`. */
export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const template: string = language.value === "zh" ? CHINESE[phrase] : phrase;
  return template.replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));
}
