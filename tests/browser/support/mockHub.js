import { once } from "node:events";
import { createServer } from "node:http";

/** Serves `handleRequest` on 127.0.0.1 until the test `t` ends. `requests` records each path and its headers. */
export async function serveMockHub(t, handleRequest) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url, headers: request.headers });
    handleRequest(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
