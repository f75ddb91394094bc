/**
 * The project file, as docs/page.md describes it. The field names of every `…Record` are stored, and later releases
 * must open every version written here.
 */
import type { Mode, ReadOptions, Rect, SceneConfig } from "vlhtrack";
import type { BandTriple, FrameResult, ResultEntry, Run } from "./results.ts";
import type { Target } from "./target.ts";

export const PROJECT_FORMAT = "vlhtrack-project";
export const PROJECT_VERSION = 1;
export const PROJECT_EXTENSION = ".vlhtrack.json";

/** Identifies a sequence and the options that it was read with. */
export interface SequenceRecord {
  name: string;
  frames: number;
  width: number;
  height: number;
  bands: number;
  read: ReadOptions;
  /** Null unless the sequence is simulated. */
  scene: SceneConfig | null;
}

export interface Project {
  sequence: SequenceRecord;
  mode: Mode;
  targets: readonly Target[];
}

export interface FrameRecord extends Omit<FrameResult, "mask" | "iou" | "run"> {
  frame: number;
  /** An index into the enclosing record's `runs`. */
  run: number | null;
  /** `bits` is Base64. */
  mask: { region: Rect; size: number; bits: string } | null;
}

/** A range of one target's frames. A project file has one chunk per target; IndexedDB has one per result page. */
export interface ChunkRecord {
  runs: Run[];
  frames: FrameRecord[];
}

export interface TargetRecord extends ChunkRecord {
  id: number;
  text: string;
  override: BandTriple | null;
}

export interface ProjectRecord extends Omit<Project, "targets"> {
  format: typeof PROJECT_FORMAT;
  version: typeof PROJECT_VERSION;
  targets: TargetRecord[];
}

export function toChunkRecord(entries: ResultEntry[]): ChunkRecord {
  const runs = [...new Set(entries.flatMap(([, { run }]) => run ?? []))];
  const frames = entries.map(([frame, { kind, box, confidence, lost, network, run, mask }]) => ({
    frame,
    kind,
    box,
    confidence,
    lost,
    network,
    run: run && runs.indexOf(run),
    mask: mask && { ...mask, bits: btoa(String.fromCharCode(...mask.bits)) },
  }));
  return { runs, frames };
}

/** Appends a chunk to `destination`, merging equal runs and remapping each frame's run index. */
export function appendChunk(destination: ChunkRecord, { runs, frames }: ChunkRecord): void {
  const existingRuns = destination.runs.map((run) => JSON.stringify(run));
  const runIndices = runs.map((run) => {
    const index = existingRuns.indexOf(JSON.stringify(run));
    return index >= 0 ? index : destination.runs.push(run) - 1;
  });
  for (const frame of frames)
    destination.frames.push({ ...frame, run: frame.run === null ? null : (runIndices[frame.run] ?? null) });
}

/** Serialises a project. `selectEntries` returns the results to include for each target. */
export function toProjectRecord(
  { sequence, mode, targets }: Project,
  selectEntries: (target: Target) => ResultEntry[],
): ProjectRecord {
  return {
    format: PROJECT_FORMAT,
    version: PROJECT_VERSION,
    sequence,
    mode,
    targets: targets.map((target) => {
      const { id, text, override } = target;
      return { id, text, override, ...toChunkRecord(selectEntries(target)) };
    }),
  };
}

/** Returns the last path component of `name`, which does not depend on which ancestor directory was picked. */
export function getBaseName({ name }: { name: string }): string {
  return name.split("/").at(-1) ?? name;
}

/** The result is part of the work key, so its format must not change. */
export function formatShape({
  frames,
  width,
  height,
  bands,
}: Omit<SequenceRecord, "read" | "scene">): string {
  return [frames, width, height, bands].join(" × ");
}

/** Returns true if `a` and `b` have the same base name and shape. */
export function isSameSequence(a: SequenceRecord, b: SequenceRecord): boolean {
  return getBaseName(a) === getBaseName(b) && formatShape(a) === formatShape(b);
}
