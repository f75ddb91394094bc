import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();
const OPTIONS = { serviceWorkers: "allow", skip: availableParallelism() < 2 && "this machine has one core" };

pageTest(
  "on a static host the second visit uses every core, and gives the same boxes",
  OPTIONS,
  async ({ workbench, page, visit }) => {
    await visit();
    const expectedBoxes = await workbench.trackDirectory(generateSequence(5).directory);
    await page.locator('[data-testid="offline"][data-state="ready"]').waitFor();
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);

    await visit();
    assert.equal(await page.evaluate(() => crossOriginIsolated), true);
    assert.deepEqual(
      await workbench.trackDirectory(generateSequence(5, { name: "other" }).directory),
      expectedBoxes,
    );
    await workbench.getByTestId("device-menu").click();
    await workbench.getByTestId("benchmark").click();
    const report = await workbench.getText("benchmark-report");
    assert.match(
      report,
      new RegExp(`on ${Math.min(availableParallelism(), 8)} CPU thread.*Bundle: cpu-threads`, "s"),
    );
  },
);
