import { signal } from "@preact/signals";
import { type Mode, messageOf } from "vlhtrack";
import type { Project } from "../../model/project.ts";
import type { Target } from "../../model/target.ts";
import { createWorkKey, type ProjectWriter, type WorkKey } from "../../services/storage/projectStore.ts";
import { t } from "../../ui/i18n/index.ts";
import { coalesce } from "../coalesce.ts";
import type { Notice } from "../notices.ts";
import type { CheckpointStore } from "./checkpoints.ts";
import { addEffect, dependOn, type SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

/** The interval between saves during tracking, and so the most work that a crash of the tab can lose. */
const TRACKING_SAVE_INTERVAL_MS = 500;

/** `none`: there has been no change to save. */
export type SaveState = "none" | "saving" | "saved" | "unsaved";

/** Saves each change to the targets of a sequence, while this tab holds the sequence's save lock. */
export class AutosaveStore {
  readonly state = signal<SaveState>("none");
  readonly key: WorkKey;
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #checkpoints: CheckpointStore;
  readonly #writer: ProjectWriter;
  readonly #takeOverSaving: () => void;
  /** The targets as last saved or first opened, so that only viewing a sequence stores nothing. */
  #savedTargets: readonly Target[];
  /** The mode as of the stored project. Undefined if there is none, as a change of mode alone is not work. */
  #savedMode: Mode | undefined;
  /** The project as of the latest change. Undefined until there is one. */
  #latestProject: Project | undefined;
  /** Undefined while this tab does not hold the save lock. */
  #releaseLock: (() => void) | undefined;
  #saveTimer: ReturnType<typeof setTimeout> | undefined;
  /** The latest notice of why the work is not saved. */
  #unsavedNotice: Notice | undefined;

  /** `takeOverSaving` is the action of the notice that says why this tab does not hold the lock. */
  constructor(
    scope: SequenceScope,
    targets: TargetStore,
    checkpoints: CheckpointStore,
    takeOverSaving: () => void,
  ) {
    const { storage, source, record, sourceFingerprint, contentFingerprint } = scope;
    const selection = source.kind === "files" ? { index: source.index, options: source.options } : undefined;
    this.key = createWorkKey(record, [sourceFingerprint, contentFingerprint]);
    this.#scope = scope;
    this.#targets = targets;
    this.#checkpoints = checkpoints;
    this.#writer = storage.projectStore.createWriter(this.key, sourceFingerprint, selection);
    this.#takeOverSaving = takeOverSaving;
    this.#savedTargets = targets.all.peek();
    addEffect(scope, () => {
      dependOn(targets.all, scope.busy, scope.settings.mode);
      this.#scheduleSave();
    });
  }

  /** Declares that `targets` need no saving. `storedProject` is what storage holds, if anything. */
  setBaseline(targets: readonly Target[], storedProject: Project | undefined): void {
    this.#savedTargets = targets;
    this.#savedMode = storedProject && this.#scope.settings.mode.peek();
    this.#writer.setBaseline(storedProject);
    if (this.#releaseLock && storedProject) this.state.value = "saved";
  }

  /** True if the targets have changed since they were last saved or first opened. */
  hasUnsavedChanges(): boolean {
    return this.#savedTargets !== this.#targets.all.peek();
  }

  /** Acquires the save lock, unless another tab holds it. */
  async acquireSaveLock(): Promise<void> {
    await this.#requestLock(false);
  }

  /** Takes the save lock from any other tab, runs `beforeOverwrite`, and then saves the whole project. */
  async stealSaveLock(beforeOverwrite: () => Promise<void>): Promise<void> {
    if (!(await this.#requestLock(true, beforeOverwrite))) return;
    this.#writer.setBaseline(undefined);
    this.#savedTargets = [];
    this.#scheduleSave();
  }

  /** Stops saving from this tab, and shows the reason. */
  releaseSaveLock(getReason: () => string): void {
    if (this.#scope.disposed.aborted) return;
    this.#releaseLock?.();
    this.#releaseLock = undefined;
    this.state.value = "unsaved";
    this.#showUnsavedNotice({
      topic: "tab",
      getText: getReason,
      action: { label: "Save from this tab instead", run: this.#takeOverSaving },
    });
  }

  reportStorageError(error: unknown): void {
    const isQuotaError = error instanceof DOMException && error.name === "QuotaExceededError";
    this.#showUnsavedNotice({
      topic: "storage",
      getText: () =>
        isQuotaError
          ? t("The browser’s storage is full, so your work is not being saved.")
          : t("The browser denies storage, so your work is not being saved ({cause}).", {
              cause: messageOf(error),
            }),
      action: { label: "Export the project", run: this.#scope.exportOpenProject },
    });
  }

  /** Shows again why the work is not saved, for a user who has closed the notice. */
  repeatUnsavedNotice(): void {
    if (this.#unsavedNotice) this.#scope.notices.show(this.#unsavedNotice);
  }

  /** Discards the checkpoints and runs `task` with no save in progress. Nothing is saved until the next change. */
  async suspend(task: () => Promise<void>): Promise<void> {
    await this.#save();
    this.#forgetStoredWork();
    await task();
    this.state.value = "none";
  }

  /** Reports that another tab has cleared the storage. Nothing is saved until the next change. */
  reportStorageCleared(): void {
    if (this.state.value === "none") return;
    this.#forgetStoredWork();
    this.state.value = "unsaved";
    this.#showUnsavedNotice({
      topic: "storage",
      getText: () => t("Another tab erased the storage. This work is saved again only if you change it."),
      action: { label: "Export the project", run: this.#scope.exportOpenProject },
    });
  }

  /** Saves the latest change, and releases the lock to other tabs. */
  async close(): Promise<void> {
    clearTimeout(this.#saveTimer);
    await this.#save();
    this.#releaseLock?.();
    this.#releaseLock = undefined;
    this.#scope.notices.dismiss("tab");
  }

  /** Resolves to true if this tab holds the lock once `onAcquired` has finished. */
  async #requestLock(steal: boolean, onAcquired?: () => Promise<void>): Promise<boolean> {
    const { storage, notices, disposed } = this.#scope;
    const yieldToOtherTab = (): void =>
      this.releaseSaveLock(() =>
        t("This sequence is open in another tab, which saves its work. Changes here are not saved."),
      );
    notices.dismiss("tab");
    let stolen = false;
    const release = await storage.acquireTabLock(this.key.join(), steal, () => {
      stolen = true;
      this.#releaseLock = undefined;
      yieldToOtherTab();
    });
    if (!disposed.aborted) await onAcquired?.();
    if (disposed.aborted) release?.();
    else if (!release || stolen) yieldToOtherTab();
    else {
      this.#releaseLock = release;
      return true;
    }
    return false;
  }

  #forgetStoredWork(): void {
    this.#savedTargets = this.#targets.all.value;
    this.#savedMode = undefined;
    this.#latestProject = undefined;
    this.#checkpoints.clear();
  }

  #showUnsavedNotice(notice: Notice): void {
    this.#unsavedNotice = notice;
    this.#scope.notices.show(notice);
  }

  #scheduleSave(): void {
    const { record, settings, busy } = this.#scope;
    const hasModeChanged = this.#savedMode !== undefined && this.#savedMode !== settings.mode.peek();
    if (!this.#latestProject && !this.hasUnsavedChanges() && !hasModeChanged) return;
    this.#latestProject = { sequence: record, mode: settings.mode.peek(), targets: this.#targets.all.peek() };
    if (this.state.peek() !== "unsaved") this.state.value = "saving";
    if (!busy.peek()) this.#save();
    else
      this.#saveTimer ??= setTimeout(() => {
        this.#saveTimer = undefined;
        this.#save();
      }, TRACKING_SAVE_INTERVAL_MS);
  }

  readonly #save = coalesce(async () => {
    const project = this.#latestProject;
    if (!project) return;
    if (!this.#releaseLock) {
      this.state.value = "unsaved";
      return;
    }
    if (project.targets !== this.#savedTargets || project.mode !== this.#savedMode) {
      try {
        await this.#writer.save(project);
        this.#savedTargets = project.targets;
        this.#savedMode = project.mode;
        this.#scope.storage.requestPersistence();
        this.#scope.notices.dismiss("storage");
      } catch (error) {
        if (this.state.value !== "unsaved") this.reportStorageError(error);
        this.state.value = "unsaved";
        return;
      }
    }
    await this.#checkpoints.persist(project.targets);
    if (this.#latestProject === project) this.state.value = "saved";
  });
}
