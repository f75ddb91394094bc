import { signal } from "@preact/signals";
import { toProjectRecord } from "../../model/project.ts";
import type { PickedFiles } from "../../model/source.ts";
import { preloadFileMetadata } from "../../services/files/fileMetadata.ts";
import type { LabelInput } from "../../services/workers/readLabels.ts";
import { formatError } from "../../ui/i18n/errors.ts";
import { t } from "../../ui/i18n/index.ts";
import { checkFileCount } from "../fileLimit.ts";
import { parseProjectRecord } from "../projectFile.ts";
import type { WorkRestorer } from "./restore.ts";
import type { SequenceScope } from "./scope.ts";

/** A parsed JSON or XML file takes several times its size, and a bundle has at most 4 GiB of memory. */
const MAX_LABEL_MEGABYTES = 200;
/** A YOLO directory may also hold the images, which are not read. */
const YOLO_FILE_PATTERN = /\.(txt|names)$/;

/** Throws if `input` is an archive, or is too large to read. */
async function validateInput(input: LabelInput): Promise<void> {
  const name = input.path;
  if ("directory" in input) checkFileCount(input.directory);
  else if (/\.zip$/i.test(name)) throw new Error(t("{name} is a ZIP archive. Extract it first.", { name }));
  const files = "file" in input ? [input.file] : input.directory.files;
  await preloadFileMetadata(files);
  if (files.reduce((byteCount, { size }) => byteCount + size, 0) > MAX_LABEL_MEGABYTES * 1e6)
    throw new Error(t("{name} has over {limit} MB of labels.", { name, limit: MAX_LABEL_MEGABYTES }));
}

/** Replaces the targets with those of a label file, as opening a project does. Errors become notices. */
export class LabelImportStore {
  readonly isReading = signal(false);
  readonly #scope: SequenceScope;
  readonly #restorer: WorkRestorer;

  constructor(scope: SequenceScope, restorer: WorkRestorer) {
    this.#scope = scope;
    this.#restorer = restorer;
  }

  /** Opens a MOT, COCO or CVAT file. */
  openFile(file: File): Promise<void> {
    return this.#openLabels({ path: file.name, file });
  }

  /** Opens a directory of YOLO labels. */
  openDirectory({ files, paths }: PickedFiles): Promise<void> {
    const directory = {
      files: files.filter(({ name }) => YOLO_FILE_PATTERN.test(name)),
      paths: paths.filter((path) => YOLO_FILE_PATTERN.test(path)),
    };
    return this.#openLabels({ path: paths[0]?.split("/")[0] ?? "", directory });
  }

  async #openLabels(input: LabelInput): Promise<void> {
    const { engine, notices, settings, source, record, disposed } = this.#scope;
    notices.dismiss("project");
    this.isReading.value = true;
    try {
      await validateInput(input);
      const project = toProjectRecord({ sequence: record, mode: settings.mode.value, targets: [] }, () => []);
      const viewer = await engine.getViewerWorker();
      const targetsJson = await viewer.callWithSource(source, (api) => api.readLabels(project, input));
      const targets: unknown = JSON.parse(targetsJson);
      await this.#restorer.openProject(await parseProjectRecord({ ...project, targets }));
    } catch (error) {
      if (disposed.aborted) return;
      notices.show({
        topic: "project",
        getText: () =>
          `${t("The labels were not opened, and your work is unchanged.")} ${formatError(error)}`,
      });
    } finally {
      this.isReading.value = false;
    }
  }
}
