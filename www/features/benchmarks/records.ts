/** These types are stored in IndexedDB as they are. Renaming or removing a field needs a new version in storage.ts. */
import {
  type AmbiguityError,
  type ErrorDetail,
  getErrorDetail,
  type Mode,
  type Protocol,
  type ReadOptions,
  type Sensor,
} from "vlhtrack";

export interface TextFile {
  name: string;
  bytes: Uint8Array;
}

/** What is known about a sequence without tracking it. */
export interface BenchmarkSequence {
  name: string;
  /** A fingerprint of its files and initial box, so that a result is never attributed to another sequence. */
  key: string;
  options: ReadOptions;
  frames: number;
  sensor: Sensor | null;
  attributes: string[];
  warnings: string[];
  /** The ground truth as JSON, which is fast to post and to store. Null if only the initial box is given. */
  truth: string | null;
  /** The message of the error that prevents tracking it. */
  problem: string | null;
  /** The typed cause of `problem`, for translation. */
  problemDetail?: ErrorDetail;
  /** The possible read options, if its files are ambiguous. */
  choices: AmbiguityError["choices"];
}

export interface Benchmark {
  /** The name of the picked directory. */
  folder: string;
  sequences: BenchmarkSequence[];
  /** Present if the directory has box files and no frames, so that nothing can be tracked. */
  isGroundTruthOnly?: true;
}

/** Everything that determines vlhtrack's boxes. Results of different setups are never combined. */
export interface Setup {
  /** `VERSION+BUILD`, because the tracker can change within a version. The first release stored only the version. */
  release: string;
  mode: Mode;
  weights: string;
  descriptions: TextFile | null;
}

/** One sequence, tracked from its first frame to its last. */
export interface SequenceResult {
  /** The sequence's `key`. */
  sequence: string;
  setup: Setup;
  sentence: string;
  /** The text of its box file, so that the scores equal those of the exported file. */
  boxes: string;
  /** Milliseconds since the Unix epoch. */
  finished: number;
}

/** Names the box file of a sequence that has no file of its own name, as `--map` does in `vlhtrack eval`. */
export interface ResultAlias {
  sequenceName: string;
  /** The file's name in lower case, without `.txt`. */
  stem: string;
}

/** Another tracker's box files. */
export interface Baseline {
  name: string;
  files: TextFile[];
  aliases?: ResultAlias[];
  /** If no file matched when it was added: the names of the sequences for which a file was suggested. */
  suggestedFor?: string[];
}

export interface BenchmarkSettings {
  protocol: Protocol;
  /** The names of the excluded sequences. */
  leftOut: string[];
  descriptions: TextFile | null;
  /** The read options for sequences whose files are ambiguous. */
  fallback: ReadOptions | null;
}

export const DEFAULT_SETTINGS: BenchmarkSettings = {
  protocol: "hot",
  leftOut: [],
  descriptions: null,
  fallback: null,
};

/** The result is part of a stored result's key, so its format must not change. */
export function getSetupId({ release, mode, weights, descriptions }: Setup): string {
  return JSON.stringify([release, mode, weights, new TextDecoder("latin1").decode(descriptions?.bytes)]);
}

/** Returns the record of a sequence that failed to open with `error`. */
export function createUnreadableSequence(name: string, error: unknown): BenchmarkSequence {
  const { choices = [], message } = error as Partial<AmbiguityError>;
  return {
    name,
    key: "",
    options: {},
    frames: 0,
    sensor: null,
    attributes: [],
    warnings: [],
    truth: null,
    problem: message ?? String(error),
    problemDetail: getErrorDetail(error),
    choices,
  };
}
