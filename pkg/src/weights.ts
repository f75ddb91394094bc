import { type Bytes, download, downloadJson } from "./download.ts";
import { DownloadError } from "./errors.ts";
import { tryStorage } from "./storage.ts";

const TRACKING_PARTS = ["tracker", "text", "tokenizer"] as const;

/** The parts that find objects from words. They are large, and downloaded only on request. */
export const GROUNDING_PARTS = ["grounding", "groundingTokenizer"] as const;

export type PartName = (typeof TRACKING_PARTS)[number] | (typeof GROUNDING_PARTS)[number];

interface Shard {
  file: string;
  bytes: number;
}

type Manifest = Record<PartName, { bytes: number; shards: Shard[] }>;

type OnBytes = (bytes: { loaded: number; total: number }) => void;

const CACHE_NAME = "vlhtrack-weights";

/** The packed weights, fetched shard by shard and cached in Cache Storage if it is available. */
export class Weights {
  readonly #baseUrl: URL;

  /** @param baseUrl the directory of `manifest.json` and its shards, with a trailing slash */
  constructor(baseUrl: URL) {
    this.#baseUrl = baseUrl;
  }

  /** Returns the bytes of each part in `names`. After a failure, a retry fetches only the uncached shards. */
  async load<const Name extends PartName>(
    names: readonly Name[],
    onBytes?: OnBytes,
  ): Promise<Record<Name, Bytes>> {
    const manifest = await this.#fetchManifest();
    const cache = await tryStorage(() => caches.open(CACHE_NAME));
    if (cache) await tryStorage(() => this.#deleteStaleShards(cache, manifest));

    const total = sumBytes(listShards(manifest, names));
    const parts = {} as Record<Name, Bytes>;
    let completedBytes = 0;
    for (const name of names) {
      // Each shard is copied as it arrives, so that a part is never in memory twice.
      const part = new Uint8Array(sumBytes(manifest[name].shards));
      let offset = 0;
      for (const shard of manifest[name].shards) {
        const onShardBytes = (loaded: number): void => onBytes?.({ loaded: completedBytes + loaded, total });
        onShardBytes(0);
        part.set(await this.#loadShard(shard, cache, onShardBytes), offset);
        offset += shard.bytes;
        completedBytes += shard.bytes;
      }
      parts[name] = part;
    }
    return parts;
  }

  /** Returns the number of bytes that `load(names)` would download. It requests only the manifest. */
  async countMissingBytes(names: readonly PartName[]): Promise<number> {
    const shards = listShards(await this.#fetchManifest(), names);
    const missingShards = await tryStorage(async () =>
      this.#listMissingShards(await caches.open(CACHE_NAME), shards),
    );
    return sumBytes(missingShards ?? shards);
  }

  /** Downloads the uncached shards of `names` into the cache. Throws if storage is denied or full. */
  async prefetch(names: readonly PartName[], onBytes?: OnBytes, signal?: AbortSignal): Promise<void> {
    const shards = listShards(await this.#fetchManifest(), names);
    await this.#cacheShards(await caches.open(CACHE_NAME), shards, onBytes, signal);
  }

  /**
   * Caches every part but those of grounding, so that `load` works offline. Until `letGo`, no cached shard of any
   * part is evicted. Throws if storage is denied or full.
   */
  async keep(onBytes?: OnBytes, signal?: AbortSignal): Promise<void> {
    const manifest = await this.#fetchManifest();
    signal?.throwIfAborted();
    const cache = await caches.open(CACHE_NAME);
    // The manifest is cached first, so that another release does not evict these shards as they arrive.
    await cache.put(this.#manifestUrl, Response.json(manifest));
    await this.#cacheShards(cache, listShards(manifest, TRACKING_PARTS), onBytes, signal);
  }

  /** Unpins the shards that `keep` pinned: they may be evicted once newer weights are loaded. */
  async letGo(): Promise<void> {
    await (await caches.open(CACHE_NAME)).delete(this.#manifestUrl);
  }

  /** Evicts the cached shards that are listed neither in this manifest nor in a pinned one. `load` also does this. */
  async dropStale(): Promise<void> {
    await this.#deleteStaleShards(await caches.open(CACHE_NAME), await this.#fetchManifest());
  }

  get #manifestUrl(): URL {
    return new URL("manifest.json", this.#baseUrl);
  }

  #getShardUrl(shard: Shard): URL {
    return new URL(shard.file, this.#baseUrl);
  }

  async #fetchManifest(): Promise<Manifest> {
    const url = this.#manifestUrl;
    return downloadJson<Manifest>(url).catch(async (error) => {
      const cached = await tryStorage(async () =>
        (await caches.match(url, { cacheName: CACHE_NAME }))?.json(),
      );
      if (!cached) throw error;
      return cached;
    });
  }

  async #listMissingShards(cache: Cache, shards: Shard[]): Promise<Shard[]> {
    const cachedUrls = new Set((await cache.keys()).map(({ url }) => url));
    return shards.filter((shard) => !cachedUrls.has(this.#getShardUrl(shard).href));
  }

  async #cacheShards(cache: Cache, shards: Shard[], onBytes?: OnBytes, signal?: AbortSignal): Promise<void> {
    const missingShards = await this.#listMissingShards(cache, shards);
    const total = sumBytes(missingShards);
    let completedBytes = 0;
    for (const shard of missingShards) {
      // `load` may have cached it in the meantime.
      if (!(await cache.match(this.#getShardUrl(shard)))) {
        const onShardBytes = (loaded: number): void => onBytes?.({ loaded: completedBytes + loaded, total });
        const bytes = await this.#downloadShard(shard, onShardBytes, signal);
        signal?.throwIfAborted();
        await cache.put(this.#getShardUrl(shard), new Response(bytes));
      }
      completedBytes += shard.bytes;
    }
  }

  async #loadShard(
    shard: Shard,
    cache: Cache | undefined,
    onBytes: (loaded: number) => void,
  ): Promise<Bytes> {
    const url = this.#getShardUrl(shard);
    const cached = await tryStorage(async () => (await cache?.match(url))?.arrayBuffer());
    if (cached?.byteLength === shard.bytes) return new Uint8Array(cached);
    const bytes = await this.#downloadShard(shard, onBytes);
    await tryStorage(async () => cache?.put(url, new Response(bytes)));
    return bytes;
  }

  async #downloadShard(
    shard: Shard,
    onBytes: (loaded: number) => void,
    signal?: AbortSignal,
  ): Promise<Bytes> {
    const url = this.#getShardUrl(shard);
    // The HTTP cache would hold a second copy, and could return a truncated one to every retry.
    const bytes = await download(url, "no-store", onBytes, signal);
    if (bytes.length !== shard.bytes) {
      throw new DownloadError(url, `received ${bytes.length} bytes, expected ${shard.bytes}`);
    }
    return bytes;
  }

  async #deleteStaleShards(cache: Cache, manifest: Manifest): Promise<void> {
    const cachedUrls = (await cache.keys()).map(({ url }) => url);
    const referencedUrls = new Set(listShards(manifest).map((shard) => this.#getShardUrl(shard).href));
    // Another copy of the site may be served under another path of this origin: evict only from `directories`.
    const directories = [...referencedUrls].map((url) => new URL("./", url).href);
    for (const url of cachedUrls.filter((url) => url.endsWith("/manifest.json"))) {
      referencedUrls.add(url);
      for (const { file } of listShards(await (await cache.match(url))?.json()))
        referencedUrls.add(new URL(file, url).href);
    }
    for (const url of cachedUrls)
      if (directories.includes(new URL("./", url).href) && !referencedUrls.has(url)) await cache.delete(url);
  }
}

/** Returns the shards of the parts `names`, or of all parts. Throws if the manifest lacks one of `names`. */
function listShards(
  manifest: Manifest,
  names: readonly PartName[] = Object.keys(manifest) as PartName[],
): Shard[] {
  return names.flatMap((name) => {
    if (!manifest[name]) throw new Error(describeMissingPart(name));
    return manifest[name].shards;
  });
}

function describeMissingPart(name: PartName): string {
  return GROUNDING_PARTS.some((part) => part === name)
    ? "The weights have no grounding model, which finding from words needs: run `npx vlhtrack weights DIRECTORY --grounding`."
    : `manifest.json has no part "${name}": run \`npx vlhtrack weights DIRECTORY\` again.`;
}

function sumBytes(shards: Shard[]): number {
  return shards.reduce((sum, shard) => sum + shard.bytes, 0);
}
