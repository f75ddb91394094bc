import { lend, type Wasm } from "vlhtrack";
import type { ProjectRecord } from "../../model/project.ts";
import type { PickedFiles } from "../../model/source.ts";

/** A MOT, COCO or CVAT file, or the text files of a directory of YOLO labels. Errors name `path`. */
export type LabelInput = { path: string } & ({ file: File } | { directory: PickedFiles });

const readBytes = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** Returns the JSON of a project file's `targets`, for the sequence of `project`. */
export function readLabels(
  wasm: Wasm,
  project: ProjectRecord,
  frameNames: string[],
  input: LabelInput,
): Promise<string> {
  return lend(new wasm.Project(JSON.stringify(project), frameNames, []), async (reader) => {
    if ("file" in input) return reader.readLabelFile(input.path, await readBytes(input.file));
    const contents: Uint8Array[] = [];
    // One at a time, because the browser limits the number of open files.
    for (const file of input.directory.files) contents.push(await readBytes(file));
    return reader.readLabelDirectory(input.path, input.directory.paths, contents);
  });
}
