/** Stored records are keyed by these fingerprints, so the output of every function here must never change. */
import type { PickedFiles } from "../../model/source.ts";

const MAX_SAMPLED_FILES = 32;
const SAMPLED_BYTES_PER_FILE = 16_384;

/** A 64-bit non-cryptographic hash. `crypto.subtle` is unavailable over plain HTTP. */
export function hashWords(words: Uint8Array | Uint32Array): string {
  let [low, high] = [0x811c9dc5, 1];
  for (const word of words) {
    low = Math.imul(low ^ word, 0x01000193);
    high = Math.imul(high ^ (low >>> 13), 0x5bd1e995) + word;
  }
  return `${low >>> 0}-${high >>> 0}`;
}

/** Hashes the JSON of `value`, so the order of its keys matters. */
export function fingerprintValue(value: unknown): string {
  return hashWords(new TextEncoder().encode(JSON.stringify(value)));
}

async function fingerprintFile(file: File): Promise<string> {
  const middle = file.slice(file.size / 2, file.size / 2 + SAMPLED_BYTES_PER_FILE);
  const bytes = await middle.arrayBuffer().catch(() => new ArrayBuffer(0));
  return `${file.name} ${file.size} ${hashWords(new Uint8Array(bytes))}`;
}

/** Identifies a set of files by their count, and the name, size and middle bytes of an evenly spaced sample of them. */
export async function fingerprintFiles({ files, paths }: PickedFiles): Promise<string> {
  const sorted = paths.map((path, index) => ({ path, index })).sort((a, b) => (a.path < b.path ? -1 : 1));
  const stride = Math.ceil(sorted.length / MAX_SAMPLED_FILES);
  const sampled = sorted.flatMap(({ index }, rank) => (rank % stride === 0 && files[index]) || []);
  return `${files.length}-${fingerprintValue(await Promise.all(sampled.map(fingerprintFile)))}`;
}
