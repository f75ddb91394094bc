import { computed, signal } from "@preact/signals";
import type { Rect } from "vlhtrack";
import { createCsvBlob, formatCsvRows, roundCell } from "../../services/files/csv.ts";
import { toBoxCells } from "../../services/files/submission.ts";

const HEADER = ["target", "frame", "time", "x", "y", "width", "height", "confidence", "lost"];

export interface LoggedBox {
  /** Each box that the user marks starts a target with the next number. */
  targetNumber: number;
  frameNumber: number;
  /** When the frame was read, in milliseconds since the Unix epoch. */
  timeMs: number;
  box: Rect;
  /** Undefined for the marked box. */
  confidence?: number;
  lost?: boolean;
}

/** The boxes of every live target, in memory only. */
export class BoxLog {
  readonly rowCount = signal(0);
  readonly #exportedCount = signal(0);
  readonly hasUnexportedRows = computed(() => this.rowCount.value > this.#exportedCount.value);
  readonly #rows: string[] = [];

  addBox({ targetNumber, frameNumber, timeMs, box, confidence, lost = false }: LoggedBox): void {
    const time = new Date(timeMs).toISOString();
    const cells = [
      targetNumber,
      frameNumber,
      time,
      ...toBoxCells(box),
      roundCell(confidence, 4),
      Number(lost),
    ];
    this.rowCount.value = this.#rows.push(formatCsvRows([cells]));
  }

  /** Returns the rows as CSV, and marks them as exported. */
  exportCsv(): Blob {
    this.#exportedCount.value = this.#rows.length;
    return createCsvBlob([formatCsvRows([HEADER]), ...this.#rows]);
  }
}
