/** Returns undefined if `operation` throws: storage may be unavailable, denied or full, and it holds only caches. */
export async function tryStorage<T>(operation: () => Promise<T>): Promise<T | undefined> {
  try {
    return await operation();
  } catch {
    return undefined;
  }
}
