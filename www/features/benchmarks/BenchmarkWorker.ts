import { isCrash, lend, type ReadOptions } from "vlhtrack";
import type { PickedFiles } from "../../model/source.ts";
import { requireLoaded, SequenceWorker } from "../../services/workers/SequenceWorker.ts";
import { createComparison, type SvgPlot, type TableExtension } from "./comparison.ts";
import { type BenchmarkSequence, createUnreadableSequence, type TextFile } from "./records.ts";
import { createBoxArchive, createSubmission, type TrackedSequence } from "./resultFiles.ts";
import { SequenceFingerprinter } from "./SequenceFingerprinter.ts";
import { computeReport, type ScoreReport, type ScoringInput } from "./scoring.ts";

/** Scans, scores and exports a benchmark. It does not track. */
export class BenchmarkWorker extends SequenceWorker {
  #fingerprinter?: SequenceFingerprinter;

  override openFiles(picked: PickedFiles): string[] {
    const names = super.openFiles(picked);
    this.#fingerprinter = new SequenceFingerprinter(picked);
    return names;
  }

  /** Opens the sequence at `index` with the default read options, or with `fallback` if its files are ambiguous. */
  async scanSequence(index: number, name: string, fallback: ReadOptions | null): Promise<BenchmarkSequence> {
    const withDefaults = await this.#scanWithOptions(index, name, {});
    if (withDefaults.choices.length === 0 || !fallback) return withDefaults;
    const withFallback = await this.#scanWithOptions(index, name, fallback);
    return withFallback.choices.length > 0
      ? withFallback
      : { ...withFallback, choices: withDefaults.choices };
  }

  /** Returns a sequence without frames for each box file that `--truth` of `vlhtrack eval` finds. */
  readGroundTruths({ files, paths }: PickedFiles): BenchmarkSequence[] {
    return this.wasm.readGroundTruths(files, paths).map(({ names, sensor, attributes, rows }) => ({
      name: names.at(-1) ?? "",
      key: "",
      options: {},
      frames: rows.length,
      sensor,
      attributes,
      warnings: [],
      truth: JSON.stringify(rows),
      problem: null,
      choices: [],
    }));
  }

  suggestStems(sequenceNames: string[], unusedStems: string[]): (string | undefined)[] {
    return sequenceNames.map((name) => this.wasm.suggestResultName(name, unusedStems));
  }

  parseDescriptions({ name, bytes }: TextFile, sequenceNames: string[]): string[] {
    return this.wasm.parseDescriptions(name, bytes, sequenceNames);
  }

  computeReport(input: ScoringInput): ScoreReport {
    return computeReport(this.wasm, input);
  }

  formatTable(input: ScoringInput, extension: TableExtension): Promise<string> {
    return lend(createComparison(this.wasm, input), (comparison) => comparison.formatTable(extension));
  }

  /** With `groupName`, the only sensor or attribute that has plots is that one. */
  listPlots(input: ScoringInput, groupName?: string): Promise<SvgPlot[]> {
    return lend(createComparison(this.wasm, input, groupName), (comparison) => comparison.listPlots());
  }

  createBoxArchive(sequences: TrackedSequence[]): Promise<Blob> {
    return createBoxArchive(sequences);
  }

  createSubmission(sequences: TrackedSequence[]): Blob {
    return createSubmission(this.wasm, sequences);
  }

  async #scanWithOptions(index: number, name: string, options: ReadOptions): Promise<BenchmarkSequence> {
    try {
      const { info, groundTruth } = await this.open({ kind: "files", index, options });
      const { frames, sensor, attributes, warnings } = info;
      return {
        name,
        key: await requireLoaded(this.#fingerprinter, "files").computeFingerprint(this.frameSource),
        options,
        frames,
        sensor,
        attributes,
        warnings,
        truth: groundTruth.length > 1 || groundTruth.length === frames ? JSON.stringify(groundTruth) : null,
        problem: groundTruth[0] ? null : `${name}: it has no box file that gives a starting box`,
        choices: [],
      };
    } catch (error) {
      if (isCrash(error)) throw error;
      return createUnreadableSequence(name, error);
    }
  }
}
