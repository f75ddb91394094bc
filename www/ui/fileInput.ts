import type { TargetedEvent } from "preact";
import type { PickedFiles } from "../model/source.ts";

export function toPickedFiles(files: File[]): PickedFiles {
  return { files, paths: files.map((file) => file.webkitRelativePath || file.name) };
}

/** Returns the project file among `files`: a JSON file that is the only one. */
export function findProjectFile([file, ...others]: File[]): File | undefined {
  return others.length === 0 && /\.json$/i.test(file?.name ?? "") ? file : undefined;
}

/** Returns a `change` handler for a file input, which calls `onFiles` if any file was selected. */
export function createFileChangeHandler(
  onFiles: (files: [File, ...File[]]) => void,
): (event: TargetedEvent<HTMLInputElement>) => void {
  return ({ currentTarget: input }) => {
    const files = Array.from(input.files ?? []);
    // Without this reset, selecting the same files again after editing them fires no event.
    input.value = "";
    if (files.length > 0) onFiles(files as [File, ...File[]]);
  };
}
