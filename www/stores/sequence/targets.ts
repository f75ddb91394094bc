import { batch, computed, type Signal, signal } from "@preact/signals";
import { createTarget, type Target } from "../../model/target.ts";

const MAX_UNDO_STEPS = 100;

interface UndoSnapshot {
  targets: readonly Target[];
  activeId: number;
}

/** The targets of a sequence, with their undo history. */
export class TargetStore {
  /** Never empty. Assigning to it records no undo step. */
  readonly all = signal<readonly Target[]>([createTarget(1)]);
  readonly activeId = signal(1);
  readonly active = computed<Target>(
    () => this.all.value.find(({ id }) => id === this.activeId.value) ?? (this.all.value[0] as Target),
  );
  readonly #undoStack = signal<UndoSnapshot[]>([]);
  readonly #redoStack = signal<UndoSnapshot[]>([]);
  readonly canUndo = computed(() => this.#undoStack.value.length > 0);
  readonly canRedo = computed(() => this.#redoStack.value.length > 0);
  #lastMergeKey: string | undefined;

  /** Replaces the targets, and clears the undo history. */
  reset(targets: readonly Target[]): void {
    this.#lastMergeKey = undefined;
    batch(() => {
      this.#undoStack.value = [];
      this.#redoStack.value = [];
      this.all.value = targets;
      this.activeId.value = targets[0]?.id ?? 1;
    });
  }

  /** Replaces the targets in one undo step. Consecutive changes with the same `mergeKey` share a step. */
  replaceAll(targets: readonly Target[], mergeKey?: string): void {
    batch(() => {
      this.#beginUndoStep(this.#takeSnapshot(), mergeKey);
      this.all.value = targets;
    });
  }

  /** Makes the next undo go to `targets`, and leaves the current targets as they are. */
  pushUndoState(targets: readonly Target[]): void {
    this.#beginUndoStep({ ...this.#takeSnapshot(), targets });
  }

  /** Changes the active target. Consecutive changes to the same `field` of a target share an undo step. */
  updateActive(update: (target: Target) => Target, field?: string): void {
    const { id } = this.active.peek();
    const updated = this.all.peek().map((target) => (target.id === id ? update(target) : target));
    this.replaceAll(updated, field && `${field} ${id}`);
  }

  setText(text: string): void {
    this.updateActive((target) => ({ ...target, text }), "text");
  }

  /** Adds an empty target, and makes it the active one. */
  addTarget(): void {
    const id = Math.max(...this.all.peek().map((target) => target.id)) + 1;
    batch(() => {
      this.replaceAll([...this.all.peek(), createTarget(id)]);
      this.activeId.value = id;
    });
  }

  /** Removes the active target. An empty target replaces the last one. */
  removeActive(): void {
    const remaining = this.all.peek().filter((target) => target !== this.active.peek());
    this.replaceAll(remaining.length > 0 ? remaining : [createTarget(1)]);
  }

  undo(): void {
    this.#restoreSnapshot(this.#undoStack, this.#redoStack);
  }

  redo(): void {
    this.#restoreSnapshot(this.#redoStack, this.#undoStack);
  }

  #takeSnapshot(): UndoSnapshot {
    return { targets: this.all.peek(), activeId: this.activeId.peek() };
  }

  #beginUndoStep(snapshot: UndoSnapshot, mergeKey?: string): void {
    if (!mergeKey || mergeKey !== this.#lastMergeKey)
      this.#undoStack.value = [...this.#undoStack.peek().slice(1 - MAX_UNDO_STEPS), snapshot];
    this.#redoStack.value = [];
    this.#lastMergeKey = mergeKey;
  }

  /** Pops a snapshot from `source` and applies it, after pushing the current state on to `destination`. */
  #restoreSnapshot(source: Signal<UndoSnapshot[]>, destination: Signal<UndoSnapshot[]>): void {
    const snapshot = source.peek().at(-1);
    if (!snapshot) return;
    this.#lastMergeKey = undefined;
    batch(() => {
      destination.value = [...destination.peek(), this.#takeSnapshot()];
      source.value = source.peek().slice(0, -1);
      this.all.value = snapshot.targets;
      this.activeId.value = snapshot.activeId;
    });
  }
}
