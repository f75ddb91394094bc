import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible } from "./support/axe.js";
import { assertBoxesClose, assertMatchesGroundTruth } from "./support/boxes.js";
import { runCli } from "./support/cli.js";
import { captureDownload, readDirectoryFiles, readZipFiles } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { getSquareBox } from "./support/scene.js";
import { createTempDirectory, generateSequence, writeFiles } from "./support/sequences.js";

const pageTest = createPageTest();
const FRAME_COUNT = 4;
const SENTENCE = '=1+1 <img src=x> & "red" ]]> 圆盘';

const formatMotRow = (frame, id, [x, y, w, h]) => `${[frame, id, x + 1, y + 1, w, h, 1, -1, -1, -1]}\n`;
const listBoxes = ({ frames }) => frames.map(({ box: { x, y, w, h } }) => [x, y, w, h]);
const listKinds = ({ frames }) => frames.map(({ kind }) => kind);

pageTest("labels", async ({ t, workbench, page, visit }) => {
  const { directory, groundTruth } = generateSequence(FRAME_COUNT, { withSquare: true });
  const cliDirectory = createTempDirectory();
  const openFile = (name, text) =>
    workbench
      .getByTestId("open-labels")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const confirmReplacement = async () => {
    await page.getByRole("button", { name: "Replace my work" }).click();
    await workbench.getByTestId("notice-project").waitFor({ state: "detached" });
  };
  const readTargets = async () => (await workbench.exportProject()).targets;
  let trackedTargets;
  await visit();
  await workbench.openDirectory(directory);
  await page.getByText("Open labels").click();

  await t.test("a MOT file's tracks become targets, which are corrected and tracked", async () => {
    const rows = [
      formatMotRow(1, 7, groundTruth[0]),
      formatMotRow(3, 7, groundTruth[2]),
      formatMotRow(2, 9, getSquareBox(2)),
    ];
    await openFile("gt.txt", rows.join(""));
    await workbench.getByTestId("target-2").waitFor();
    assert.deepEqual((await readTargets()).map(listBoxes), [
      [groundTruth[0], groundTruth[2]],
      [getSquareBox(2)],
    ]);
    await workbench.seekToFrame(2);
    await workbench.typeBox(groundTruth[1]);
    await workbench.getByTestId("description").fill(SENTENCE);
    await workbench.runTracking();
    trackedTargets = await readTargets();
    assert.deepEqual(trackedTargets.map(listKinds), [
      ["start", "correction", "correction", "tracked"],
      ["start", "tracked", "tracked"],
    ]);
    assertMatchesGroundTruth(listBoxes(trackedTargets[0]), groundTruth);
  });

  await t.test("each export has the bytes that the CLI writes for the project", async () => {
    const projectPath = join(createTempDirectory(), "disc.vlhtrack.json");
    writeFileSync(projectPath, JSON.stringify(await workbench.exportProject()));
    const formats = "csv,mot,coco,yolo,cvat,spectra,masks";
    await runCli("convert", directory, "--labels", projectPath, "--format", formats, "--out", cliDirectory);
    await page.getByText("More exports").click();
    for (const id of formats.replace("csv", "table").split(",")) {
      const { name, bytes } = await captureDownload(workbench.getByTestId(`export-${id}`));
      const cliPath = join(cliDirectory, name.replace(/\.zip$/, ""));
      if (name.endsWith(".zip")) assert.deepEqual(readZipFiles(bytes), readDirectoryFiles(cliPath));
      else assert.equal(bytes.toString(), readFileSync(cliPath, "utf8"));
    }
    await assertAccessible(page);
  });

  await t.test("an invalid file gets a message, and changes nothing", async () => {
    const cases = [
      ["<img src=x>.txt", "1,2,3\n", /<img src=x>\.txt: line 1 is not a MOT row/],
      ["late.txt", formatMotRow(9, 1, groundTruth[0]), /late\.txt: .*frame 9, but the frames are 1 to 4/],
      ["empty.txt", "", /empty\.txt: it has no box/],
      ["cut.json", '{"images": [', /cut\.json: it is not JSON/],
      ["cut.xml", "<annotations><track", /cut\.xml: /],
      ["labels.zip", "PK", /labels\.zip is a ZIP archive/],
    ];
    for (const [name, text, expected] of cases) {
      await openFile(name, text);
      await workbench.getByTestId("notice-project").getByText(expected).waitFor();
    }
    const yoloDirectory = writeFiles(join(createTempDirectory(), "yolo"), {
      "0099.txt": "0 0.5 0.5 0.1 0.1",
    });
    await workbench.getByTestId("open-yolo-labels").setInputFiles(yoloDirectory);
    await page.getByText("has no frame named yolo/0099.txt").waitFor();
    assert.deepEqual(await readTargets(), trackedTargets);
  });

  for (const [testId, name] of [
    ["open-labels", "disc-coco.json"],
    ["open-labels", "disc-cvat.xml"],
    ["open-yolo-labels", "disc-yolo"],
  ])
    await t.test(
      `${name} replaces the work after confirmation, with its markup as text, until Undo`,
      async () => {
        await workbench.getByTestId(testId).setInputFiles(join(cliDirectory, name));
        await confirmReplacement();
        const targets = await readTargets();
        assert.deepEqual(
          targets.map(({ text }) => text),
          [SENTENCE, ""],
        );
        assertBoxesClose(targets.flatMap(listBoxes), trackedTargets.flatMap(listBoxes), 0.011);
        assert.deepEqual(listKinds(targets[1]), ["start", "correction", "correction"]);
        assert.equal(await page.locator("img[src=x]").count(), 0);
        await workbench.getByTestId("undo").click();
        assert.deepEqual(await readTargets(), trackedTargets);
      },
    );

  await t.test(
    "opened labels are exported without tracking, and can be reduced to the starting box",
    async () => {
      const text = groundTruth.map((box, index) => formatMotRow(index + 1, 1, box)).join("");
      await openFile("gt.txt", text);
      await confirmReplacement();
      assert.deepEqual(await workbench.exportBoxes(), groundTruth);
      await workbench.getByTestId("keep-only-start").click();
      assert.deepEqual((await readTargets()).map(listKinds), [["start"]]);
    },
  );
});
