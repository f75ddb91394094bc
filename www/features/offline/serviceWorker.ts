// Serves requests from the caches that the page has filled. It never writes to a cache. It also adds the
// headers that a static host cannot send.
import { listCachedReleases, matchInRelease } from "./caches.ts";

/** index.html's Content-Security-Policy. */
declare const CONTENT_SECURITY_POLICY: string;
/** The files in the site's root directory that are cached with a release. */
declare const ROOT_FILES: string[];

// TypeScript's types for a service worker cannot be loaded together with the DOM's.
interface WorkerEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(promise: Promise<unknown>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

/** Time to wait for the network before falling back to the cached file. */
const NETWORK_TIMEOUT_MS = 4000;

const siteUrl = new URL("./", location.href);

self.addEventListener("install", () => self.skipWaiting());
// A forced reload bypasses the worker, so such a page asks to be claimed.
for (const type of ["activate", "message"])
  self.addEventListener(type, (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || !url.href.startsWith(siteUrl.href)) return;
  const path = url.pathname.slice(siteUrl.pathname.length) || "index.html";
  const respond = (response: Promise<Response>): void =>
    event.respondWith(response.then((original) => addHeaders(request, original)));
  if (path.startsWith("release-")) respond(fetchCacheFirst(request));
  else if (ROOT_FILES.includes(path)) respond(fetchNetworkFirst(request, new URL(path, siteUrl)));
});

/** Makes the page cross-origin isolated, so that the kernels' threads can share memory. */
function addHeaders({ destination }: Request, response: Response): Response {
  if (!response.ok || !["document", "iframe", "worker"].includes(destination)) return response;
  const headers = new Headers(response.headers);
  headers.set("cross-origin-opener-policy", "same-origin");
  headers.set("cross-origin-embedder-policy", "require-corp");
  // A worker takes its policy from its own response.
  if (destination === "worker") headers.append("content-security-policy", CONTENT_SECURITY_POLICY);
  return new Response(response.body, { status: response.status, headers });
}

async function fetchCacheFirst(request: Request): Promise<Response> {
  return (await caches.match(request.url).catch(() => undefined)) ?? fetch(request);
}

async function fetchNetworkFirst(request: Request, fileUrl: URL): Promise<Response> {
  const networkRequest = fetch(new Request(request, { cache: "no-cache" }));
  const response = await Promise.race([
    networkRequest.catch(() => undefined),
    new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS)),
  ]);
  if (response && response.status < 500) return response;
  for (const releaseUrl of await listCachedReleases(siteUrl).catch(() => [])) {
    const cachedResponse = await matchInRelease(releaseUrl, fileUrl);
    if (cachedResponse) return cachedResponse;
  }
  return networkRequest;
}
