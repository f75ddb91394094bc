import { windowEndpoint, wrap } from "comlink";
import { t } from "../../ui/i18n/index.ts";
import type { PostRequest, PostResult } from "./requestFrame.ts";

/** Time to wait for llm.html to load. */
const FRAME_LOAD_TIMEOUT_MS = 20_000;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The page's CSP allows only its own origin, so a temporary iframe with another policy makes the request. */
async function postFromIframe(
  url: URL,
  body: string,
  apiKey: string,
  abortSignal: AbortSignal,
): Promise<PostResult> {
  const iframe = document.createElement("iframe");
  const cleanup = new AbortController();
  const listenerOptions = { signal: cleanup.signal };
  try {
    return await new Promise<PostResult>((resolve, reject) => {
      abortSignal.addEventListener("abort", () => reject(abortSignal.reason), listenerOptions);
      const loadError = new Error(
        t("This part of the page did not download. Check the connection, and reload the page."),
      );
      const timer = setTimeout(reject, FRAME_LOAD_TIMEOUT_MS, loadError);
      const onMessage = ({ source, data }: MessageEvent): void => {
        const iframeWindow = iframe.contentWindow;
        if (!iframeWindow || source !== iframeWindow || data !== "request frame ready") return;
        clearTimeout(timer);
        wrap<PostRequest>(windowEndpoint(iframeWindow, self, location.origin))(url.href, body, apiKey).then(
          resolve,
          reject,
        );
      };
      addEventListener("message", onMessage, listenerOptions);
      Object.assign(iframe, { hidden: true, src: new URL("llm.html", import.meta.url) });
      document.body.append(iframe);
    });
  } finally {
    cleanup.abort();
    iframe.remove();
  }
}

/** Posts `body` to `url` and returns the response. Throws on a network error, a redirect, 401 or 403. */
export async function sendRequest(
  url: URL,
  body: string,
  apiKey: string,
  abortSignal: AbortSignal,
): Promise<{ status: number; text: string }> {
  if (/[^\x20-\x7e]/.test(apiKey)) throw new Error(t("The key holds a character that a key cannot have."));
  const result = await postFromIframe(url, body, apiKey, abortSignal);
  if (result === "redirected")
    throw new Error(
      t(
        "The server points to another address, and the page does not follow it. Enter that address if you trust it.",
      ),
    );
  if (result === "unreachable") throw new Error(describeUnreachable(url));
  if (result.status === 401 || result.status === 403)
    throw new Error(
      t("The server refused the request ({status}). It may need a key.", { status: result.status }),
    );
  return result;
}

// Browsers do not report why a request failed, so this lists the likely causes.
function describeUnreachable(url: URL): string {
  if (location.protocol === "https:" && url.protocol === "http:" && !isLoopback(url))
    return t(
      "No answer. Browsers seldom let an HTTPS page reach a plain HTTP server on another device: use its https:// address.",
    );
  return t(
    "No answer from {server}. Either it is not running, or it does not accept requests from this page (CORS): for Ollama, start it with OLLAMA_ORIGINS={origin}. The browser may also need your permission to reach local servers.",
    { server: url.host, origin: location.origin },
  );
}
