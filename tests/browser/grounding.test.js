import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible } from "./support/axe.js";
import { computeIou } from "./support/boxes.js";
import { KITE_BOX, readOutline, STARFISH_BOXES, WORDS_SCENE_SIZE } from "./support/grounding.js";
import { disconnect, waitForBadge } from "./support/offline.js";
import { createPageTest } from "./support/pageTest.js";
import { DIST } from "./support/site.js";

const pageTest = createPageTest();
const QUERY = "?device=cpu&mode=fast";
const manifest = JSON.parse(readFileSync(join(DIST, "weights/manifest.json"), "utf8"));
const groundingParts = [manifest.grounding, manifest.groundingTokenizer];

const clickPause = () => document.querySelector("[data-testid=pause]").click();

function assertOverlaps(box, expected) {
  assert.ok(computeIou(box, expected) > 0.6, `${box} is not ${expected}`);
}

pageTest(
  "from a phrase to exported boxes",
  { serviceWorkers: "allow" },
  async ({ t, workbench, page, site, visit }) => {
    const listGroundingRequests = () => site.requestedPaths.filter((path) => path.includes("grounding"));
    const waitForSearch = (state) => page.locator(`[data-testid=search][data-state=${state}]`).waitFor();
    await visit(QUERY);

    await t.test("nothing of grounding is requested until its size is accepted", async () => {
      await workbench.getByTestId("demo-words").click();
      const megabytes = Math.round(groundingParts.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
      assert.match(await workbench.getText("grounding-accept"), new RegExp(`Download ${megabytes} MB`));
      await page.keyboard.press("Escape");
      await workbench.getByTestId("search").waitFor({ state: "detached" });
      assert.match(await workbench.getText("track"), /Find and track/);
      await workbench.getByTestId("track").click();
      await waitForSearch("consent");
      assert.deepEqual(listGroundingRequests(), []);
    });

    await t.test("the best candidate is tracked, and each shard is downloaded once", async () => {
      await workbench.runAfterFrames(3, clickPause);
      await workbench.getByTestId("grounding-accept").click();
      await workbench.waitForState("paused");
      assertOverlaps((await workbench.exportBoxes())[0], STARFISH_BOXES[1]);
      await Promise.all([waitForBadge(page, "ready"), workbench.waitForSave()]);
      assert.deepEqual(
        listGroundingRequests(),
        groundingParts.flatMap(({ shards }) => shards.map(({ file }) => `weights/${file}`)),
      );
    });

    await t.test("offline after a reload, the run resumes with grounding", async () => {
      await disconnect(site, page);
      await visit(QUERY);
      await workbench.runAfterFrames(20, clickPause);
      await workbench.getByTestId("demo-words").click();
      await page.locator("[data-testid=status][data-state=paused]").waitFor();
      assertOverlaps((await workbench.exportBoxes())[19], STARFISH_BOXES[20]);
      const { runs } = (await workbench.exportProject()).targets[0];
      assert.deepEqual(
        new Set(runs.map(({ sentence, usesGrounding }) => `${sentence}, ${usesGrounding}`)),
        new Set(["the blue starfish, true"]),
      );
    });

    await t.test("offline, a new phrase is found by keyboard without a prompt", async () => {
      await workbench.getByTestId("remove-target").click();
      await workbench.seekToFrame(1);
      await workbench.getByTestId("description").fill("一只风筝");
      assert.match(await workbench.getText("foreign-text"), /does not look like English/);
      await workbench.getByTestId("description").fill("the striped kite");
      await page.keyboard.press("Enter");
      await waitForSearch("found");
      assertOverlaps(
        await readOutline(workbench.getByTestId("found-overlay").first(), WORDS_SCENE_SIZE),
        KITE_BOX,
      );
      assert.equal(await workbench.getByTestId("foreign-text").count(), 0);
      await assertAccessible(page);
      for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
      await workbench.getByTestId("search").waitFor({ state: "detached" });
      await workbench.trackAndPause(2);
      const boxes = await workbench.exportBoxes();
      assert.ok(boxes.length >= 2);
      assertOverlaps(boxes[0], KITE_BOX);
    });
  },
);
