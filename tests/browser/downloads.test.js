import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";
import { DIST } from "./support/site.js";

const pageTest = createPageTest();
const manifest = JSON.parse(readFileSync(join(DIST, "weights/manifest.json"), "utf8"));
const listShardPaths = (...parts) =>
  parts.flatMap((part) => manifest[part].shards.map(({ file }) => `weights/${file}`));
const listFetchedShards = (site) => site.requestedPaths.filter((file) => /^weights\/(?!manifest)/.test(file));
const lastTrackerShard = new RegExp(listShardPaths("tracker").at(-1));

pageTest(
  "the text encoder is fetched only for an uncached sentence",
  async ({ workbench, page, requests, site, visit }) => {
    const { directory } = generateSequence(2);
    const sentence = "a <b>shiny</b> marble that rolls over a rug";
    await visit();
    await workbench.trackDirectory(directory);
    assert.match(await workbench.getText("measured"), /\w+ \w+/);
    assert.deepEqual(listFetchedShards(site), listShardPaths("tracker"));

    await workbench.getByTestId("description").fill(sentence);
    await workbench.runTracking();
    const firstResult = [
      await workbench.exportBoxes(),
      await workbench.getByTestId("band").allTextContents(),
    ];
    const allShards = listShardPaths("tracker", "text", "tokenizer");
    assert.deepEqual(listFetchedShards(site), allShards);
    // Workers fetch the shards, so this verifies that pageTest's request monitor covers workers.
    for (const shard of allShards) assert.ok(requests.includes(`GET ${site.url}${shard}`), shard);

    await page.evaluate(
      async (shards) => {
        const cache = await caches.open("vlhtrack-weights");
        for (const shard of shards)
          if (!(await cache.delete(shard))) throw new Error(`${shard} was not cached`);
      },
      listShardPaths("text", "tokenizer"),
    );
    await visit();
    await workbench.openDirectory(directory);
    await workbench.getByTestId("description").fill(sentence);
    await workbench.runTracking();
    assert.deepEqual(
      [await workbench.exportBoxes(), await workbench.getByTestId("band").allTextContents()],
      firstResult,
    );
    assert.deepEqual(listFetchedShards(site), allShards);
  },
);

pageTest(
  "frames are displayed while the model downloads, and tracking waits for it",
  async ({ workbench, site, visit }) => {
    const { directory, groundTruth } = generateSequence(2);
    const blockedRequest = new Promise((resolve) =>
      site.intercept(lastTrackerShard, (_, serve) => resolve(serve)),
    );
    await visit();
    const serveShard = await blockedRequest;
    await workbench.openDirectory(directory);
    await workbench.seekToFrame(2);
    assert.match(await workbench.getText("activity"), /Downloading the model: [\d.]+ \/ [\d.]+ MB/);
    await workbench.getByTestId("track").click();
    assert.equal(await workbench.getByTestId("status").getAttribute("data-state"), "tracking");
    serveShard();
    await workbench.waitForState("done");
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  },
);

pageTest("a failed download is reported and can be retried", async ({ workbench, site, visit }) => {
  const failures = [
    [/\.wasm$/, /vlhtrack_bg\.wasm: the server answered 503/, (response) => response.writeHead(503).end()],
    [/manifest/, /manifest\.json: the response is not JSON/, (response) => response.end("<html>")],
    [lastTrackerShard, /\.bin: received 5 bytes, expected \d+/, (response) => response.end("short")],
    [
      lastTrackerShard,
      /\.bin: the connection failed/,
      (response) => response.writeHead(200, { "content-length": 99 }).write("cut", () => response.destroy()),
    ],
  ];
  for (const [index, [file, message, respond]] of failures.entries()) {
    const removeInterceptor = site.intercept(file, respond);
    await (index === 0 ? visit() : workbench.getByTestId("retry").click());
    await workbench.waitForModel();
    await workbench.waitForState("error");
    assert.match(await workbench.getText("status"), message);
    removeInterceptor();
  }
  await workbench.getByTestId("retry").click();
  const { directory, groundTruth } = generateSequence(2);
  assertMatchesGroundTruth(await workbench.trackDirectory(directory), groundTruth);
  assert.deepEqual(
    listFetchedShards(site).filter((file) => !lastTrackerShard.test(file)),
    listShardPaths("tracker").slice(0, -1),
  );
});

pageTest(
  "shards of an older release are evicted, and another site's are retained",
  async ({ workbench, page, site, visit }) => {
    const otherSiteUrl = new URL("/other/weights/tracker-old-0.bin", site.url).href;
    await visit("icon.svg");
    await page.evaluate(
      async (urls) => {
        const cache = await caches.open("vlhtrack-weights");
        for (const url of urls) await cache.put(url, new Response("old"));
      },
      ["weights/tracker-old-0.bin", otherSiteUrl],
    );
    await visit();
    await workbench.waitForModel();
    const cachedUrls = await page.evaluate(async () =>
      (await (await caches.open("vlhtrack-weights")).keys()).map(({ url }) => url),
    );
    assert.deepEqual(cachedUrls, [otherSiteUrl, ...listShardPaths("tracker").map((file) => site.url + file)]);
  },
);
