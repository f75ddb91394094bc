// Each release has its own cache, named after its directory's URL. index.html is stored last and marks the cache as complete.
// A service worker can outlive its release, so older service workers must be able to read this layout.

const CACHE_NAME_PREFIX = "vlhtrack-release ";

export const getCacheName = (releaseUrl: URL): string => CACHE_NAME_PREFIX + releaseUrl.href;

/** Returns the URLs of the releases under `siteUrl` that have a cache, newest first. */
export async function listCachedReleases(siteUrl: URL): Promise<URL[]> {
  const names = await caches.keys();
  return names
    .filter((name) => name.startsWith(`${CACHE_NAME_PREFIX}${siteUrl.href}release-`))
    .map((name) => new URL(name.slice(CACHE_NAME_PREFIX.length)))
    .reverse();
}

export function matchInRelease(releaseUrl: URL, fileUrl: URL): Promise<Response | undefined> {
  return caches.match(fileUrl, { cacheName: getCacheName(releaseUrl) });
}
