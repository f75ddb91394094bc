import { type ReadonlySignal, signal } from "@preact/signals";
import { chooseCpu, chooseDevice, type DeviceChoice, messageOf } from "vlhtrack";
import { listCachedReleases } from "./caches.ts";
import { getSiteUrl, isPrecached, lockRelease, precacheRelease } from "./precache.ts";

export type OfflineStatus =
  | { state: "none" | "ready" | "unsupported" | "full" | "denied" }
  | { state: "fetching"; fraction: number }
  | { state: "failed"; message: string };

export interface OfflineDependencies {
  /** The device in use, if one has been chosen. */
  getDevice(): DeviceChoice | undefined;
  /** Settles when the model has loaded or failed to load. */
  waitForModel(): Promise<unknown>;
}

export interface OfflineStore {
  readonly status: ReadonlySignal<OfflineStatus>;
  /** Updates or verifies an existing precache. Downloads nothing on a first visit. Call it once. */
  start(): Promise<void>;
  /** After `delayMs`, caches all that offline use needs, unless that is complete or in progress. */
  precache(delayMs?: number): void;
  /** Removes the cached releases, the weights and the service worker. */
  erase(): Promise<void>;
}

/** Time for the page to render and export a finished track before the downloads start. */
const PRECACHE_DELAY_MS = 1500;

export function createOfflineStore({ getDevice, waitForModel }: OfflineDependencies): OfflineStore {
  // Every chunk of the page is served from the release's directory.
  const releaseUrl = new URL("./", import.meta.url);
  const siteUrl = getSiteUrl(releaseUrl);
  const isSupported = isSecureContext && "serviceWorker" in navigator && "locks" in navigator;
  const status = signal<OfflineStatus>({ state: "none" });
  let activeJob: AbortController | undefined;

  async function runPrecache(
    setStatus: (next: OfflineStatus) => void,
    abortSignal: AbortSignal,
  ): Promise<void> {
    abortSignal.throwIfAborted();
    await activateServiceWorker(siteUrl);
    abortSignal.throwIfAborted();
    // The next visit may not force a device, and may have to fall back from the GPU to the CPU. The service
    // worker will isolate it, and it may still have to fall back to one thread.
    const choices = [
      getDevice(),
      await chooseDevice(),
      await chooseCpu("", true),
      await chooseCpu("", false),
    ];
    const bundles = choices.flatMap((choice) => choice?.bundle ?? []);
    const isVerifying = await isPrecached(releaseUrl);
    const onProgress = (fraction: number): void =>
      setStatus(isVerifying ? { state: "none" } : { state: "fetching", fraction });
    onProgress(0);
    await precacheRelease(releaseUrl, bundles, onProgress, abortSignal);
    setStatus({ state: "ready" });
  }

  function precache(delayMs = PRECACHE_DELAY_MS): void {
    if (!isSupported) status.value = { state: "unsupported" };
    if (!isSupported || activeJob || status.peek().state === "ready") return;
    const job = new AbortController();
    activeJob = job;
    const setStatus = (next: OfflineStatus): void => {
      if (!job.signal.aborted) status.value = next;
    };
    setTimeout(async () => {
      await runPrecache(setStatus, job.signal).catch((error) => setStatus(classifyError(error)));
      if (activeJob === job) activeJob = undefined;
    }, delayMs);
  }

  async function erase(): Promise<void> {
    activeJob?.abort();
    activeJob = undefined;
    status.value = { state: "none" };
    if (!isSecureContext) return;
    const registration = await navigator.serviceWorker?.getRegistration(siteUrl);
    if (registration?.scope === siteUrl.href) await registration.unregister();
    for (const name of await caches.keys()) if (name.startsWith("vlhtrack-")) await caches.delete(name);
  }

  async function start(): Promise<void> {
    if (!isSupported) return;
    lockRelease(releaseUrl);
    addEventListener("online", () => status.peek().state === "failed" && precache());
    // Another tab or the browser may have deleted the cache.
    addEventListener("focus", async () => {
      if (status.peek().state === "ready" && !(await isPrecached(releaseUrl)))
        status.value = { state: "none" };
    });
    if ((await listCachedReleases(siteUrl).catch(() => [])).length === 0) return;
    // The model's own download goes first, so that no shard is downloaded twice.
    await waitForModel().catch(() => undefined);
    if ((await listCachedReleases(siteUrl)).length > 0) precache(0);
  }

  return { status, start, precache, erase };
}

/** Registers the site's service worker if necessary, and waits until it controls this page. */
async function activateServiceWorker(siteUrl: URL): Promise<void> {
  const container = navigator.serviceWorker;
  const scriptUrl = new URL("sw.js", siteUrl).href;
  if (!(await container.getRegistration(siteUrl))?.active?.scriptURL.startsWith(scriptUrl))
    await container.register(scriptUrl);
  while (container.controller?.scriptURL !== scriptUrl) {
    const controllerChanged = new Promise((resolve) =>
      container.addEventListener("controllerchange", resolve, { once: true }),
    );
    container.ready.then(({ active }) => active?.postMessage("claim"));
    await controllerChanged;
  }
}

function classifyError(error: unknown): OfflineStatus {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return { state: "full" };
  if (name === "SecurityError" || name === "NotSupportedError") return { state: "denied" };
  return { state: "failed", message: messageOf(error) };
}
