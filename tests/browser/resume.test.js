import assert from "node:assert/strict";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

pageTest(
  "a reload during an occlusion gives the results of an unbroken run",
  async ({ workbench, page, visit }) => {
    const { directory } = generateSequence(7, { hiddenFractions: { 3: 0.5, 4: 1, 5: 1 } });
    const exportFrames = async () => (await workbench.exportProject()).targets[0].frames;
    page.on("dialog", (dialog) => dialog.accept());
    await visit();
    await workbench.openDirectory(directory);
    await workbench.trackAndPause(4);
    await workbench.waitForSave();

    await page.reload();
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      globalThis.calledMethods = [];
      Worker.prototype.postMessage = function (message, ...rest) {
        calledMethods.push(message.path?.[0]);
        postMessage.call(this, message, ...rest);
      };
    });
    await workbench.openDirectory(directory);
    assert.match(await workbench.getText("track"), /Resume from frame [45]/);
    await workbench.runTracking();
    const resumedFrames = await exportFrames();
    const calledMethods = await page.evaluate(() => globalThis.calledMethods);
    assert.ok(calledMethods.includes("restoreTracker") && !calledMethods.includes("initTracker"));
    assert.deepEqual([resumedFrames[3].lost, resumedFrames[6].lost], [true, false]);

    await workbench.runTracking();
    assert.deepEqual(resumedFrames, await exportFrames());
  },
);
