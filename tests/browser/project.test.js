import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { assertBoxesClose } from "./support/boxes.js";
import { runCli } from "./support/cli.js";
import { createPageTest } from "./support/pageTest.js";
import { getSquareBox } from "./support/scene.js";
import { createTempDirectory, generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

// Written by the first release that had project files. Every later release must open it: never regenerate it.
const VERSION_1_PATH = fileURLToPath(new URL("fixtures/version-1.vlhtrack.json", import.meta.url));
const projectJson = readFileSync(VERSION_1_PATH, "utf8");
const project = JSON.parse(projectJson);

const toFilePayload = (text, name = "mine.vlhtrack.json") => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(text),
});

function serialiseMutatedProject(mutate) {
  const copy = structuredClone(project);
  mutate(copy);
  return JSON.stringify(copy);
}

pageTest("project files", async ({ t, workbench, page, visit }) => {
  await visit();

  await t.test("a version 1 project waits for its sequence, and then round-trips unchanged", async () => {
    await workbench.getByTestId("open-project").setInputFiles(VERSION_1_PATH);
    assert.match(await workbench.getText("notice-project"), /5 frames of 192 × 128/);
    await workbench.openDirectory(generateSequence(2).directory);
    assert.equal(await workbench.getByTestId("target-2").count(), 0);

    await workbench.openDirectory(generateSequence(5, { withSquare: true }).directory);
    assert.deepEqual(await workbench.exportProject(), project);
    assertBoxesClose(
      await workbench.exportBoxes(),
      project.targets[0].frames.map(({ box }) => Object.values(box)),
      0.0051,
    );
    assert.equal(await workbench.getByTestId("description").inputValue(), "=a <b>red</b> ball");
    assert.equal(await workbench.getByTestId("mark").count(), 2);
    assert.equal(await page.getByLabel("The target’s mask").count(), 2);
  });

  await t.test("an invalid project is rejected with the cause, and the state is unchanged", async () => {
    const invalidProjects = [
      [projectJson.slice(0, 500), /not JSON, or is cut short/],
      ["[1, 2]", /not a vlhtrack project/],
      [
        serialiseMutatedProject((copy) => Object.assign(copy, { version: 2 })),
        /version 2, from a newer release/,
      ],
      [
        serialiseMutatedProject(({ targets }) => delete targets[0].frames[1].box.w),
        /damaged at targets\.0\.frames\.1\.box\.w/,
      ],
      [
        serialiseMutatedProject(({ targets }) => targets[1].frames.reverse()),
        /damaged at targets\.1\.frames\.1/,
      ],
      [
        serialiseMutatedProject(({ targets }) => Object.assign(targets[0].frames[4], { frame: 1e9 })),
        /damaged at targets\.0\.frames\.4/,
      ],
      [serialiseMutatedProject(({ targets }) => targets[1].runs.pop()), /damaged at targets\.1\.frames\./],
      [
        serialiseMutatedProject(({ targets }) => Object.assign(targets[0].frames[0].mask, { bits: "AAAA" })),
        /damaged at targets\.0\.frames\.0/,
      ],
    ];
    for (const [index, [text, cause]] of invalidProjects.entries()) {
      await workbench.getByTestId("open-files").setInputFiles(toFilePayload(text, `<i>${index}.json`));
      await workbench.getByTestId("notice-project").getByText(`<i>${index}.json cannot be opened`).waitFor();
      assert.match(await workbench.getText("notice-project"), cause);
    }
    assert.deepEqual(await workbench.exportProject(), project);
  });

  await t.test("tracking resumes from the paused frame, and records its settings", async () => {
    await workbench.runTracking();
    const [first, second] = (await workbench.exportProject()).targets;
    assert.deepEqual(first, project.targets[0]);
    assertBoxesClose([Object.values(second.frames[4].box)], [getSquareBox(5)], 4);
    const { weights, mode, text, sentence } = second.runs.at(-1);
    assert.deepEqual(
      [weights, mode, text, sentence],
      ["built-in", "full", "", project.targets[1].runs[0].sentence],
    );
  });

  await t.test("a project that is pending until a pause is not applied to the next sequence", async () => {
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (...message) {
        if (message[0].path?.[0] !== "updateTrackers") return postMessage.apply(this, message);
        Worker.prototype.postMessage = postMessage;
        globalThis.sendHeldMessage = () => this.postMessage(...message);
      };
    });
    await workbench.getByTestId("track").click();
    await page.waitForFunction(() => globalThis.sendHeldMessage);
    await workbench.getByTestId("open-project").setInputFiles(VERSION_1_PATH);
    await workbench.getByTestId("notice-project").getByText("Pause tracking").waitFor();
    await workbench.openDirectory(generateSequence(2).directory);
    await page.evaluate(() => globalThis.sendHeldMessage());
    assert.equal(await workbench.getByTestId("notice-project").count(), 0);
  });

  await t.test("a project of a simulated scene needs no files", async () => {
    await workbench.getByTestId("close").click();
    await workbench.runAfterFrames(2, () => document.querySelector("[data-testid=pause]").click());
    await workbench.getByTestId("demo").click();
    await page.locator("[data-testid=status][data-state=paused]").waitFor();
    const scene = await workbench.exportProject();
    await workbench.getByTestId("close").click();
    scene.targets[0].text = "a blue stone";
    await workbench.getByTestId("open-project").setInputFiles(toFilePayload(JSON.stringify(scene)));
    await page.getByRole("button", { name: "Replace my work" }).click();
    await workbench.getByTestId("notice-project").waitFor({ state: "detached" });
    assert.deepEqual(await workbench.exportProject(), scene);
  });
});

pageTest(
  "a project from the command line opens, and typed wavelengths are saved in a project",
  async ({ workbench, visit }) => {
    const { directory } = generateSequence(3);
    const outputDirectory = createTempDirectory();
    await runCli(
      "track",
      directory,
      "--start",
      "2",
      "--direction",
      "both",
      "--format",
      "project,boxes",
      "--out",
      outputDirectory,
    );
    const [boxFile, projectFile] = readdirSync(outputDirectory)
      .toSorted()
      .map((name) => join(outputDirectory, name));
    const wavelengths = Array.from({ length: 16 }, (_, band) => 400 + 25 * band);
    await visit();
    await workbench.getByTestId("open-project").setInputFiles(projectFile);
    await workbench.getByTestId("notice-project").waitFor();
    await workbench.openDirectory(directory);
    assert.equal(await workbench.exportText(), readFileSync(boxFile, "utf8"));

    await workbench.getByTestId("reading").locator("summary").click();
    await workbench.getByTestId("wavelengths").fill(wavelengths.join("; "));
    await workbench.getByTestId("read-again").click();
    await workbench.waitForState("ready");
    assert.deepEqual((await workbench.exportProject()).sequence.read.wavelengths, wavelengths);
  },
);
