import { download } from "./download.ts";
import { DownloadError, MissingBundleError, messageOf } from "./errors.ts";
import type { OnProgress } from "./progress.ts";
import type { Wasm } from "./wasm.ts";

export type BundleName = "cpu" | "cpu-relaxed" | "cpu-threads" | "webgpu";

/** A compiled bundle. It can be posted to any number of workers. */
export interface Bundle {
  script: string;
  module: WebAssembly.Module;
}

interface BundleUrls {
  script: URL;
  binary: URL;
}

/** Returns the URLs of a bundle in this package. Each is a literal, so that a bundler emits its file as an asset. */
function getPackagedUrls(name: BundleName): BundleUrls {
  const urls: Record<BundleName, BundleUrls> = {
    cpu: {
      script: new URL("../wasm/cpu/vlhtrack.js", import.meta.url),
      binary: new URL("../wasm/cpu/vlhtrack_bg.wasm", import.meta.url),
    },
    "cpu-relaxed": {
      script: new URL("../wasm/cpu-relaxed/vlhtrack.js", import.meta.url),
      binary: new URL("../wasm/cpu-relaxed/vlhtrack_bg.wasm", import.meta.url),
    },
    "cpu-threads": {
      script: new URL("../wasm/cpu-threads/vlhtrack.js", import.meta.url),
      binary: new URL("../wasm/cpu-threads/vlhtrack_bg.wasm", import.meta.url),
    },
    webgpu: {
      script: new URL("../wasm/webgpu/vlhtrack.js", import.meta.url),
      binary: new URL("../wasm/webgpu/vlhtrack_bg.wasm", import.meta.url),
    },
  };
  return urls[name];
}

function getDirectoryUrls(name: BundleName, baseUrl: URL): BundleUrls {
  return {
    script: new URL(`${name}/vlhtrack.js`, baseUrl),
    binary: new URL(`${name}/vlhtrack_bg.wasm`, baseUrl),
  };
}

/** Downloads and compiles each bundle at most once. A failure is not cached. */
export class Bundles {
  readonly #cache = new Map<BundleName, Promise<Bundle>>();
  readonly #baseUrl?: URL;
  readonly #onProgress?: OnProgress;

  /** @param baseUrl a copy of the package's `wasm/` directory, with a trailing slash. Defaults to the package's own. */
  constructor(baseUrl?: URL, onProgress?: OnProgress) {
    this.#baseUrl = baseUrl;
    this.#onProgress = onProgress;
  }

  get(name: BundleName): Promise<Bundle> {
    let bundle = this.#cache.get(name);
    if (!bundle) {
      bundle = this.#compile(name);
      bundle.catch(() => this.#cache.delete(name));
      this.#cache.set(name, bundle);
    }
    return bundle;
  }

  async #compile(name: BundleName): Promise<Bundle> {
    const { script, binary } = this.#baseUrl ? getDirectoryUrls(name, this.#baseUrl) : getPackagedUrls(name);
    this.#onProgress?.({ stage: "bundle" });
    const code = await download(binary, "no-cache", (loaded, total) =>
      this.#onProgress?.({ stage: "bundle", bytes: { loaded, total } }),
    ).catch((error: unknown) => {
      throw error instanceof DownloadError && error.status === 404 ? new MissingBundleError(binary) : error;
    });
    return { script: script.href, module: await WebAssembly.compile(code) };
  }
}

const instantiatedBundles = new WeakMap<Wasm, Bundle>();

/** Returns the bundle that `instantiate` created `wasm` from. */
export const getBundle = (wasm: Wasm): Bundle | undefined => instantiatedBundles.get(wasm);

/** Instantiates a bundle on the calling thread. */
export async function instantiate({ script, module }: Bundle): Promise<Wasm> {
  const wasm: Wasm = await import(/* @vite-ignore */ /* webpackIgnore: true */ script).catch(
    (error: unknown) => {
      throw new DownloadError(new URL(script), messageOf(error));
    },
  );
  await wasm.default({ module_or_path: module });
  instantiatedBundles.set(wasm, { script, module });
  return wasm;
}
