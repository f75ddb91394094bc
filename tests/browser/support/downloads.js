import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { unzipSync } from "fflate";
import Papa from "papaparse";

/** Clicks `button` and returns the name and bytes of the file that it downloads. */
export async function captureDownload(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Returns a map of each path in a ZIP archive to its contents. */
export function readZipFiles(bytes) {
  return new Map(Object.entries(unzipSync(bytes)).map(([path, contents]) => [path, Buffer.from(contents)]));
}

/** As `readZipFiles`, for a directory. */
export function readDirectoryFiles(directory) {
  const paths = readdirSync(directory, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );
  return new Map(paths.map((path) => [relative(directory, path), readFileSync(path)]));
}

export function parseCsv(bytes) {
  return Papa.parse(new TextDecoder().decode(bytes), { header: true, skipEmptyLines: true }).data;
}
