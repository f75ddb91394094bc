import { isCrash } from "./errors.ts";

/** Calls `callback` with a bundle's `object`, then frees the object. */
export async function lend<Resource extends { free(): void }, T>(
  object: Resource,
  callback: (object: Resource) => T | Promise<T>,
): Promise<T> {
  let crashed = false;
  try {
    return await callback(object);
  } catch (error) {
    crashed = isCrash(error);
    throw error;
  } finally {
    // A panic leaves the object borrowed: freeing it would throw another error and hide the crash.
    if (!crashed) object.free();
  }
}
