import { DownloadError, messageOf } from "./errors.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

type OnBytes = (loaded: number, total?: number) => void;

/** Fetches the whole body of `url`, or throws a `DownloadError` that names the file. */
export async function download(
  url: URL,
  cache: RequestCache,
  onBytes?: OnBytes,
  signal?: AbortSignal,
): Promise<Bytes> {
  let status: number | undefined;
  try {
    const response = await fetch(url, { cache, signal });
    status = response.status;
    if (!response.ok || !response.body) throw new Error(`the server answered ${status}`);
    return await readStream(response.body, getContentLength(response.headers), onBytes);
  } catch (error) {
    signal?.throwIfAborted();
    // Browsers report every network failure as a TypeError, with a vendor-specific message.
    const cause = error instanceof TypeError ? "the connection failed" : messageOf(error);
    throw new DownloadError(url, cause, status);
  }
}

export async function downloadJson<T>(url: URL): Promise<T> {
  const text = new TextDecoder().decode(await download(url, "no-cache"));
  try {
    return JSON.parse(text);
  } catch {
    throw new DownloadError(url, "the response is not JSON");
  }
}

/** Returns the decoded length of the body, if the headers give it. */
function getContentLength(headers: Headers): number | undefined {
  // With content-encoding, content-length is the compressed length.
  return headers.has("content-encoding") ? undefined : Number(headers.get("content-length")) || undefined;
}

async function readStream(
  stream: ReadableStream<Bytes>,
  total: number | undefined,
  onBytes?: OnBytes,
): Promise<Bytes> {
  const reader = stream.getReader();
  const chunks: Bytes[] = [];
  let loaded = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    loaded += next.value.length;
    onBytes?.(loaded, total);
  }
  return concatenate(chunks);
}

function concatenate(chunks: Bytes[]): Bytes {
  const result = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    result.set(chunk, offset);
    offset += chunk.length;
  }
  return result;
}
