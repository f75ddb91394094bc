/** Passes scores to the `Comparison` of `crates/export`, which writes the tables and plots of `vlhtrack eval`. */
import type { Curves, Wasm } from "vlhtrack";
import type { BenchmarkSequence } from "./records.ts";
import { type ScoringInput, scoreTrackers } from "./scoring.ts";

/** Each format of a table: its file extension and its name. */
export const TABLE_FORMATS = [
  ["csv", "CSV"],
  ["md", "Markdown"],
  ["tex", "LaTeX"],
] as const;

export type TableExtension = (typeof TABLE_FORMATS)[number][0];

type Comparison = InstanceType<Wasm["Comparison"]>;

/** Its `name` starts with `success` or `precision`. */
export type SvgPlot = ReturnType<Comparison["listPlots"]>[number];

/** Returns `sequence` with only the sensor or attribute `groupName`, or nothing if it is not in that group. */
function restrictToGroup<Sequence extends BenchmarkSequence>(
  sequence: Sequence,
  groupName: string,
): Sequence[] {
  if (sequence.sensor === groupName) return [{ ...sequence, attributes: [] }];
  return sequence.attributes.includes(groupName)
    ? [{ ...sequence, sensor: null, attributes: [groupName] }]
    : [];
}

/**
 * Compares the trackers that have a score for every sequence. With `groupName`, it has only the sequences of that
 * sensor or attribute, and no other sensor or attribute. The caller frees it.
 */
export function createComparison(wasm: Wasm, input: ScoringInput, groupName = ""): Comparison {
  const { scorable, columns } = scoreTrackers(wasm, input);
  const members = groupName ? scorable.flatMap((sequence) => restrictToGroup(sequence, groupName)) : scorable;
  const complete = columns.filter(({ curvesByIndex }) =>
    members.every(({ index }) => curvesByIndex.has(index)),
  );
  return new wasm.Comparison(
    complete.map(({ name }) => name),
    members.map(({ name, sensor, attributes, index }) => ({
      name,
      sensor,
      attributes,
      curves: complete.map(({ curvesByIndex }) => curvesByIndex.get(index) as Curves),
    })),
  );
}
