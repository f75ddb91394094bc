/** Writers of the formats that `crates/export` implements. Each passes it a project, as the command line does. */
import { lend, type Wasm } from "vlhtrack";
import { appendChunk, type ProjectRecord, toChunkRecord } from "../../model/project.ts";
import { BlobWriter } from "../../services/files/blobWriter.ts";
import type { ZipWriter } from "../../services/files/zip.ts";
import type { ExportWriter, FrameResults, ProjectFormat, WriterContext } from "./writer.ts";

type WasmProject = InstanceType<Wasm["Project"]>;

/** `path` is empty in a format of one file. */
interface OutputFile {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

function appendFrame(record: ProjectRecord, { frame, targets }: FrameResults): void {
  for (const { id, result } of targets) {
    const target = record.targets.find((other) => other.id === id);
    if (target) appendChunk(target, toChunkRecord([[frame, result]]));
  }
}

/** Returns a project with the results of one frame only. The caller frees it. */
function createFrameProject({ wasm, emptyProject }: WriterContext, results: FrameResults): WasmProject {
  const record = structuredClone(emptyProject);
  appendFrame(record, results);
  return new wasm.Project(JSON.stringify(record), [], []);
}

function exportFiles(project: WasmProject, format: ProjectFormat): { suffix: string; files: OutputFile[] } {
  const files: OutputFile[] = [];
  const suffix = project.export(format, (path, bytes) => files.push({ path, bytes }));
  return { suffix, files };
}

async function createZipWriter(): Promise<ZipWriter> {
  return new (await import("../../services/files/zip.ts")).ZipWriter();
}

/** Collects every frame's results, and writes `format` at the end. A directory of files becomes a ZIP. */
export function createProjectWriter(format: ProjectFormat, context: WriterContext): ExportWriter {
  const { wasm, emptyProject, frameNames, groundTruth } = context;
  const record = structuredClone(emptyProject);
  return {
    addFrame: (results) => appendFrame(record, results),
    async finish() {
      const project = new wasm.Project(JSON.stringify(record), frameNames, groundTruth);
      const { suffix, files } = await lend(project, () => exportFiles(project, format));
      if (files[0]?.path === "") return { suffix, contents: new Blob([files[0].bytes]) };
      const zip = await createZipWriter();
      for (const { path, bytes } of files) await zip.add(path, bytes);
      return { suffix: `${suffix}.zip`, contents: await zip.finish() };
    },
  };
}

/** Writes each frame's masks to a ZIP as they arrive, so memory use does not grow with the frame count. */
export async function createMaskWriter(context: WriterContext): Promise<ExportWriter> {
  const zip = await createZipWriter();
  return {
    addFrame: (results) =>
      lend(createFrameProject(context, results), async (project) => {
        for (const { path, bytes } of exportFiles(project, "masks").files) await zip.add(path, bytes);
      }),
    finish: async () => ({ suffix: "-masks.zip", contents: await zip.finish() }),
  };
}

/** A frame that every target skipped is not read. */
export async function createSpectraWriter(context: WriterContext): Promise<ExportWriter> {
  const { withFrame } = context;
  const output = new BlobWriter();
  const appendText = (text: string): void => output.append(new TextEncoder().encode(text));
  await lend(createFrameProject(context, { frame: 1, targets: [] }), async (project) =>
    appendText(await withFrame(1, (cube) => project.formatSpectraHeader(cube))),
  );
  return {
    addFrame: (results) =>
      lend(createFrameProject(context, results), async (project) => {
        const { frame, targets } = results;
        appendText(
          targets.every(({ result }) => result.kind === "skipped")
            ? project.formatSkippedSpectraRows(frame)
            : await withFrame(frame, (cube) => project.formatSpectraRows(frame, cube)),
        );
      }),
    finish: () => ({ suffix: "-spectra.csv", contents: output.flush("text/csv") }),
  };
}
