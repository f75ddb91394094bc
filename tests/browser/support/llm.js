import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const CORS_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "content-type, authorization",
};

/** Starts a mock vision LLM on 127.0.0.1. It records every request and handles a POST with `respond(response)`. */
export async function startMockLlmServer(t) {
  const mock = { requests: [], headers: CORS_HEADERS, respond: (response) => response.end() };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    mock.requests.push({ method, url, headers, body: await text(request) });
    for (const [name, value] of Object.entries(mock.headers)) response.setHeader(name, value);
    return method === "POST" ? mock.respond(response) : response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(mock, { url: `http://127.0.0.1:${server.address().port}` });
}
