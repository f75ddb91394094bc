/** Time to wait for a reloading tab to release its Web Lock. */
const LOCK_TIMEOUT_MS = 1500;

/**
 * Acquires the exclusive right to save under `name`, among all tabs. Resolves to a function that releases it, or to
 * undefined if another tab holds it and `steal` is false. `onStolen` is called if another tab later steals it.
 * If Web Locks are unavailable or denied, it succeeds without locking.
 */
export function acquireTabLock(
  name: string,
  steal: boolean,
  onStolen: () => void,
): Promise<(() => void) | undefined> {
  const noop = (): void => undefined;
  if (!navigator.locks) return Promise.resolve(noop);
  return new Promise((resolve) => {
    let isAcquired = false;
    const holdUntilReleased = (): Promise<void> =>
      new Promise((release) => {
        isAcquired = true;
        resolve(release);
      });
    const options = steal ? { steal } : { signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) };
    navigator.locks
      .request(`vlhtrack-work ${name}`, options, holdUntilReleased)
      .catch((error: DOMException) => {
        if (isAcquired) onStolen();
        else resolve(error.name === "SecurityError" ? noop : undefined);
      });
  });
}
