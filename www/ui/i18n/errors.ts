import { type AmbiguityError, getErrorDetail, messageOf } from "vlhtrack";
import { translateChoiceLabels, translateFileError } from "./fileErrors.ts";
import { language } from "./index.ts";

/** Returns the message of `error` in `language`. An error that has no translation stays in English. */
export function formatError(error: unknown): string {
  const translation = language.value === "zh" ? translateFileError(getErrorDetail(error)) : undefined;
  return translation ?? messageOf(error);
}

/** Returns the label of each of `error.choices` in `language`. */
export function formatChoiceLabels(error: AmbiguityError): string[] {
  const translations = language.value === "zh" ? translateChoiceLabels(getErrorDetail(error)) : undefined;
  return translations ?? error.choices.map(({ label }) => label);
}
