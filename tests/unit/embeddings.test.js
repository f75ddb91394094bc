import assert from "node:assert/strict";
import { test } from "node:test";
import { Embeddings } from "../../pkg/src/index.ts";

test("concurrent sentences load the text encoder once, and a failed load is retried", async (t) => {
  class SentenceEncoder {
    static precomputed() {}
    static cacheKey = String;
    encode = (sentence) => Float32Array.of(sentence.length);
  }
  const load = t.mock.fn(async () => ({}));
  load.mock.mockImplementationOnce(() => Promise.reject(new Error("offline")));
  const embeddings = new Embeddings({ SentenceEncoder }, { load });
  await assert.rejects(embeddings.of("a"), /offline/);
  const results = await Promise.all([embeddings.of("ab"), embeddings.of("abc")]);
  assert.deepEqual([results.map(([value]) => value), load.mock.callCount()], [[2, 3], 2]);
});
