import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = join(ROOT, "dist");

if (!existsSync(join(DIST, "index.html"))) throw new Error("dist/ is not built: run ./run build");

export const findReleaseName = (siteDirectory) =>
  readdirSync(siteDirectory).find((entry) => entry.startsWith("release-"));

/** The subdirectory of dist/ that contains the scripts and the bundles. */
export const RELEASE_DIRECTORY = join(DIST, findReleaseName(DIST));

// The site must work under any path prefix.
const BASE_PATH = "/some/where/";

/** The response headers that shared memory needs. */
export const ISOLATION_HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/**
 * Serves dist/ on 127.0.0.1 as a static host. `requestedPaths` records each request, and
 * `intercept(pattern, (response, serve) => …)` handles matching paths until the function that it returns is called.
 * Both use paths without the release directory.
 */
export async function serveSite(commonHeaders = {}) {
  let serveFile = sirv(DIST, { dev: true });
  const requestedPaths = [];
  const interceptors = new Map();
  const server = createServer((request, response) => {
    if (!request.url.startsWith(BASE_PATH)) return response.writeHead(404).end();
    response.setHeaders(new Headers(commonHeaders));
    request.url = request.url.slice(BASE_PATH.length - 1);
    const path = request.url.replace(/^\/(release-\w+\/)?/, "");
    requestedPaths.push(path);
    const serve = () => serveFile(request, response);
    const [, interceptor] = interceptors.entries().find(([pattern]) => pattern.test(path)) ?? [];
    return interceptor ? interceptor(response, serve) : serve();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}${BASE_PATH}`;
  return {
    url,
    releaseUrl: `${url}${findReleaseName(DIST)}/`,
    requestedPaths,
    /** Replaces the served build with the one in `directory`. */
    deploy(directory) {
      serveFile = sirv(directory, { dev: true });
    },
    getRequestedBundles: () =>
      requestedPaths.flatMap((path) => path.match(/^wasm\/(.+)\/.+\.wasm$/)?.[1] ?? []),
    intercept(pattern, interceptor) {
      interceptors.set(pattern, interceptor);
      return () => interceptors.delete(pattern);
    },
    /** Serves `directory` under `prefix`, which ends in a slash. */
    mount(prefix, directory) {
      const serveMounted = sirv(directory, { dev: true });
      this.intercept(new RegExp(`^${prefix}`), (response) => {
        const { req: request } = response;
        request.url = request.url.slice(request.url.indexOf(prefix) + prefix.length - 1);
        serveMounted(request, response);
      });
    },
    /** Prepends `code` to a worker's script. Playwright's init scripts do not run in workers. */
    patchWorker(code, workerName = "tracker") {
      const script = `${code};\n${readFileSync(join(RELEASE_DIRECTORY, `${workerName}.js`), "utf8")}`;
      return this.intercept(new RegExp(`^${workerName}\\.js$`), (response) =>
        response.writeHead(200, { "content-type": "text/javascript" }).end(script),
      );
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
