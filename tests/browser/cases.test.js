// Files from real tools, in the directory that VLHTRACK_DATA names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "./support/cli.js";
import { createPageTest } from "./support/pageTest.js";

const pageTest = createPageTest();
const skip = !process.env.VLHTRACK_DATA && "VLHTRACK_DATA is not set";

pageTest("files from other tools open as on the command line", { skip }, async ({ t, workbench, visit }) => {
  const root = join(process.env.VLHTRACK_DATA, "cases");
  const readDimensions = async () => (await workbench.getText("facts")).match(/\d+/g).map(Number);
  await visit();
  for (const name of Object.keys(JSON.parse(readFileSync(join(root, "cases.json"), "utf8")))) {
    await t.test(name, async () => {
      const directory = join(root, name);
      const info = await runCli("info", directory, "--json").then(
        ({ stdout }) => JSON.parse(stdout),
        ({ stderr }) => ({ error: stderr }),
      );
      if (info.error?.includes("several sequences")) return workbench.openDirectory(directory);
      await workbench.openDirectory(directory, info.error ? "error" : "ready");
      if (info.error) return;
      const { frames, width, height, bands } = info;
      assert.deepEqual(await readDimensions(), [frames, width, height, bands]);
    });
  }
  await t.test("an MP4's edit list selects its frames", async () => {
    await workbench.getByTestId("open-files").setInputFiles(join(root, "video-edit-lists/trimmed.mp4"));
    await workbench.waitForState("ready");
    assert.equal(await workbench.getByTestId("scrubber").getAttribute("max"), "50");
  });
});
