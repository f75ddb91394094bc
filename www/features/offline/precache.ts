import { type BundleName, Weights } from "vlhtrack";
import { download, downloadJson } from "../../../pkg/src/download.ts";
import { DownloadError, MissingBundleError } from "../../../pkg/src/errors.ts";
import { getCacheName, listCachedReleases, matchInRelease } from "./caches.ts";

/** An entry of files.json. A small text file is inlined; any other is downloaded and verified against `sha256`. */
type FileEntry = { path: string; bytes: number } & ({ text: string } | { sha256: string });

const CONTENT_TYPES: Record<string, string> = {
  js: "text/javascript",
  css: "text/css",
  html: "text/html; charset=utf-8",
  svg: "image/svg+xml",
  json: "application/json",
  txt: "text/plain; charset=utf-8",
  wasm: "application/wasm",
};

/** The fraction of the reported progress that the code accounts for. The weights account for the rest. */
const CODE_PROGRESS_FRACTION = 0.2;

const INDEX_PATH = "../index.html";

export const getSiteUrl = (releaseUrl: URL): URL => new URL("../", releaseUrl);

const getWeights = (releaseUrl: URL): Weights => new Weights(new URL("weights/", releaseUrl));

/** Returns true if the release's cache is complete. */
export async function isPrecached(releaseUrl: URL): Promise<boolean> {
  return Boolean(await matchInRelease(releaseUrl, new URL(INDEX_PATH, releaseUrl)));
}

/**
 * Caches the release's missing files, then makes it the release that opens offline.
 * Throws if the release has none of `bundles`; it may lack some of them.
 */
export async function precacheRelease(
  releaseUrl: URL,
  bundles: BundleName[],
  onProgress: (fraction: number) => void,
  abortSignal: AbortSignal,
): Promise<void> {
  const cache = await caches.open(getCacheName(releaseUrl));
  const putResponse = (url: URL, body: BodyInit): Promise<void> => {
    abortSignal.throwIfAborted();
    const contentType = CONTENT_TYPES[url.pathname.split(".").at(-1) ?? ""] ?? "application/octet-stream";
    return cache.put(url, new Response(body, { headers: { "content-type": contentType } }));
  };
  const cacheFile = async (file: FileEntry): Promise<void> => {
    const url = new URL(file.path, releaseUrl);
    if (!(await cache.match(url)))
      await putResponse(url, "text" in file ? file.text : await downloadVerified(url, file.sha256));
  };

  const fileListUrl = new URL("files.json", releaseUrl);
  const fileList = await downloadJson<FileEntry[]>(fileListUrl);
  const files = fileList.filter(
    ({ path }) => !path.startsWith("wasm/") || bundles.some((bundle) => path.startsWith(`wasm/${bundle}/`)),
  );
  const missingBundleUrls = bundles
    .map((bundle) => `wasm/${bundle}/vlhtrack_bg.wasm`)
    .filter((bundlePath) => !fileList.some(({ path }) => path === bundlePath))
    .map((bundlePath) => new URL(bundlePath, releaseUrl));
  if (missingBundleUrls[0] && missingBundleUrls.length === bundles.length)
    throw new MissingBundleError(missingBundleUrls[0]);
  await putResponse(fileListUrl, JSON.stringify(fileList));
  // The page falls back to the CPU on a 404 but not on a network error, so it must get the 404 offline too.
  for (const url of missingBundleUrls) await cache.put(url, new Response(null, { status: 404 }));
  const isIndex = ({ path }: FileEntry): boolean => path === INDEX_PATH;

  const totalBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  let cachedBytes = 0;
  for (const file of files.filter((file) => !isIndex(file))) {
    await cacheFile(file);
    cachedBytes += file.bytes;
    onProgress((CODE_PROGRESS_FRACTION * cachedBytes) / totalBytes);
  }
  await getWeights(releaseUrl).keep(
    ({ loaded, total }) =>
      onProgress(CODE_PROGRESS_FRACTION + ((1 - CODE_PROGRESS_FRACTION) * loaded) / total),
    abortSignal,
  );

  const isNewRelease = !(await isPrecached(releaseUrl));
  for (const file of files.filter(isIndex)) await cacheFile(file);
  await evictOtherReleases(releaseUrl, isNewRelease);
}

async function downloadVerified(url: URL, sha256: string): Promise<BodyInit> {
  // Most files are already in the HTTP cache, but that may hold a corrupt copy: retry from the network.
  for (const cacheMode of ["force-cache", "reload"] as const) {
    const bytes = await download(url, cacheMode).catch((error) => {
      if (cacheMode === "reload") throw error;
    });
    if (bytes && (await computeSha256(bytes)) === sha256) return bytes;
  }
  throw new DownloadError(url, "what arrived is not this release's file");
}

async function computeSha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Takes a shared Web Lock on the release for the lifetime of the tab. A locked release is not evicted. */
export function lockRelease(releaseUrl: URL): void {
  navigator.locks
    .request(getCacheName(releaseUrl), { mode: "shared" }, () => new Promise(() => {}))
    .catch(() => {});
}

/**
 * Deletes the incomplete caches of other releases that no tab has locked.
 * With `supersede`, first marks every other release as incomplete.
 */
async function evictOtherReleases(currentUrl: URL, supersede: boolean): Promise<void> {
  for (const releaseUrl of await listCachedReleases(getSiteUrl(currentUrl))) {
    if (releaseUrl.href === currentUrl.href) continue;
    const cacheName = getCacheName(releaseUrl);
    if (supersede) await (await caches.open(cacheName)).delete(new URL(INDEX_PATH, releaseUrl));
    else if (await isPrecached(releaseUrl)) continue;
    await navigator.locks.request(cacheName, { ifAvailable: true }, async (lock) => {
      if (!lock) return;
      await getWeights(releaseUrl).letGo();
      await caches.delete(cacheName);
    });
  }
  await getWeights(currentUrl).dropStale();
}
