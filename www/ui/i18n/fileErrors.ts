import type { ErrorDetail } from "vlhtrack";
import { formatAmbiguity, formatChoiceLabel, formatFileError } from "./zh/fileErrors.ts";

/** Returns the Chinese message for a file error or an ambiguity, and `undefined` for any other `detail`. */
export function translateFileError(detail: ErrorDetail | undefined): string | undefined {
  if (detail?.kind === "file") return formatFileError(detail.data);
  if (detail?.kind === "ambiguous") return formatAmbiguity(detail.data);
  return undefined;
}

/** Returns the Chinese label of each choice of an ambiguity, in order, and `undefined` for any other `detail`. */
export function translateChoiceLabels(detail: ErrorDetail | undefined): string[] | undefined {
  if (detail?.kind !== "ambiguous") return undefined;
  return detail.data.choices.map(({ label }) => formatChoiceLabel(label));
}
