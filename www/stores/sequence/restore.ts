import { batch } from "@preact/signals";
import type { Project } from "../../model/project.ts";
import type { ResultEntry } from "../../model/results.ts";
import { addKeyframe, createTarget, GROUND_TRUTH_TARGET_ID, type Target } from "../../model/target.ts";
import { language, t } from "../../ui/i18n/index.ts";
import { formatProjectError, parseProjectRecord } from "../projectFile.ts";
import type { AutosaveStore } from "./autosave.ts";
import type { SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

function describeUnreadableWork(error: unknown): string {
  return t("The work saved for this sequence cannot be opened: {cause}. It is left as it is.", {
    cause: formatProjectError(error),
  });
}

function countBoxes(targets: readonly Target[]): number {
  return targets.reduce((total, { results }) => total + results.counts.boxCount, 0);
}

/** Loads projects into a sequence: from storage, from another tab, or from a project file. */
export class WorkRestorer {
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #autosave: AutosaveStore;
  /** The targets of a sequence with no work. Undefined if it opened with saved work. */
  #defaultTargets: readonly Target[] | undefined;

  constructor(scope: SequenceScope, targets: TargetStore, autosave: AutosaveStore) {
    this.#scope = scope;
    this.#targets = targets;
    this.#autosave = autosave;
  }

  get hasSavedWork(): boolean {
    return this.#defaultTargets === undefined;
  }

  /** Acquires the save lock and loads the work saved for this sequence, if any. Errors become notices. */
  async loadSavedWork(): Promise<Project | undefined> {
    const { storage, source, disposed } = this.#scope;
    await this.#autosave.acquireSaveLock();
    if (disposed.aborted) return undefined;
    let record: unknown;
    try {
      record = await storage.projectStore.load(this.#autosave.key);
      if (!record && source.kind !== "scene") await this.#offerSimilarWork();
    } catch (error) {
      this.#autosave.reportStorageError(error);
    }
    try {
      return record ? await this.#addIous(await parseProjectRecord(record)) : undefined;
    } catch (error) {
      // Without the lock, this tab cannot overwrite a record that another release may be able to read.
      this.#autosave.releaseSaveLock(() => describeUnreadableWork(error));
      return undefined;
    }
  }

  /** Sets the first targets: those of `savedWork`, or else one at the first ground-truth box. */
  initialiseTargets(savedWork: Project | undefined): void {
    const targets = savedWork?.targets ?? [this.#createDefaultTarget()];
    if (savedWork) this.#adoptProject(savedWork);
    else this.#defaultTargets = targets;
    this.#autosave.setBaseline(targets, savedWork);
    this.#targets.reset(targets);
    if (!savedWork) return;
    this.#scope.notices.show({
      topic: "restored",
      getText: () => t("Your earlier work on this sequence is back."),
      action: { label: "Start afresh", run: () => this.#resetWork() },
    });
  }

  /**
   * Gives the active target a description that was typed before the sequence opened. If there is saved work, it only
   * offers to. If `isProvisional`, the description is not saved until the targets change again.
   */
  applyDraftDescription(text: string, isProvisional: boolean): void {
    const { notices, busy } = this.#scope;
    if (this.#defaultTargets) {
      this.#targets.setText(text);
      if (!isProvisional) return;
      this.#defaultTargets = this.#targets.all.value;
      this.#autosave.setBaseline(this.#defaultTargets, undefined);
    } else if (text !== this.#targets.active.value.text) {
      const applyText = (): void => {
        if (busy.value) return;
        notices.dismiss("description");
        this.#targets.setText(text);
      };
      notices.show({
        topic: "description",
        getText: () => t("The saved description is kept. You typed “{text}”.", { text }),
        action: { label: "Use what I typed", run: applyText },
      });
    }
  }

  /** Replaces the targets with those of `project`. If the sequence already has work, it asks first. */
  openProject(project: Project): Promise<void> {
    return this.#applyProject(project, this.#defaultTargets);
  }

  /** Saves from this tab instead of another. The other's work is applied, or is one undo away if both changed. */
  takeOverSaving(): Promise<void> {
    const { storage, notices, busy, disposed } = this.#scope;
    return this.#autosave.stealSaveLock(async () => {
      const stored = await storage.projectStore
        .load(this.#autosave.key)
        .then(async (record) => this.#addIous(await parseProjectRecord(record)))
        .catch(() => undefined);
      if (!stored || disposed.aborted) return;
      if (!this.#autosave.hasUnsavedChanges() && !busy.value)
        return this.#applyProject(stored, this.#targets.all.value);
      this.#targets.pushUndoState(stored.targets);
      notices.show({
        topic: "restored",
        getText: () => t("This tab’s work is now the one saved. Undo brings back the other tab’s."),
      });
    });
  }

  /**
   * Replaces the targets with those of `project`, in one undo step. It only offers to during tracking, and if the
   * targets are no longer `replaceableTargets`.
   */
  async #applyProject(project: Project, replaceableTargets: readonly Target[] | undefined): Promise<void> {
    const { notices, resultExports, record, busy, disposed } = this.#scope;
    const scored = await this.#addIous(project);
    if (disposed.aborted) return;
    const targets = this.#targets.all.value;
    if (busy.value)
      return notices.show({
        topic: "project",
        getText: () => t("Pause tracking to open the project."),
        action: { label: "Open it", run: () => this.openProject(project) },
      });
    if (targets !== replaceableTargets)
      return notices.show({
        topic: "project",
        getText: () =>
          t(
            "Replace your work on this sequence, and its saved copy? Boxes now: {current}. Afterwards: {other}.",
            {
              current: countBoxes(this.#targets.all.value),
              other: countBoxes(project.targets),
            },
          ),
        action: { label: "Replace my work", run: () => this.#applyProject(project, this.#targets.all.value) },
      });
    batch(() => {
      notices.dismiss("project", "restored");
      resultExports.retainUnexported(record, targets);
      this.#targets.replaceAll(scored.targets);
      this.#adoptProject(scored);
    });
  }

  #createDefaultTarget(): Target {
    const [box] = this.#scope.groundTruth;
    return box ? addKeyframe(createTarget(1), { frame: 1, box }) : createTarget(1);
  }

  #resetWork(): Promise<void> {
    const { record, settings } = this.#scope;
    const project = { sequence: record, mode: settings.mode.value, targets: [this.#createDefaultTarget()] };
    return this.#applyProject(project, this.#targets.all.value);
  }

  #adoptProject({ mode, targets }: Project): void {
    this.#scope.settings.restoreMode(mode);
    this.#scope.resultExports.markExported(targets);
  }

  /** Offers the latest work on a sequence with the same name and shape, but another key. */
  async #offerSimilarWork(): Promise<void> {
    const { storage, notices, disposed } = this.#scope;
    const similar = await storage.projectStore.findSimilar(this.#autosave.key);
    if (!similar || disposed.aborted) return;
    const restoreSimilar = async (): Promise<void> => {
      try {
        await this.openProject(await parseProjectRecord(await storage.projectStore.load(similar.key)));
      } catch (error) {
        notices.show({ topic: "restored", getText: () => describeUnreadableWork(error) });
      }
    };
    notices.show({
      topic: "restored",
      getText: () =>
        t("Work of {date} is saved for a sequence like this one, from other files or read in another way.", {
          date: new Date(similar.savedAt).toLocaleString(language.value),
        }),
      action: { label: "Bring it back here", run: restoreSimilar },
    });
  }

  /** Returns `project` with the IoU of each tracked box against the ground truth. IoUs are never stored. */
  async #addIous(project: Project): Promise<Project> {
    const { engine, source, groundTruth } = this.#scope;
    const target = project.targets.find(({ id }) => id === GROUND_TRUTH_TARGET_ID);
    if (!target || groundTruth.length < 2) return project;
    const ious = await engine
      .getViewerWorker()
      .then((viewer) => viewer.callWithSource(source, (api) => api.computeIous(target.results.toBoxRows())))
      // A failure to score the boxes must not prevent restoring them.
      .catch(() => []);
    const tracked = target.results.entries().filter(([, result]) => result.kind === "tracked");
    const results = target.results.with(
      tracked.map(([frame, result]): ResultEntry => [frame, { ...result, iou: ious[frame - 1] ?? null }]),
    );
    const targets = project.targets.map((other) => (other === target ? { ...target, results } : other));
    return { ...project, targets };
  }
}
