import { computed, effect } from "@preact/signals";

/** Makes the browser ask for confirmation before the tab is closed or reloaded with unsaved work. */
export class UnloadGuard {
  readonly #window: EventTarget;

  constructor(window: EventTarget) {
    this.#window = window;
  }

  /** `hasUnsavedWork` is re-evaluated when a signal that it reads changes. Returns a function that removes it. */
  addCondition(hasUnsavedWork: () => boolean): () => void {
    const active = computed(hasUnsavedWork);
    return effect(() => {
      if (!active.value) return undefined;
      const requestConfirmation = (event: Event): void => event.preventDefault();
      this.#window.addEventListener("beforeunload", requestConfirmation);
      return () => this.#window.removeEventListener("beforeunload", requestConfirmation);
    });
  }
}
