import type { Rect, Wasm } from "vlhtrack";
import { createCsvBlob, formatCsvRows } from "../../services/files/csv.ts";
import { type NamedSequence, sanitiseFileName } from "../../services/files/fileNames.ts";
import { createSubmissionBlob } from "../../services/files/submission.ts";
import type { SequenceResult } from "./records.ts";

export type TrackedSequence = [NamedSequence, SequenceResult];

const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Returns a ZIP with a `NAME.txt` per sequence, and `about.csv` with each one's provenance. */
export async function createBoxArchive(sequences: TrackedSequence[]): Promise<Blob> {
  const zip = new (await import("../../services/files/zip.ts")).ZipWriter();
  // Lower case, because the archive may be extracted on a case-insensitive file system.
  const usedFileNames = new Set<string>();
  const rows = [["sequence", "file", "mode", "model", "sentence"]];
  for (const [{ name }, { boxes, sentence, setup }] of sequences) {
    let fileName = sanitiseFileName(`${name}.txt`);
    for (let copyNumber = 2; usedFileNames.has(fileName.toLowerCase()); copyNumber++)
      fileName = sanitiseFileName(`${name} (${copyNumber}).txt`);
    usedFileNames.add(fileName.toLowerCase());
    await zip.add(fileName, encodeText(boxes));
    rows.push([name, fileName, setup.mode, `vlhtrack ${setup.release}, ${setup.weights}`, sentence]);
  }
  await zip.add("about.csv", new Uint8Array(await createCsvBlob([formatCsvRows(rows)]).arrayBuffer()));
  return zip.finish();
}

export function createSubmission(wasm: Wasm, sequences: TrackedSequence[]): Blob {
  return createSubmissionBlob(
    sequences.map(([sequence, { boxes }]) => ({
      sequence,
      boxes: wasm
        .parseBoxes(sequence.name, encodeText(boxes))
        .map((box, index): [number, Rect] => [index + 1, box ?? { x: 0, y: 0, w: 0, h: 0 }]),
    })),
  );
}
