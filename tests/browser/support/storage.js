/** Returns the entry count of each non-empty IndexedDB database and cache of the site, by name. */
export function countStoredEntries(page) {
  return page.evaluate(async () => {
    const awaitRequest = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const counts = {};
    for (const { name } of await indexedDB.databases()) {
      const database = await awaitRequest(indexedDB.open(name));
      counts[name] = 0;
      for (const store of database.objectStoreNames)
        counts[name] += await awaitRequest(database.transaction(store).objectStore(store).count());
      database.close();
    }
    for (const name of await caches.keys()) counts[name] = (await (await caches.open(name)).keys()).length;
    return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
  });
}

/** Counts the origin's service workers, OPFS files, and Web Storage and cookie values. */
export function countOtherStorage(page) {
  return page.evaluate(async () => ({
    workers: (await navigator.serviceWorker.getRegistrations()).length,
    files: (await Array.fromAsync((await navigator.storage.getDirectory()).keys())).length,
    values: localStorage.length + sessionStorage.length + document.cookie.length,
  }));
}
