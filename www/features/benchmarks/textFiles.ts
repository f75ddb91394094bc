import { t } from "../../ui/i18n/index.ts";
import type { TextFile } from "./records.ts";

export const MAX_TEXT_FILE_BYTES = 20e6;

export async function readTextFile(file: File, name = file.name): Promise<TextFile> {
  if (file.size > MAX_TEXT_FILE_BYTES)
    throw new Error(t("{name} is over 20 MB, which is too large for a text file.", { name }));
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}
