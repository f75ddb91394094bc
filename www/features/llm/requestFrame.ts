// Entry point of llm.html, the hidden iframe that makes the cross-origin request.
import { expose, windowEndpoint } from "comlink";

export type PostResult = { status: number; text: string } | "redirected" | "unreachable";

/** In UTF-16 code units. */
const MAX_RESPONSE_LENGTH = 1e6;

async function postRequest(url: string, body: string, apiKey: string): Promise<PostResult> {
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      credentials: "omit",
      referrerPolicy: "no-referrer",
      // A redirect would send the crop to an address that the user has not seen.
      redirect: "manual",
      cache: "no-store",
    });
    if (response.type === "opaqueredirect") return "redirected";
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (reader && text.length < MAX_RESPONSE_LENGTH) {
      const { value, done } = await reader.read();
      if (done) break;
      text += value;
    }
    return { status: response.status, text };
  } catch {
    return "unreachable";
  }
}

export type PostRequest = typeof postRequest;

expose(postRequest, windowEndpoint(parent, self, location.origin), [location.origin]);
parent.postMessage("request frame ready", location.origin);
