import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { downloadBytes } from "../../pkg/bin/download.js";
import { prepareModels } from "../../pkg/bin/models.js";
import { serveMockHub } from "../browser/support/mockHub.js";

const CONTENT = "0123456789";
const FILE = {
  urlPath: "owner/model/resolve/abc/model.bin",
  cachePath: "model/model.bin",
  byteCount: CONTENT.length,
  sha256: hash("sha256", CONTENT),
};

const downloadText = async (url, options) =>
  new TextDecoder().decode(await downloadBytes(url, CONTENT.length, { retryDelayMs: 1, ...options }));

/** Returns an empty cache directory, a mock hub that answers `body`, and the environment that names both. */
async function createFixture(t, body) {
  t.mock.method(console, "error", () => {});
  const cacheDirectory = mkdtempSync(join(tmpdir(), "vlhtrack-"));
  t.after(() => rmSync(cacheDirectory, { recursive: true }));
  const hub = await serveMockHub(t, (_, response) => response.end(body));
  return { cacheDirectory, hub, environment: { VLHTRACK_CACHE: cacheDirectory, HF_ENDPOINT: `${hub.url}/` } };
}

test("a model file is downloaded once, with the token, and again if its cached copy is corrupt", async (t) => {
  const { cacheDirectory, hub, environment } = await createFixture(t, CONTENT);
  const path = join(cacheDirectory, "models", FILE.cachePath);
  assert.equal(
    await prepareModels([FILE], { ...environment, HF_TOKEN: "secret\n" }),
    join(cacheDirectory, "models"),
  );
  await prepareModels([FILE], environment);
  assert.deepEqual(
    hub.requests.map(({ path, headers }) => [path, headers.authorization]),
    [[`/${FILE.urlPath}`, "Bearer secret"]],
  );
  writeFileSync(path, "9876543210");
  await prepareModels([FILE], environment);
  assert.equal(readFileSync(path, "utf8"), CONTENT);
});

for (const [body, expectedMessage] of [
  ["9876543210", /model\.bin could not be downloaded: its SHA-256 is \w+, expected/],
  [`${CONTENT}0`, /more than the expected 10 bytes/],
]) {
  test(`the response "${body}" is rejected and not cached`, async (t) => {
    const { cacheDirectory, environment } = await createFixture(t, body);
    await assert.rejects(prepareModels([FILE], environment), expectedMessage);
    assert.deepEqual(readdirSync(cacheDirectory), []);
  });
}

test("nothing is downloaded if VLHTRACK_MODELS is set", async (t) => {
  const { cacheDirectory, hub, environment } = await createFixture(t, CONTENT);
  environment.VLHTRACK_MODELS = cacheDirectory;
  await assert.rejects(
    prepareModels([FILE], environment),
    /VLHTRACK_MODELS is set, and .*model\.bin does not exist/,
  );
  mkdirSync(join(cacheDirectory, "model"));
  writeFileSync(join(cacheDirectory, FILE.cachePath), CONTENT);
  assert.equal(await prepareModels([FILE], environment), cacheDirectory);
  assert.deepEqual(hub.requests, []);
});

for (const supportsRanges of [true, false]) {
  test(`a stalled download is completed if supportsRanges is ${supportsRanges}`, async (t) => {
    const hub = await serveMockHub(t, ({ headers }, response) => {
      if (!headers.range) response.write(CONTENT.slice(0, 4));
      else if (supportsRanges) response.writeHead(206).end(CONTENT.slice(4));
      else response.end(CONTENT);
    });
    assert.equal(await downloadText(hub.url, { timeoutMs: 300 }), CONTENT);
    assert.equal(hub.requests.at(-1).headers.range, "bytes=4-");
  });
}

test("a server that never answers is a timeout", async (t) => {
  const hub = await serveMockHub(t, () => {});
  await assert.rejects(downloadText(hub.url, { timeoutMs: 20 }), { message: "no data arrived for 0.02 s" });
});

for (const [status, expectedRequestCount, expectedMessage] of [
  [401, 1, "the server answered 401 (check HF_TOKEN)"],
  [404, 1, "the server answered 404"],
  [503, 4, "the server answered 503"],
]) {
  test(`a ${status} fails after ${expectedRequestCount} request(s)`, async (t) => {
    const hub = await serveMockHub(t, (_, response) => response.writeHead(status).end());
    await assert.rejects(downloadText(hub.url), { message: expectedMessage });
    assert.equal(hub.requests.length, expectedRequestCount);
  });
}

test("the token is not sent to another origin after a redirect", async (t) => {
  const storage = await serveMockHub(t, (_, response) => response.end(CONTENT));
  const hub = await serveMockHub(t, (_, response) =>
    response.writeHead(302, { location: storage.url }).end(),
  );
  assert.equal(await downloadText(hub.url, { token: "secret" }), CONTENT);
  assert.deepEqual(
    [hub, storage].map(({ requests }) => requests[0].headers.authorization),
    ["Bearer secret", undefined],
  );
});
