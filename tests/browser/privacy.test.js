import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { captureDownload } from "./support/downloads.js";
import { startMockLlmServer } from "./support/llm.js";
import { listScriptContexts } from "./support/offline.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";
import { DIST } from "./support/site.js";
import { countOtherStorage, countStoredEntries } from "./support/storage.js";
import { writeVideo } from "./support/video.js";

const pageTest = createPageTest();

pageTest("an end-to-end session", { serviceWorkers: "allow" }, async (testContext) => {
  const { t, workbench, violations, page, site, visit } = testContext;
  const video = join(createTempDirectory(), "secret.webm");
  await writeVideo(testContext, video, { frameCount: 2 });
  const { directory } = generateSequence(2, { name: "secret" });
  const requestLog = [];
  page.context().on("request", (request) => requestLog.push(request));

  await visit();
  await workbench.openDirectory(directory);
  await workbench.runTracking();
  await page.locator("[data-testid=offline][data-state=ready]").waitFor();

  await t.test("every other feature works offline", async () => {
    await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
    const reconnect = site.intercept(/^/, (response) => response.destroy());
    await workbench.getByTestId("description").fill("a secret marble");
    await workbench.runTracking();
    await workbench.exportBoxes();
    await page.getByText("More exports").click();
    for (const kind of ["project", "table", "submission", "masks", "spectra", "spectrum-plot", "video"])
      await captureDownload(workbench.getByTestId(`export-${kind}`));
    await workbench.getByTestId("ask-llm").click();
    await workbench.getByTestId("llm-crop").locator("canvas").waitFor();
    await page.keyboard.press("Escape");
    await workbench.getByTestId("open-files").setInputFiles(video);
    await workbench.waitForState("ready");

    page.on("dialog", (dialog) => dialog.accept());
    await visit("?device=cpu&benchmarks");
    await workbench.getByTestId("benchmark-folder").setInputFiles(directory);
    await page.locator("[data-testid=benchmark-track][aria-disabled=false]").click();
    await workbench.getByTestId("success-plot").locator("canvas").waitFor();
    await captureDownload(workbench.getByTestId("benchmark-boxes"));
    await workbench.getByTestId("place-lessons").click();
    await workbench.getByTestId("lesson").locator("canvas").first().waitFor();
    await workbench.getByTestId("place-benchmarks").click();
    reconnect();
  });

  await t.test("every request is a GET of one of the site's files, and contains no user data", () => {
    for (const request of requestLog) {
      const [, file, query] = request
        .url()
        .slice(site.url.length)
        .match(/([^?]*)(.*)/);
      assert.deepEqual([request.method(), request.postData()], ["GET", null]);
      assert.ok(request.url().startsWith(site.url) && existsSync(join(DIST, file)), request.url());
      assert.match(query, /^(\?device=cpu(&benchmarks)?)?$/);
      assert.doesNotMatch(JSON.stringify(request.headers()), /secret/);
    }
    assert.ok(
      requestLog.some((request) => request.serviceWorker()),
      "the log has no request from the service worker",
    );
    assert.ok(
      requestLog.some((request) => /tracker-.*\.bin/.test(request.url())),
      "the log has no request from the workers",
    );
  });

  await t.test(
    "the CSP blocks cross-origin requests from the page and from workers that the service worker controls",
    async () => {
      const otherServer = await startMockLlmServer(t);
      for (const context of await listScriptContexts(page))
        assert.equal(
          await context.evaluate(
            (url) =>
              fetch(url).then(
                () => "sent",
                () => "refused",
              ),
            otherServer.url,
          ),
          "refused",
        );
      assert.ok(page.workers().length > 0);
      assert.deepEqual(otherServer.requests, []);
      assert.deepEqual(
        violations.splice(0).filter((violation) => !violation.includes(otherServer.url)),
        [],
      );
    },
  );

  await t.test("the stores match the list in docs/privacy.md, and one control erases them", async () => {
    const documentedStores = readFileSync(join(DIST, "../docs/privacy.md"), "utf8").matchAll(
      /^\| (?:IndexedDB|Cache Storage) \| `([\w-]+)/gm,
    );
    const names = Object.keys(await countStoredEntries(page)).map((name) => name.split(" ")[0]);
    // Only a machine with a GPU stores the timings of its devices.
    assert.deepEqual(
      [...names, "vlhtrack-devices"].sort(),
      [...documentedStores].map(([, name]) => name).sort(),
    );
    assert.deepEqual(await countOtherStorage(page), { workers: 1, files: 0, values: 0 });

    await workbench.getByTestId("device-menu").click();
    await workbench.getByTestId("erase").click();
    await page.getByRole("button", { name: "Yes, erase it all" }).click();
    await workbench.getByTestId("erased").getByText("Erased").waitFor();
    assert.deepEqual([await countStoredEntries(page), (await countOtherStorage(page)).workers], [{}, 0]);
    assert.equal(await workbench.getByTestId("benchmarks").getAttribute("data-state"), "empty");
  });
});
