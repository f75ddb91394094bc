import type { PickedFiles } from "../../model/source.ts";

/** Includes formats that cannot be decoded, so that opening one gives an explanation. */
const VIDEO_EXTENSION = /\.(mp4|m4v|mov|webm|mkv|3gp|mts|m2ts|avi|wmv|flv|mpe?g|ogv)$/i;
const BOX_FILE_EXTENSION = /\.(txt|csv)$/i;
const MACOS_METADATA_PATH = /(^|\/)(\._|__MACOSX\/)/;
const STANDARD_BOX_FILE_NAMES = ["groundtruth_rect.txt", "groundtruth.txt", "init_rect.txt"];

export interface VideoEntry {
  name: string;
  path: string;
  file: File;
  boxFile: File | undefined;
}

/** The result includes the trailing slash, and is empty for a top-level path. */
const getDirectory = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const stripExtension = (path: string): string => path.replace(/\.[^./]+$/, "");
const getStem = (path: string): string => stripExtension(path).slice(getDirectory(path).length);

function countOccurrences(values: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/**
 * Returns the videos among the picked files, each with its box file. A video is named after its file's stem, or after
 * its path if the stem collides with another video's or with one of `otherSequenceNames`.
 */
export function findVideos({ files, paths }: PickedFiles, otherSequenceNames: string[]): VideoEntry[] {
  const filterFiles = (pattern: RegExp): { path: string; file: File }[] =>
    paths.flatMap((path, index) =>
      pattern.test(path) && !MACOS_METADATA_PATH.test(path) ? [{ path, file: files[index] as File }] : [],
    );
  const videos = filterFiles(VIDEO_EXTENSION).sort((a, b) =>
    a.path.localeCompare(b.path, "en", { numeric: true }),
  );
  const boxFiles = new Map(
    filterFiles(BOX_FILE_EXTENSION).map(({ path, file }) => [path.toLowerCase(), file]),
  );
  const names = [...otherSequenceNames, ...videos.map(({ path }) => getStem(path))];
  const nameCounts = countOccurrences(names.map((name) => name.toLowerCase()));
  const videoCounts = countOccurrences(videos.map(({ path }) => getDirectory(path)));

  return videos.map(({ path, file }) => {
    const directory = getDirectory(path);
    const isOnlyVideo = videoCounts.get(directory) === 1;
    const boxFilePaths = [
      `${stripExtension(path)}.txt`,
      `${stripExtension(path)}.csv`,
      // If there are other sequences, a box file with a standard name belongs to them.
      ...(isOnlyVideo && otherSequenceNames.length === 0
        ? STANDARD_BOX_FILE_NAMES.map((name) => directory + name)
        : []),
      ...(files.length === 2 ? boxFiles.keys() : []),
    ];
    const stem = getStem(path);
    const isUnique = nameCounts.get(stem.toLowerCase()) === 1;
    return {
      name: isUnique ? stem : path.replaceAll("/", "-"),
      path,
      file,
      boxFile: boxFilePaths.map((candidate) => boxFiles.get(candidate.toLowerCase())).find(Boolean),
    };
  });
}
