// HTTP downloads that time out, retry and resume.
import { setTimeout as sleep } from "node:timers/promises";

/** A download fails after this many consecutive attempts that get no further than an earlier one. */
const MAX_FAILED_ATTEMPTS = 4;

/** An error that a retry would repeat. */
class PermanentError extends Error {}

/**
 * Returns the `byteCount` bytes at `url`. `timeoutMs` is the longest wait for the next bytes, and `retryDelayMs`
 * doubles after each failed attempt. `fetch` does not pass `token` on after a redirect to another origin.
 */
export async function downloadBytes(
  url,
  byteCount,
  { token, onBytes, timeoutMs = 30_000, retryDelayMs = 500 },
) {
  if (!/^https?:$/.test(URL.parse(url)?.protocol)) throw new Error("it is not an HTTP or HTTPS URL");
  // The error that `fetch` throws for an invalid header would print the token.
  if (token && /[^!-~]/.test(token)) throw new Error("the token must have only printable ASCII characters");
  const download = { bytes: new Uint8Array(byteCount), length: 0 };
  let [maxLength, failureCount] = [0, 0];
  while (true) {
    try {
      await appendRemainder(url, download, { token, onBytes, timeoutMs });
      return download.bytes;
    } catch (error) {
      failureCount = download.length > maxLength ? 0 : failureCount + 1;
      maxLength = Math.max(maxLength, download.length);
      if (error instanceof PermanentError || failureCount === MAX_FAILED_ATTEMPTS)
        // `fetch` reports every network failure as "fetch failed" or "terminated", with the reason as its cause.
        throw new Error(error.cause?.message || error.cause?.code || error.message, { cause: error });
      // A complete body has no remainder to request.
      if (download.length === byteCount) return download.bytes;
      await sleep(retryDelayMs * 2 ** failureCount);
    }
  }
}

async function appendRemainder(url, download, { token, onBytes, timeoutMs }) {
  const byteCount = download.bytes.length;
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`no data arrived for ${timeoutMs / 1000} s`)),
    timeoutMs,
  );
  try {
    const headers = new Headers();
    if (token) headers.set("authorization", `Bearer ${token}`);
    if (download.length > 0) headers.set("range", `bytes=${download.length}-`);
    const response = await fetch(url, { headers, signal: controller.signal });
    checkStatus(response.status);
    if (response.status !== 206) download.length = 0;
    for await (const chunk of response.body ?? []) {
      timer.refresh();
      if (download.length + chunk.length > byteCount)
        throw new PermanentError(`received more than the expected ${byteCount} bytes`);
      download.bytes.set(chunk, download.length);
      download.length += chunk.length;
      onBytes?.(download.length);
    }
    if (download.length < byteCount)
      throw new Error(`received ${download.length} bytes, expected ${byteCount}`);
  } finally {
    clearTimeout(timer);
    // Closes the connection of a response that was not read to its end.
    controller.abort();
  }
}

function checkStatus(status) {
  if (status < 300) return;
  const hint = status === 401 || status === 403 ? " (check HF_TOKEN)" : "";
  const isTransient = status >= 500 || status === 408 || status === 429;
  throw new (isTransient ? Error : PermanentError)(`the server answered ${status}${hint}`);
}
