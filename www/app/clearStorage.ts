import type { WorkspaceStore } from "../stores/workspace.ts";

interface Dependencies {
  workspace: WorkspaceStore;
  erasers: (() => Promise<unknown>)[];
  /** Reaches the site's other tabs. */
  channel: BroadcastChannel;
  onClearedByOtherTab: () => void;
}

/**
 * Returns a function that runs all of `erasers` with autosave suspended, and then notifies the other tabs. If an eraser
 * fails, the others still run, and its error is thrown.
 */
export function createClearStorage({
  workspace,
  erasers,
  channel,
  onClearedByOtherTab,
}: Dependencies): () => Promise<void> {
  channel.addEventListener("message", () => {
    workspace.sequence.value?.autosave.reportStorageCleared();
    onClearedByOtherTab();
  });
  return () =>
    workspace.suspendAutosave(async () => {
      const outcomes = await Promise.allSettled(erasers.map(async (erase) => erase()));
      channel.postMessage("cleared");
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    });
}
