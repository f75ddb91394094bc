export const waitForBadge = (page, state) =>
  page.locator(`[data-testid=offline][data-state=${state}]`).waitFor();

/** Resets every connection and clears the HTTP cache. Returns a function that restores connectivity. */
export async function disconnect(site, page) {
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  return site.intercept(/^/, (response) => response.destroy());
}

/**
 * Returns `page` and its live workers. The kernels' threads never return to their event loop, so they are left out, and
 * a terminated worker is listed until the browser has stopped its threads.
 */
export async function listScriptContexts(page) {
  const workers = page.workers().filter((worker) => !worker.url().includes("/wasm/"));
  const outcomes = await Promise.allSettled(workers.map((worker) => worker.evaluate(() => true)));
  return [page, ...workers.filter((_, index) => outcomes[index].status === "fulfilled")];
}
