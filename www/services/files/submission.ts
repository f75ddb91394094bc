/** The HOT challenge's submission format. */
import type { Rect } from "vlhtrack";
import { formatCsvRows, roundCell } from "./csv.ts";
import { getChallengeName, type NamedSequence } from "./fileNames.ts";

const HEADER = ["ID", "x", "y", "width", "height"];

export interface SubmittedSequence {
  sequence: NamedSequence;
  boxes: [frame: number, box: Rect][];
}

export function toBoxCells({ x, y, w, h }: Rect): (number | null)[] {
  return [x, y, w, h].map((value) => roundCell(value, 2));
}

/** Unlike `createCsvBlob`, this never writes a byte order mark. */
export function createSubmissionBlob(sequences: SubmittedSequence[]): Blob {
  const chunks = sequences.map(({ sequence, boxes }) =>
    formatCsvRows(
      boxes.map(([frame, box]) => [`${getChallengeName(sequence)}_${frame}`, ...toBoxCells(box)]),
    ),
  );
  return new Blob([formatCsvRows([HEADER]), ...chunks], { type: "text/csv" });
}
