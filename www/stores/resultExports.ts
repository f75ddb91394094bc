import { type ReadonlySignal, signal } from "@preact/signals";
import { PROJECT_EXTENSION, type Project, type SequenceRecord, toProjectRecord } from "../model/project.ts";
import type { Results } from "../model/results.ts";
import type { Target } from "../model/target.ts";
import { formatError } from "../ui/i18n/errors.ts";
import { t } from "../ui/i18n/index.ts";
import type { EngineStore } from "./engine.ts";
import type { NoticeStore } from "./notices.ts";

/** The results of one target, and the name of their box file without its extension. */
export interface BoxFile {
  name: string;
  results: Results;
}

export interface ReplacedBoxFile extends BoxFile {
  replacedAt: Date;
}

interface ResultExportDependencies {
  engine: Pick<EngineStore, "getViewerWorker">;
  notices: NoticeStore;
  downloadFile: (name: string, contents: string) => void;
}

function getFileStem({ name }: SequenceRecord): string {
  return name.replaceAll("/", "-");
}

export function toBoxFile(sequence: SequenceRecord, { id, results }: Target): BoxFile {
  return { name: id === 1 ? getFileStem(sequence) : `${getFileStem(sequence)}-target${id}`, results };
}

/** Exports box files and project files, and keeps results that were replaced before they were exported. */
export class ResultExportStore {
  readonly #replaced = signal<readonly ReplacedBoxFile[]>([]);
  /** Each entry stays, even after its sequence is closed, until the user exports or discards it. */
  readonly replaced: ReadonlySignal<readonly ReplacedBoxFile[]> = this.#replaced;
  /** A `WeakSet` cannot be copied, so a new wrapper object notifies subscribers of a change. */
  readonly #exported = signal({ results: new WeakSet<Results>() });
  readonly #dependencies: ResultExportDependencies;

  constructor(dependencies: ResultExportDependencies) {
    this.#dependencies = dependencies;
  }

  /** Records that a copy of these results exists outside the tab. */
  markExported(items: readonly { results: Results }[]): void {
    const { results } = this.#exported.peek();
    for (const item of items) results.add(item.results);
    this.#exported.value = { results };
  }

  isUnexported({ results }: Target): boolean {
    return !this.#exported.value.results.has(results) && results.counts.trackedCount > 0;
  }

  /** Returns true if the user must be asked before losing `target`. Simulated scenes are only demos. */
  needsExport(sequence: SequenceRecord, target: Target): boolean {
    return !sequence.scene && this.isUnexported(target);
  }

  /** Adds to `replaced` those of `targets` that need to be exported. Call it before replacing them. */
  retainUnexported(sequence: SequenceRecord, targets: readonly Target[]): void {
    const added = targets
      .filter((target) => this.needsExport(sequence, target))
      .map((target) => ({ ...toBoxFile(sequence, target), replacedAt: new Date() }));
    if (added.length > 0) this.#replaced.value = [...this.#replaced.peek(), ...added];
  }

  discardReplaced({ results }: BoxFile): void {
    this.#replaced.value = this.#replaced.peek().filter((file) => file.results !== results);
  }

  async exportBoxes(file: BoxFile): Promise<void> {
    const { engine, notices, downloadFile } = this.#dependencies;
    const rows = file.results.toBoxRows();
    notices.dismiss("export");
    try {
      const viewer = await engine.getViewerWorker();
      downloadFile(`${file.name}.txt`, await viewer.call((api) => api.formatBoxes(rows)));
      this.markExported([file]);
      this.discardReplaced(file);
    } catch (error) {
      notices.show({
        topic: "export",
        getText: () => `${t("The boxes were not exported, and are still here.")} ${formatError(error)}`,
      });
    }
  }

  exportProject(project: Project): void {
    const record = toProjectRecord(project, ({ results }) => results.entries());
    const fileName = getFileStem(project.sequence) + PROJECT_EXTENSION;
    this.#dependencies.downloadFile(fileName, `${JSON.stringify(record)}\n`);
    this.markExported(project.targets);
  }
}
