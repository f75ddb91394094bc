import { type Curves, isCrash, messageOf, type Protocol, type Wasm } from "vlhtrack";
import type { BenchmarkSequence, TextFile } from "./records.ts";

export type Grouping = "sequence" | "sensor" | "attribute";

export interface TrackerBoxFiles {
  name: string;
  /** One per sequence, in the same order. */
  files: (TextFile | undefined)[];
  /** If false, the tracker gets no scores at all unless every sequence can be scored. */
  allowsPartialScores: boolean;
}

export interface ScoringInput {
  sequences: BenchmarkSequence[];
  trackers: TrackerBoxFiles[];
  protocol: Protocol;
}

export interface ScoreRow {
  name: string;
  sequenceCount: number;
  /** One per tracker. Null unless it has a score for every sequence in the row. */
  scores: (Curves | null)[];
}

/** Why some of a tracker's sequences have no score. */
export interface ScoringIssues {
  /** The names of the sequences that it has no box file for. */
  missingNames: string[];
  errorMessages: string[];
}

export interface ScoreReport extends Record<Grouping, ScoreRow[]> {
  all: ScoreRow;
  /** One per tracker. */
  issues: ScoringIssues[];
}

interface TrackerScores {
  /** The sequences that count, each with its index in the input. */
  scorable: (BenchmarkSequence & { index: number })[];
  /** One per tracker. */
  columns: { name: string; curvesByIndex: Map<number, Curves>; issues: ScoringIssues }[];
}

/**
 * Scores each tracker. Sequences with only an initial box are excluded. A sequence that failed to open may have a
 * ground truth, so it counts as one without a score.
 */
export function scoreTrackers(wasm: Wasm, { sequences, trackers, protocol }: ScoringInput): TrackerScores {
  const scorable = sequences.flatMap((sequence, index) =>
    sequence.truth || sequence.problem
      ? [{ ...sequence, index, groundTruth: JSON.parse(sequence.truth ?? "null") }]
      : [],
  );
  const columns = trackers.map(({ name: trackerName, files, allowsPartialScores }) => {
    const issues: ScoringIssues = { missingNames: [], errorMessages: [] };
    const curvesByIndex = new Map<number, Curves>();
    for (const { name, index, groundTruth, problem } of scorable) {
      const file = files[index];
      if (!file) issues.missingNames.push(name);
      else if (!groundTruth) issues.errorMessages.push(problem ?? name);
      else {
        try {
          curvesByIndex.set(index, wasm.score(wasm.parseBoxes(file.name, file.bytes), groundTruth, protocol));
        } catch (error) {
          if (isCrash(error)) throw error;
          const message = messageOf(error);
          issues.errorMessages.push(message.includes(file.name) ? message : `${file.name}: ${message}`);
        }
      }
    }
    if (!allowsPartialScores && curvesByIndex.size < scorable.length) curvesByIndex.clear();
    return { name: trackerName, curvesByIndex, issues };
  });
  return { scorable, columns };
}

/** Returns the scores that the page shows. Unlike a `Comparison`, they may be incomplete. */
export function computeReport(wasm: Wasm, input: ScoringInput): ScoreReport {
  const { scorable, columns } = scoreTrackers(wasm, input);
  const createRow = (name: string, members: typeof scorable): ScoreRow => ({
    name,
    sequenceCount: members.length,
    scores: columns.map(({ curvesByIndex }) => {
      const curves = members.flatMap(({ index }) => curvesByIndex.get(index) ?? []);
      return curves.length > 0 && curves.length === members.length ? wasm.meanCurves(curves) : null;
    }),
  });
  const createGroupRows = (getGroupNames: (sequence: BenchmarkSequence) => string[]): ScoreRow[] =>
    [...new Set(scorable.flatMap(getGroupNames))].sort().map((name) =>
      createRow(
        name,
        scorable.filter((sequence) => getGroupNames(sequence).includes(name)),
      ),
    );
  return {
    all: createRow("", scorable),
    sequence: scorable.map((sequence) => stripCurvePoints(createRow(sequence.name, [sequence]))),
    sensor: createGroupRows(({ sensor }) => (sensor ? [sensor] : [])),
    attribute: createGroupRows(({ attributes }) => attributes),
    issues: columns.map(({ issues }) => issues),
  };
}

/** A single sequence's curves are never plotted, and they would be slow to post to the page. */
function stripCurvePoints(row: ScoreRow): ScoreRow {
  return { ...row, scores: row.scores.map((curves) => curves && { ...curves, success: [], precision: [] }) };
}
