import { type ReadonlySignal, signal } from "@preact/signals";
import type { Phrase } from "../ui/i18n/index.ts";

export type NoticeTopic =
  "click" | "description" | "export" | "project" | "recovery" | "restored" | "storage" | "tab";

/** A non-blocking message. */
export interface Notice {
  /** A later notice with the same topic replaces this one. */
  topic: NoticeTopic;
  /** Called on each render, so that the text follows the language. */
  getText: () => string;
  action?: { label: Phrase; run: () => void };
  /** Called if the user closes the notice. */
  onClose?: () => void;
}

export class NoticeStore {
  readonly #all = signal<readonly Notice[]>([]);
  readonly all: ReadonlySignal<readonly Notice[]> = this.#all;

  show(notice: Notice): void {
    this.#all.value = [...this.#all.peek().filter(({ topic }) => topic !== notice.topic), notice];
  }

  dismiss(...topics: NoticeTopic[]): void {
    const remaining = this.#all.peek().filter(({ topic }) => !topics.includes(topic));
    if (remaining.length < this.#all.peek().length) this.#all.value = remaining;
  }
}
