import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { messageOf, type ReadOptions } from "vlhtrack";
import { formatShape, getBaseName, isSameSequence, type Project } from "../model/project.ts";
import type { PickedFiles, SceneSource, Source } from "../model/source.ts";
import type { Target } from "../model/target.ts";
import { fingerprintFiles, fingerprintValue } from "../services/storage/fingerprint.ts";
import type { SequenceSelection } from "../services/storage/projectStore.ts";
import { t } from "../ui/i18n/index.ts";
import { checkFileCount } from "./fileLimit.ts";
import { formatProjectError, readProjectFile } from "./projectFile.ts";
import type { Router } from "./router.ts";
import { SequenceStore } from "./sequence/SequenceStore.ts";
import type { SequenceDependencies } from "./sequence/scope.ts";

/** What the user selected to open. */
export interface SourceSelection {
  source: Source;
  /** The names of all the sequences in the picked files. */
  sequenceNames: string[];
  /** Identifies the picked files, or the scene. */
  fingerprint: string;
}

type WorkspaceDependencies = Omit<SequenceDependencies, "exportOpenProject"> & { router: Router };

/** The read options that the user types, and that cannot be inferred again. */
const BAND_LABEL_OPTIONS = ["wavelengths", "band_names"] as const;

function hasBandLabels(options: ReadOptions): boolean {
  return BAND_LABEL_OPTIONS.some((name) => options[name]);
}

/** Opens and closes sequences and project files. At most one sequence is open. */
export class WorkspaceStore {
  readonly #sequence = signal<SequenceStore | undefined>(undefined);
  readonly sequence: ReadonlySignal<SequenceStore | undefined> = this.#sequence;
  /** Stays set when a sequence fails to open, so that the user can change the index or the read options. */
  readonly selection = signal<SourceSelection | undefined>(undefined);
  readonly opening = signal(false);
  readonly openError = signal<Error | undefined>(undefined);
  /** A description typed while no sequence is open. It is applied to the next sequence that opens. */
  readonly draftDescription = signal("");
  /** True while the open sequence is being tracked. */
  readonly busy = computed(() => this.#sequence.value?.busy.value ?? false);

  readonly #dependencies: WorkspaceDependencies;
  /** Aborted when the latest attempt to open a sequence is superseded. */
  #attempt = new AbortController();
  /** The open sequence, or one that is still loading its saved work and is not yet in `sequence`. */
  #ownedSequence: SequenceStore | undefined;
  /** Resolves when every closed sequence has finished saving and released its lock. */
  #disposal: Promise<unknown> = Promise.resolve();
  /** A project that was opened before the files of its sequence. */
  #pendingProject: Project | undefined;
  /** The draft description that the open sequence received, and its targets at that time. */
  #appliedDraft: { text: string; targets: readonly Target[] } | undefined;
  /** The selection that the browser's Back closed, which Forward opens again. */
  #forwardSelection: SourceSelection | undefined;

  constructor(dependencies: WorkspaceDependencies) {
    this.#dependencies = dependencies;
    dependencies.router.onWorkbenchTraversal((isSequenceEntry) => this.#followHistory(isSequenceEntry));
  }

  async openFiles(files: PickedFiles | Promise<PickedFiles>): Promise<void> {
    await this.#open(async () => {
      const picked = await files;
      checkFileCount(picked);
      const viewer = await this.#dependencies.engine.getViewerWorker();
      const [sequenceNames, fingerprint] = await Promise.all([
        viewer.listSequenceNames(picked),
        fingerprintFiles(picked),
      ]);
      const { index, options } = await this.#selectInitialSequence(sequenceNames, fingerprint);
      return { source: { kind: "files", picked, index, options }, sequenceNames, fingerprint };
    });
  }

  /** Resolves to true if the scene is then the open sequence. */
  openScene(source: SceneSource): Promise<boolean> {
    const selection = { source, sequenceNames: [source.name], fingerprint: fingerprintValue(source.config) };
    return this.#open(async () => selection);
  }

  /** Opens the sequence at `index` in the selected files, with the read options that were last saved for it. */
  async selectSequence(index: number): Promise<void> {
    const selection = this.selection.value;
    if (selection?.source.kind !== "files") return;
    const { source, fingerprint } = selection;
    const select = async (): Promise<SourceSelection> => {
      const { projectStore } = this.#dependencies.storage;
      const saved = await projectStore.loadSelection(fingerprint).catch(() => undefined);
      const options = (saved?.index === index ? saved.options : saved?.earlierOptions?.[index]) ?? {};
      return { ...selection, source: { ...source, index, options } };
    };
    await this.#open(select, { keepSelection: true });
  }

  /** Opens the sequence at `index` in the selected files, with the read options `options`. */
  async reopenFiles(index: number, options: ReadOptions): Promise<void> {
    const selection = this.selection.value;
    if (selection?.source.kind !== "files") return;
    const source = { ...selection.source, index, options };
    const isOpen = await this.#open(async () => ({ ...selection, source }), { keepSelection: true });
    // Autosave stores the options only when a target changes, but typed band labels are work too.
    if (!isOpen || ![selection.source.options, options].some(hasBandLabels)) return;
    const { autosave } = this.#sequence.value ?? {};
    await this.#dependencies.storage.projectStore
      .saveSelection(selection.fingerprint, { index, options })
      .catch((error) => autosave?.reportStorageError(error));
  }

  /** Returns to the welcome screen. */
  closeSequence(): void {
    this.#dependencies.router.leaveSequence();
    batch(() => {
      this.#reset({ keepSelection: false });
      this.opening.value = false;
    });
  }

  /** Applies a project file to its sequence, now if that is open or simulated, and otherwise when it opens. */
  async openProject(file: File): Promise<void> {
    try {
      this.#pendingProject = await readProjectFile(file);
    } catch (error) {
      return this.#dependencies.notices.show({
        topic: "project",
        getText: () =>
          t("{name} cannot be opened: {cause}.", { name: file.name, cause: formatProjectError(error) }),
      });
    }
    const { name, scene } = this.#pendingProject.sequence;
    if (scene) await this.openScene({ kind: "scene", name, config: scene });
    else if (!(await this.#adoptBandLabels(this.#pendingProject))) await this.#offerPendingProject();
  }

  exportProject(): void {
    const project = this.#sequence.value?.toProject();
    if (project) this.#dependencies.resultExports.exportProject(project);
  }

  hasUnexportedResults(): boolean {
    const { resultExports } = this.#dependencies;
    if (resultExports.replaced.value.length > 0) return true;
    const sequence = this.#sequence.value;
    return (
      sequence?.targets.all.value.some((target) => resultExports.needsExport(sequence.record, target)) ??
      false
    );
  }

  /** Runs `task` with no save in progress. Nothing is saved afterwards until the work changes again. */
  async suspendAutosave(task: () => Promise<void>): Promise<void> {
    await this.#disposal;
    await (this.#ownedSequence ? this.#ownedSequence.autosave.suspend(task) : task());
  }

  /** Disposes of the open sequence, and cancels any attempt to open one. */
  #reset({ keepSelection }: { keepSelection: boolean }): void {
    const { engine, notices, resultExports } = this.#dependencies;
    const [previous, draft] = [this.#ownedSequence, this.#appliedDraft];
    this.#appliedDraft = undefined;
    this.#forwardSelection = undefined;
    this.#ownedSequence = undefined;
    this.#attempt.abort();
    this.#attempt = new AbortController();
    batch(() => {
      if (previous) resultExports.retainUnexported(previous.record, previous.targets.all.value);
      if (!this.#pendingProject) notices.dismiss("project");
      notices.dismiss("restored", "recovery", "click", "description");
      if (!keepSelection) this.selection.value = undefined;
      // The user has only passed through this sequence, so the draft is for another one in the same files.
      else if (draft && draft.targets === previous?.targets.all.value)
        this.draftDescription.value = draft.text;
      this.opening.value = true;
      this.openError.value = undefined;
      this.#sequence.value = undefined;
      this.#disposal = Promise.all([this.#disposal, previous?.dispose()]).then(() => undefined);
    });
    if (!keepSelection) engine.releaseMemory();
  }

  /** Closes the sequence on Back to the welcome screen, unless that would lose changes, and reopens it on Forward. */
  #followHistory(isSequenceEntry: boolean): void {
    const [selection, forwardSelection] = [this.selection.value, this.#forwardSelection];
    const autosave = this.#sequence.value?.autosave;
    if (isSequenceEntry) {
      if (forwardSelection) this.#open(async () => forwardSelection);
    } else if (autosave?.state.value === "unsaved") {
      this.#dependencies.router.enterSequence();
      autosave.repeatUnsavedNotice();
    } else if (selection || this.opening.value) {
      this.closeSequence();
      this.#forwardSelection = selection;
    }
  }

  #applyDraftDescription(sequence: SequenceStore, { sequenceNames }: SourceSelection): void {
    const text = this.draftDescription.value;
    this.draftDescription.value = "";
    if (!text.trim()) return;
    sequence.restore.applyDraftDescription(text, sequenceNames.length > 1);
    this.#appliedDraft = { text, targets: sequence.targets.all.value };
  }

  async #open(select: () => Promise<SourceSelection>, options = { keepSelection: false }): Promise<boolean> {
    this.#dependencies.router.enterSequence();
    this.#reset(options);
    const { signal: superseded } = this.#attempt;
    const awaitUnlessSuperseded = <T>(promise: Promise<T>): Promise<T> =>
      promise.finally(() => superseded.throwIfAborted());
    try {
      const selection = await awaitUnlessSuperseded(this.#disposal.then(select));
      this.selection.value = selection;
      const { source, fingerprint } = selection;
      const viewer = await this.#dependencies.engine.getViewerWorker();
      const opened = await awaitUnlessSuperseded(
        viewer.callWithSource(source, async (api, metadata) => ({
          ...metadata,
          firstImage: await api.renderFrame(1),
        })),
      );
      // The fingerprint of a large directory may have sampled neither this sequence nor its box file.
      const spectra = await awaitUnlessSuperseded(
        viewer.callWithSource(source, (api) => api.sampleSpectra()),
      );
      const contentFingerprint = fingerprintValue([opened.groundTruth[0], spectra]);

      const sequence = new SequenceStore(
        { ...opened, source, sourceFingerprint: fingerprint, contentFingerprint },
        { ...this.#dependencies, exportOpenProject: () => this.exportProject() },
      );
      this.#ownedSequence = sequence;
      const savedWork = await awaitUnlessSuperseded(sequence.restore.loadSavedWork());
      batch(() => {
        sequence.restore.initialiseTargets(savedWork);
        this.#applyDraftDescription(sequence, selection);
        this.#sequence.value = sequence;
      });
      await awaitUnlessSuperseded(this.#offerPendingProject());
      this.opening.value = false;
      return true;
    } catch (error) {
      if (superseded.aborted) return false;
      batch(() => {
        this.openError.value = error instanceof Error ? error : new Error(messageOf(error));
        this.opening.value = false;
      });
      return false;
    }
  }

  /** Selects the pending project's sequence, or else the one last saved from these files, or else the first. */
  async #selectInitialSequence(names: string[], fingerprint: string): Promise<SequenceSelection> {
    const expected = this.#pendingProject?.sequence;
    if (expected) {
      const index = names.includes(expected.name)
        ? names.indexOf(expected.name)
        : names.findIndex((name) => getBaseName({ name }) === getBaseName(expected));
      if (index >= 0) return { index, options: expected.read };
    }
    const { projectStore } = this.#dependencies.storage;
    const saved = await projectStore.loadSelection(fingerprint).catch(() => undefined);
    return saved && saved.index < names.length ? saved : { index: 0, options: {} };
  }

  /**
   * If `project` is of the open sequence, and has band labels that the user has not set, opens the sequence again with
   * them and resolves to true.
   */
  async #adoptBandLabels({ sequence: record }: Project): Promise<boolean> {
    const sequence = this.#sequence.value;
    if (sequence?.source.kind !== "files" || sequence.busy.value || !isSameSequence(record, sequence.record))
      return false;
    const { index, options } = sequence.source;
    const missingNames = BAND_LABEL_OPTIONS.filter((name) => record.read[name] && !options[name]);
    if (missingNames.length === 0) return false;
    const labels = Object.fromEntries(missingNames.map((name) => [name, record.read[name]]));
    await this.reopenFiles(index, { ...options, ...labels });
    return true;
  }

  /** Applies the pending project if the open sequence has its name and shape, and otherwise shows a notice. */
  async #offerPendingProject(): Promise<void> {
    const [project, sequence] = [this.#pendingProject, this.#sequence.value];
    if (!project) return;
    const applyProject = async (): Promise<void> => {
      if (!sequence || sequence !== this.#sequence.value) return;
      this.#pendingProject = undefined;
      await sequence.restore.openProject(project);
    };
    const shapeMatches = sequence && formatShape(project.sequence) === formatShape(sequence.info);
    if (sequence && isSameSequence(project.sequence, sequence.record)) return applyProject();
    const { name, frames, width, height } = project.sequence;
    this.#dependencies.notices.show({
      topic: "project",
      getText: () =>
        t(
          "The project is of “{name}”, {frames} frames of {width} × {height} px. Open that sequence to see it.",
          { name, frames, width, height },
        ),
      action: shapeMatches ? { label: "Use it on this one", run: applyProject } : undefined,
      onClose: () => {
        this.#pendingProject = undefined;
      },
    });
  }
}
