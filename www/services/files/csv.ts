import Papa from "papaparse";

export type CsvCell = string | number | null | undefined;

/** Matches text that a spreadsheet evaluates. It may trim the cell first, and may accept the full-width signs. */
const FORMULA_PATTERN = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;

/** Formats `rows`, each ending in a newline. Text that matches `FORMULA_PATTERN` is prefixed with an apostrophe. */
export function formatCsvRows(rows: CsvCell[][]): string {
  if (rows.length === 0) return "";
  const needsQuotes = (cell: CsvCell): boolean => typeof cell === "string" && /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA_PATTERN, quotes: needsQuotes, newline: "\n" })}\n`;
}

/** Adds a byte order mark only if `chunks` are not all ASCII: Excel needs one to detect UTF-8. */
export function createCsvBlob(chunks: string[]): Blob {
  const byteOrderMark = chunks.some((chunk) => /\P{ASCII}/u.test(chunk)) ? "\uFEFF" : "";
  return new Blob([byteOrderMark, ...chunks], { type: "text/csv" });
}

/** Returns null, which is an empty cell, if `value` is missing or not finite. */
export function roundCell(value: number | null | undefined, decimals: number): number | null {
  return typeof value === "number" && Number.isFinite(value) ? Number(value.toFixed(decimals)) : null;
}
