/** Reads other trackers' box files, and matches them to a benchmark's sequences. */
import type { PickedFiles } from "../../model/source.ts";
import { getChallengeName } from "../../services/files/fileNames.ts";
import { t } from "../../ui/i18n/index.ts";
import type { Baseline, BenchmarkSequence, TextFile } from "./records.ts";
import { MAX_TEXT_FILE_BYTES, readTextFile } from "./textFiles.ts";

const SENSOR_DIRECTORY = /^(?:hsi[-_])?(vis|nir|rednir)$/;
const BOX_FILE_PATTERN = /(^|\/)[^./][^/]*\.txt$/i;

const getLastComponent = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** A baseline whose files may not have been read yet. Each file's `name` is its path. */
interface BoxFileSet<Entry> extends Pick<Baseline, "aliases"> {
  files: Entry[];
}

/** Resolves to the most similar of `unusedStems` for each of `sequenceNames`, where one is similar enough. */
export type SuggestStems = (
  sequenceNames: string[],
  unusedStems: string[],
) => Promise<(string | undefined)[]>;

interface BoxFilePath {
  /** The directory of the tracker: the file's own, or the parent of its sensor's directory. */
  trackerDirectory: string;
  /** The lower-case stem that identifies the sequence. In a sensor's directory, it has that sensor as a prefix. */
  stem: string;
  /** The same without that prefix. */
  fileStem: string;
}

function parseBoxFilePath(path: string): BoxFilePath {
  const directories = path.split("/").slice(0, -1);
  const fileStem = getLastComponent(path).toLowerCase().slice(0, -".txt".length);
  const sensor = directories.at(-1)?.toLowerCase().match(SENSOR_DIRECTORY)?.[1];
  return {
    trackerDirectory: directories.slice(0, sensor && directories.length > 1 ? -1 : undefined).join("/"),
    stem: sensor && !fileStem.startsWith(`${sensor}-`) ? `${sensor}-${fileStem}` : fileStem,
    fileStem,
  };
}

/** Returns the lower-case stems that a sequence's box file may have, most specific first, as in `vlhtrack eval`. */
function listExpectedStems(sequence: BenchmarkSequence): string[] {
  return [getChallengeName(sequence), sequence.name].map((name) => name.toLowerCase());
}

/**
 * Returns one baseline per tracker directory that has a box file for any of `sequences`, or a suggestion for one, sorted
 * by name. Each includes its unmatched files, so that they can be mapped. Throws if there is no such directory.
 */
export async function readBaselines(
  { files, paths }: PickedFiles,
  sequences: BenchmarkSequence[],
  suggestStems: SuggestStems,
): Promise<Baseline[]> {
  const entries = paths.flatMap((name, index) =>
    BOX_FILE_PATTERN.test(name) ? [{ name, file: files[index] as File }] : [],
  );
  const entriesByDirectory = Map.groupBy(entries, ({ name }) => parseBoxFilePath(name).trackerDirectory);
  const baselines: Baseline[] = [];
  for (const [directory, candidates] of entriesByDirectory) {
    const baseline: Baseline = { name: directory, files: [] };
    const matches = new Set(matchBoxFiles({ files: candidates }, sequences).filter(Boolean));
    if (matches.size === 0) {
      const names = sequences.map(({ name }) => name);
      const suggestions = await suggestStems(names, listUnusedStems({ files: candidates }, sequences));
      baseline.suggestedFor = names.filter((_, index) => suggestions[index] !== undefined);
      if (baseline.suggestedFor.length === 0) continue;
    }
    for (const entry of candidates)
      if (matches.has(entry) || entry.file.size <= MAX_TEXT_FILE_BYTES)
        baseline.files.push(await readTextFile(entry.file, entry.name));
    baselines.push(baseline);
  }
  if (baselines.length === 0)
    throw new Error(
      t("That folder holds no box file named after a sequence, such as {name}.", {
        name: `${sequences.at(-1)?.name}.txt`,
      }),
    );
  const directoryNames = baselines.map(({ name }) => getLastComponent(name));
  return baselines
    .map((baseline) => {
      const name = getLastComponent(baseline.name);
      return directoryNames.indexOf(name) === directoryNames.lastIndexOf(name)
        ? { ...baseline, name }
        : baseline;
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * Returns the box file for each of `sequences`: the one with its name, or else with its alias. A file in a sensor's
 * directory matches no other sensor.
 */
export function matchBoxFiles<Entry extends { name: string }>(
  { files, aliases = [] }: BoxFileSet<Entry>,
  sequences: BenchmarkSequence[],
): (Entry | undefined)[] {
  const filesByStem = new Map(files.map((file) => [parseBoxFilePath(file.name).stem, file]));
  const filesByFileStem = Map.groupBy(files, ({ name }) => parseBoxFilePath(name).fileStem);
  return sequences.map((sequence) => {
    const aliasStems = aliases.flatMap(({ sequenceName, stem }) =>
      sequenceName === sequence.name ? stem : [],
    );
    const stems = [...listExpectedStems(sequence), ...aliasStems];
    const file = stems.map((stem) => filesByStem.get(stem)).find(Boolean);
    if (file || sequence.sensor) return file;
    const candidates = filesByFileStem.get(sequence.name.toLowerCase());
    return candidates?.length === 1 ? candidates[0] : undefined;
  });
}

/** Returns the sorted stems of the files that match none of `sequences`. */
export function listUnusedStems(
  baseline: BoxFileSet<{ name: string }>,
  sequences: BenchmarkSequence[],
): string[] {
  const matches = new Set(matchBoxFiles(baseline, sequences));
  return baseline.files.flatMap((file) => (matches.has(file) ? [] : parseBoxFilePath(file.name).stem)).sort();
}

/** Returns the names of those of `sequences` that have no box file. */
export function listUnmatchedNames(baseline: Baseline, sequences: BenchmarkSequence[]): string[] {
  const matches = matchBoxFiles(baseline, sequences);
  return sequences.flatMap(({ name }, index) => (matches[index] ? [] : name));
}

/** Returns those of `baselines` with a box file or a suggestion for any of `sequences`. Repeated names are numbered. */
export function selectBaselines(baselines: Baseline[], sequences: BenchmarkSequence[]): Baseline[] {
  const usedNames = new Set<string>();
  return baselines
    .filter(
      (baseline) =>
        matchBoxFiles(baseline, sequences).some(Boolean) ||
        sequences.some(({ name }) => baseline.suggestedFor?.includes(name)),
    )
    .map((baseline) => {
      let { name } = baseline;
      for (let copyNumber = 2; usedNames.has(name); copyNumber++) name = `${baseline.name} (${copyNumber})`;
      usedNames.add(name);
      return { ...baseline, name };
    });
}

/** Returns true if `a` and `b` have the same name and suggestions, and files with the same paths and contents. */
export function isSameBaseline(a: Baseline, b: Baseline): boolean {
  const hasFile = ({ name, bytes }: TextFile): boolean => {
    const other = b.files.find((file) => file.name === name)?.bytes;
    return other?.length === bytes.length && other.every((byte, index) => byte === bytes[index]);
  };
  return (
    a.name === b.name &&
    `${a.suggestedFor}` === `${b.suggestedFor}` &&
    a.files.length === b.files.length &&
    a.files.every(hasFile)
  );
}
