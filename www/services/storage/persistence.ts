/**
 * Returns a function that asks the browser not to evict the site's storage. Only its first call asks, because Firefox
 * shows a prompt. A refusal is ignored: the work is stored either way.
 */
export function createPersistenceRequest(storageManager: StorageManager | undefined): () => void {
  let isRequested = false;
  return () => {
    if (isRequested) return;
    isRequested = true;
    storageManager?.persist?.().catch(() => undefined);
  };
}
