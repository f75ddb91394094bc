import assert from "node:assert/strict";
import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, generateSequence, writeMosaic } from "./support/sequences.js";

const pageTest = createPageTest();

const CORRUPTIONS = [
  ["a missing", /missing/, (path) => rmSync(path)],
  ["an empty", /empty/, (path) => truncateSync(path, 0)],
  ["a truncated", /truncated|cut short/, (path) => truncateSync(path, Math.floor(statSync(path).size / 2))],
  [
    "a wrong-sized",
    /size|×/,
    (path) => writeMosaic(path, { width: 64, height: 48, data: new Uint16Array(64 * 48).fill(99) }),
  ],
];

async function assertTextMatches(workbench, testId, ...patterns) {
  const text = await workbench.getText(testId);
  for (const pattern of patterns) assert.match(text, pattern);
}

pageTest("invalid input is reported, and the page stays usable", async ({ t, workbench, visit }) => {
  await visit();

  for (const [kind, cause, corrupt] of CORRUPTIONS) {
    await t.test(`${kind} frame`, async () => {
      const { directory, getFramePath, groundTruth } = generateSequence(4, { name: kind });
      corrupt(getFramePath(3));
      await workbench.openDirectory(directory);
      await workbench.runTracking("error");
      await assertTextMatches(workbench, "status", /0003\.png/, cause);
      assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth.slice(0, 2));
      await workbench.getByTestId("scrubber").fill("3");
      await assertTextMatches(workbench, "frame-failure", /0003\.png/, cause);
      await workbench.seekToFrame(4);

      await workbench.getByTestId("skip").click();
      await workbench.waitForState("done");
      const boxes = await workbench.exportBoxes();
      assert.deepEqual(boxes[2], boxes[1]);
      assertMatchesGroundTruth(boxes.toSpliced(2, 1), groundTruth.toSpliced(2, 1));
      const kinds = (await workbench.exportProject()).targets[0].frames.map(({ kind }) => kind);
      assert.deepEqual(kinds, ["start", "tracked", "skipped", "tracked"]);
    });
  }

  await t.test("a frame deleted after the directory was opened", async () => {
    const { directory, getFramePath } = generateSequence(2);
    await workbench.openDirectory(directory);
    rmSync(getFramePath(2));
    await workbench.runTracking("error");
    await assertTextMatches(workbench, "status", /0002\.png/, /missing|found/);
  });

  await t.test("an invalid first frame", async () => {
    const { directory, getFramePath } = generateSequence(2);
    truncateSync(getFramePath(1), 0);
    await workbench.openDirectory(directory, "error");
    await assertTextMatches(workbench, "status", /0001\.png/, /empty/);
  });

  await t.test("a directory without frames", async () => {
    const directory = createTempDirectory();
    writeFileSync(join(directory, "notes.txt"), "no frames here");
    await workbench.openDirectory(directory, "error");
    await assertTextMatches(workbench, "status", /no .*frames/i);
  });

  await t.test("a box outside the frame, followed by a valid box", async () => {
    const { directory, groundTruth, boxPath } = generateSequence(2, { name: "outside" });
    writeFileSync(boxPath, "500,500,30,30\n");
    await workbench.openDirectory(directory);
    await workbench.runTracking("error");
    await assertTextMatches(workbench, "status", /0001\.png/, /outside/);
    await workbench.typeBox(groundTruth[0]);
    await workbench.runTracking();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  });
});

pageTest("file errors are displayed in Chinese with ?lang=zh", async ({ t, workbench, visit }) => {
  /** Asserts that the element names `fileName`, and has Chinese text and no English word after it. */
  const assertChineseError = async (testId, fileName) => {
    const [, cause] = (
      await workbench
        .getByTestId(testId)
        .getByText(fileName)
        .or(workbench.getByTestId(testId))
        .last()
        .textContent()
    ).split(fileName);
    assert.match(cause, /\p{Script=Han}/u);
    assert.doesNotMatch(cause, /[a-z]{3}/);
  };
  await visit("?device=cpu&lang=zh");

  await t.test("when a sequence is opened", async () => {
    const { directory, getFramePath } = generateSequence(2);
    truncateSync(getFramePath(1), 0);
    await workbench.openDirectory(directory, "error");
    await assertChineseError("status", "0001.png");
  });

  await t.test("when a frame is tracked or displayed", async () => {
    const { directory, getFramePath } = generateSequence(2);
    truncateSync(getFramePath(2), 0);
    await workbench.openDirectory(directory);
    await workbench.runTracking("error");
    await assertChineseError("status", "0002.png");
    await workbench.getByTestId("scrubber").fill("2");
    await assertChineseError("frame-failure", "0002.png");
  });
});

pageTest("a uniform starting frame gives a warning", async ({ workbench, visit }) => {
  const { directory, getFramePath } = generateSequence(2);
  const { width, height } = decode(readFileSync(getFramePath(1)));
  writeMosaic(getFramePath(1), { width, height, data: new Uint16Array(width * height) });
  await visit();
  await workbench.openDirectory(directory);
  await assertTextMatches(workbench, "blank-frame", /uniform around the box/);
});
