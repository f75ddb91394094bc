import type { Mode, Rect } from "vlhtrack";
import type { PackedMask } from "./mask.ts";

export type Direction = 1 | -1;
export type BandTriple = [number, number, number];

/** A box that the user drew or accepted on a frame. */
export interface Keyframe {
  frame: number;
  box: Rect;
}

/** The user's settings that affect the tracked boxes. The field names are stored. */
export interface TrackingSettings {
  /** "built-in", or a fine-tuned file's name, size and date. */
  weights: string;
  mode: Mode;
  /** The description as typed; empty for the measured description. */
  text: string;
  /** Bands to use instead of those that the description selects. */
  override: BandTriple | null;
}

/** The provenance of a range of tracked frames. The field names are stored. */
export interface Run extends TrackingSettings {
  /** The version of vlhtrack. */
  release: string;
  /** The description and bands in use. If the first box splits, a new run has the bands that are then selected. */
  sentence: string;
  bands: number[];
  from: Keyframe;
  direction: Direction;
  /** Present if re-detection also searched for `sentence` with the grounding model. */
  usesGrounding?: true;
}

/** One target's result on one frame. The field names are stored. */
export interface FrameResult {
  /** "start" and "correction" are keyframes. A "skipped" frame was unreadable and repeats the previous box. */
  kind: "start" | "correction" | "tracked" | "skipped";
  box: Rect;
  mask: PackedMask | null;
  /** Null unless `kind` is "tracked". */
  confidence: number | null;
  lost: boolean;
  /** Whether the network ran on this frame. */
  network: boolean;
  /** IoU with the ground truth, if there is one. It is recomputed on load and never stored. */
  iou: number | null;
  /** Null for keyframes. */
  run: Run | null;
}

export const FRAMES_PER_PAGE = 128;

/** The results of `FRAMES_PER_PAGE` consecutive frames. Pages are immutable, so identity detects a change. */
export type ResultPage = readonly (FrameResult | undefined)[];

export type ResultEntry = [frame: number, result: FrameResult];

export interface ResultCounts {
  /** Frames that have a box. */
  boxCount: number;
  /** Frames that have a box and are not keyframes. */
  trackedCount: number;
  networkCount: number;
  lostCount: number;
  skippedCount: number;
  /** In frame order. */
  keyframes: Keyframe[];
}

export function isKeyframe({ kind }: FrameResult): boolean {
  return kind === "start" || kind === "correction";
}

/** Returns the results in `page` with their frame numbers. */
export function listPageEntries(page: ResultPage | undefined, pageIndex: number): ResultEntry[] {
  return (page ?? []).flatMap((result, offset): ResultEntry[] =>
    result ? [[pageIndex * FRAMES_PER_PAGE + offset + 1, result]] : [],
  );
}

/** Memoises `countPage`. A page only ever appears at one index, so the page alone is the key. */
const pageCounts = new WeakMap<ResultPage, ResultCounts>();

function countPage(page: ResultPage, pageIndex: number): ResultCounts {
  let counts = pageCounts.get(page);
  if (!counts) {
    const entries = listPageEntries(page, pageIndex);
    const countIf = (predicate: (result: FrameResult) => boolean): number =>
      entries.filter(([, result]) => predicate(result)).length;
    counts = {
      boxCount: entries.length,
      trackedCount: countIf((result) => !isKeyframe(result)),
      networkCount: countIf((result) => result.network),
      lostCount: countIf((result) => result.lost),
      skippedCount: countIf((result) => result.kind === "skipped"),
      keyframes: entries
        .filter(([, result]) => isKeyframe(result))
        .map(([frame, { box }]) => ({ frame, box })),
    };
    pageCounts.set(page, counts);
  }
  return counts;
}

/**
 * An immutable map from 1-based frame numbers to one target's results. An update shares the unchanged pages, so the
 * per-frame cost of undo, autosave and the timeline does not grow with the length of the sequence.
 */
export class Results {
  readonly pages: readonly (ResultPage | undefined)[];
  #counts?: ResultCounts;

  constructor(pages: readonly (ResultPage | undefined)[] = []) {
    this.pages = pages;
  }

  at(frame: number): FrameResult | undefined {
    return this.pages[Math.floor((frame - 1) / FRAMES_PER_PAGE)]?.[(frame - 1) % FRAMES_PER_PAGE];
  }

  /** Returns a copy with `changes` applied. An undefined result removes the frame's result. */
  with(changes: Iterable<[frame: number, result: FrameResult | undefined]>): Results {
    const copiedPages = new Map<number, (FrameResult | undefined)[]>();
    const pages = [...this.pages];
    for (const [frame, result] of changes) {
      const pageIndex = Math.floor((frame - 1) / FRAMES_PER_PAGE);
      const page = copiedPages.get(pageIndex) ?? [...(pages[pageIndex] ?? [])];
      page[(frame - 1) % FRAMES_PER_PAGE] = result;
      copiedPages.set(pageIndex, page);
      pages[pageIndex] = page;
    }
    return copiedPages.size > 0 ? new Results(pages) : this;
  }

  /** Returns every frame that has a box, in frame order. */
  entries(): ResultEntry[] {
    return this.pages.flatMap(listPageEntries);
  }

  /** Returns one row per frame, from frame 1 to the last that has a box. A frame without a box gives null. */
  toBoxRows(): (Rect | null)[] {
    const lastFrame = this.entries().at(-1)?.[0] ?? 0;
    return Array.from({ length: lastFrame }, (_, index) => this.at(index + 1)?.box ?? null);
  }

  get counts(): ResultCounts {
    this.#counts ??= this.#computeCounts();
    return this.#counts;
  }

  #computeCounts(): ResultCounts {
    const perPage = this.pages.flatMap((page, pageIndex) => (page ? [countPage(page, pageIndex)] : []));
    const sumField = (field: Exclude<keyof ResultCounts, "keyframes">): number =>
      perPage.reduce((total, counts) => total + counts[field], 0);
    return {
      boxCount: sumField("boxCount"),
      trackedCount: sumField("trackedCount"),
      networkCount: sumField("networkCount"),
      lostCount: sumField("lostCount"),
      skippedCount: sumField("skippedCount"),
      keyframes: perPage.flatMap((counts) => counts.keyframes),
    };
  }
}
