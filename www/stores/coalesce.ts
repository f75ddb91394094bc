/**
 * Returns a function that runs `task`. Calls that arrive during a run cause exactly one more run after it, so
 * they never queue up. The returned promise settles when no run is pending.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let pending = false;
  const runPending = async (): Promise<void> => {
    try {
      while (pending) {
        pending = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    pending = true;
    // Deferring to a microtask keeps the signals that `task` reads out of the calling effect's dependencies.
    running ??= Promise.resolve().then(runPending);
    return running;
  };
}
