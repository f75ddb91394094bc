import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRelease } from "../../www/features/offline/release.js";
import { assertAccessible } from "./support/axe.js";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { disconnect, listScriptContexts, waitForBadge } from "./support/offline.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";
import { DIST, findReleaseName, RELEASE_DIRECTORY } from "./support/site.js";
import { Workbench } from "./support/workbench.js";

const pageTest = createPageTest();
const SERVICE_WORKER_OPTIONS = { serviceWorkers: "allow" };
const { directory, groundTruth } = generateSequence(2);

const listCachedUrls = (page) =>
  page.evaluate(async () => {
    const keys = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return keys.flat().map(({ url }) => url);
  });

/** Builds a copy of the site whose scripts set `self.next` and whose tokenizer shard is renamed. */
function buildNextRelease() {
  const site = createTempDirectory();
  cpSync(RELEASE_DIRECTORY, site, { recursive: true, filter: (file) => !/webgpu|files\.json/.test(file) });
  cpSync(DIST, site, { recursive: true, filter: (file) => !/release-|sw\.js/.test(file.slice(DIST.length)) });
  const editFile = (file, change) =>
    writeFileSync(join(site, file), change(readFileSync(join(site, file), "utf8")));
  editFile("index.html", (html) => html.replaceAll(`${findReleaseName(DIST)}/`, ""));
  editFile("weights/manifest.json", (text) =>
    text.replace(/(?<!grounding-)tokenizer-[^"]+/, (shard) => {
      renameSync(join(site, "weights", shard), join(site, "weights/tokenizer-next-0.bin"));
      return "tokenizer-next-0.bin";
    }),
  );
  for (const script of ["page.js", "tracker.js", "viewer.js"])
    appendFileSync(join(site, script), ";self.next=true");
  createRelease(site);
  return site;
}

/** Returns the release that the page and its workers run, and asserts that they all run the same one. */
async function detectRelease(page) {
  const isNextFlags = await Promise.all(
    (await listScriptContexts(page)).map((context) => context.evaluate(() => "next" in self)),
  );
  assert.ok(isNextFlags.length >= 2 && new Set(isNextFlags).size === 1, `a mix of releases: ${isNextFlags}`);
  return isNextFlags[0] ? "next" : "first";
}

pageTest(
  "after the first track it works offline, and a new release replaces the old one atomically",
  SERVICE_WORKER_OPTIONS,
  async ({ t, workbench, page, site, visit }) => {
    await visit();
    await workbench.openDirectory(directory);
    await workbench.waitForModel();
    assert.deepEqual(
      site.requestedPaths.filter((file) => /sw\.js|files\.json|text-|tokenizer-/.test(file)),
      [],
    );
    await workbench.runTracking();
    await waitForBadge(page, "ready");
    assert.match(await workbench.getText("offline"), /Ready offline/);
    assert.deepEqual(
      site.requestedPaths.filter((file) => file.includes("grounding")),
      [],
    );
    const shards = site.requestedPaths.filter((file) => file.endsWith(".bin"));
    assert.equal(shards.length, new Set(shards).size, "a shard was fetched twice");
    assert.deepEqual(new Set(site.getRequestedBundles()), new Set(["cpu-relaxed", "cpu-threads"]));

    let reconnect = await disconnect(site, page);
    await t.test("in the same tab and after a reload, with new sentences", async () => {
      await workbench.getByTestId("description").fill("a marble that nobody has described");
      await workbench.runTracking();
      assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
      await visit("?mode=fast");
      await workbench.openDirectory(generateSequence(2, { name: "other" }).directory);
      await workbench.getByTestId("description").fill("another sentence, typed with no connection");
      await workbench.runTracking();
      assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
      await waitForBadge(page, "ready");
    });

    await t.test("the licences open too", async () => {
      await workbench.getByTestId("device-menu").click();
      const [tab] = await Promise.all([
        page.context().waitForEvent("page"),
        workbench.getByTestId("licences").click(),
      ]);
      assert.match(await tab.locator("pre").textContent(), /^Third-party licences.*^mediabunny /ms);
      await tab.close();
    });

    const nextReleaseDirectory = buildNextRelease();
    t.after(() => rmSync(nextReleaseDirectory, { recursive: true }));
    site.deploy(nextReleaseDirectory);
    reconnect();
    const secondTab = await page.context().newPage();
    const loadSecondTab = async () => {
      await secondTab.goto(`${site.url}?device=cpu`);
      await new Workbench(secondTab).waitForModel();
      return detectRelease(secondTab);
    };

    await t.test("a partially downloaded release leaves the old one intact", async () => {
      const removeInterceptor = site.intercept(/tokenizer-next/, (response) => response.writeHead(503).end());
      assert.equal(await loadSecondTab(), "next");
      await waitForBadge(secondTab, "failed");
      assert.match(await secondTab.getByTestId("offline").textContent(), /tokenizer-next-0\.bin: .* 503/);
      removeInterceptor();
      reconnect = await disconnect(site, secondTab);
      assert.equal(await loadSecondTab(), "first");
      await waitForBadge(secondTab, "ready");
      reconnect();
    });

    await t.test("the old release is retained while a tab runs it, and evicted afterwards", async () => {
      site.requestedPaths.length = 0;
      assert.equal(await loadSecondTab(), "next");
      await waitForBadge(secondTab, "ready");
      assert.deepEqual(
        site.requestedPaths.filter((file) => file.endsWith(".bin")),
        ["weights/tokenizer-next-0.bin"],
      );
      const listOldReleaseUrls = async () =>
        (await listCachedUrls(secondTab)).filter(
          (url) => url.startsWith(site.releaseUrl) || /tokenizer-(?!next)/.test(url),
        );
      assert.ok((await listOldReleaseUrls()).includes(`${site.releaseUrl}tracker.js`));
      await page.close();
      await disconnect(site, secondTab);
      assert.equal(await loadSecondTab(), "next");
      await waitForBadge(secondTab, "ready");
      assert.deepEqual(await listOldReleaseUrls(), []);
    });
  },
);

pageTest(
  "a checksum mismatch or exceeded quota is reported, and the state is not ready",
  SERVICE_WORKER_OPTIONS,
  async ({ workbench, page, site, visit }) => {
    await visit();
    await workbench.openDirectory(directory);
    const removeInterceptor = site.intercept(/^page\.css/, (response) => response.end("a captive portal"));
    await workbench.runTracking();
    await waitForBadge(page, "failed");
    await page.getByText("Not saved for offline use").click();
    assert.match(await workbench.getText("offline"), /page\.css: what arrived is not this release's file/);
    await assertAccessible(page);
    removeInterceptor();

    const devtools = await page.context().newCDPSession(page);
    const origin = new URL(site.url).origin;
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await workbench.getByTestId("offline-retry").click();
    await waitForBadge(page, "full");
    assert.ok(!(await listCachedUrls(page)).includes(`${site.url}index.html`));
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);

    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await page.getByText("Not saved for offline use").click();
    await workbench.getByTestId("offline-retry").click();
    await waitForBadge(page, "ready");
  },
);
