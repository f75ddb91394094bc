import type { PickedFiles } from "../model/source.ts";
import { t } from "../ui/i18n/index.ts";

/** Chromium takes up to a millisecond to pass each file to a worker, so more would take minutes. */
const MAX_FILE_COUNT = 150_000;

/** Throws if there are too many files to open. */
export function checkFileCount({ files }: PickedFiles): void {
  if (files.length <= MAX_FILE_COUNT) return;
  throw new Error(
    t(
      "There are {count} files, and at most {limit} can be opened at once. Open a subfolder, or a ZIP of the folder.",
      {
        count: files.length,
        limit: MAX_FILE_COUNT,
      },
    ),
  );
}
