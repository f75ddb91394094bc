import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { assertBoxesClose, assertMatchesGroundTruth, parseBoxes } from "./support/boxes.js";
import { assertTracksLikeCli, runCli } from "./support/cli.js";
import { createPageTest } from "./support/pageTest.js";
import {
  createTempDirectory,
  generateSequence,
  SKIP_WITHOUT_DATA,
  writeShiftedToySequence,
} from "./support/sequences.js";

const pageTest = createPageTest();

pageTest(
  "tracks shifted toy1 on the CPU as the CLI does",
  { skip: SKIP_WITHOUT_DATA },
  async ({ t, workbench, visit }) => {
    await visit();
    await assertTracksLikeCli(t, workbench, writeShiftedToySequence(5));
  },
);

pageTest(
  "tracks a generated sequence on the CPU as the CLI does, and displays the results",
  async ({ t, workbench, page, visit }) => {
    await visit();
    await assertTracksLikeCli(t, workbench, generateSequence(5));
    assert.equal(await workbench.getByTestId("status").getAttribute("data-device"), "cpu");
    assert.match(await workbench.getText("status"), /full mode/);
    assert.match(await workbench.getText("tracked"), /5 of 5 · [\d.]+ frames\/s/);
    assert.equal(new Set(await workbench.getByTestId("band").allTextContents()).size, 3);

    await workbench.waitForFrame(5);
    assert.match(await workbench.getText("confidence"), /^Confidence\s+[01]\.\d\d$/);
    const groundTruth = await workbench.getByTestId("truth-overlay").boundingBox();
    const box = await workbench.getByTestId("box-overlay").boundingBox();
    assertBoxesClose([Object.values(box)], [Object.values(groundTruth)], groundTruth.width / 4);
    const maskAlphas = await page
      .getByLabel("The target’s mask")
      .evaluate((canvas, { x, y, width, height }) => {
        const bounds = canvas.getBoundingClientRect();
        const scale = canvas.width / bounds.width;
        const readAlpha = (left, top) =>
          canvas.getContext("2d").getImageData((left - bounds.x) * scale, (top - bounds.y) * scale, 1, 1)
            .data[3];
        return { centre: readAlpha(x + width / 2, y + height / 2), outside: readAlpha(x - width / 4, y) };
      }, groundTruth);
    assert.deepEqual(maskAlphas, { centre: 255, outside: 0 });

    await page.getByText("Time per stage").click();
    for (const name of ["decode", "whole frame", "drawing", "weights"]) {
      await page.getByRole("rowheader", { name }).first().waitFor();
    }
  },
);

pageTest("fast mode skips the network on some frames", async ({ t, workbench, visit }) => {
  await visit("?device=cpu&mode=fast");
  await assertTracksLikeCli(t, workbench, generateSequence(6), ["--mode", "fast"]);
  assert.match(await workbench.getText("status"), /fast mode/);
  const usedNetwork = [];
  for (let frame = 2; frame <= 6; frame++) {
    await workbench.seekToFrame(frame);
    usedNetwork.push(await workbench.getByTestId("confidence").getAttribute("data-network"));
  }
  assert.ok(usedNetwork.includes("false"), String(usedNetwork));
});

pageTest("reports a lost target", async ({ workbench, visit }) => {
  await visit();
  await workbench.trackDirectory(generateSequence(4, { hiddenFrom: 3 }).directory);
  await workbench.waitForFrame(4);
  assert.match(await workbench.getText("frame-state"), /Target lost/);
});

pageTest("pausing retains the boxes, and resuming continues from them", async ({ workbench, visit }) => {
  const { directory, groundTruth } = generateSequence(6);
  await visit();
  await workbench.openDirectory(directory);
  await workbench.trackAndPause(2);
  const earlyBoxes = await workbench.exportBoxes();
  assert.ok(earlyBoxes.length === 2 || earlyBoxes.length === 3, `${earlyBoxes.length} boxes`);

  assert.match(await workbench.getText("track"), /Resume/);
  await workbench.runTracking();
  const allBoxes = await workbench.exportBoxes();
  assert.deepEqual(allBoxes.slice(0, earlyBoxes.length), earlyBoxes);
  assertMatchesGroundTruth(allBoxes, groundTruth);
});

pageTest(
  "unexported boxes survive opening another directory, and unloading asks for confirmation",
  async ({ workbench, page, visit }) => {
    const { directory, groundTruth } = generateSequence(2);
    await visit();
    await workbench.openDirectory(directory);
    await workbench.runTracking();
    await workbench.runTracking();
    await workbench.openDirectory(generateSequence(1, { name: "other" }).directory);
    const bar = workbench.getByTestId("set-aside");
    assert.deepEqual([await bar.count(), await bar.locator("option").count()], [1, 2]);
    await bar.getByRole("button", { name: "Discard" }).dblclick();

    const dialogs = [];
    page.on("dialog", (dialog) => {
      dialogs.push(dialog.type());
      return dialog.dismiss();
    });
    await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    assertMatchesGroundTruth(
      await workbench.exportBoxes(workbench.getByTestId("set-aside").getByRole("button", { name: "Export" })),
      groundTruth,
    );
    await page.reload();
    assert.deepEqual(dialogs, ["beforeunload"]);
  },
);

pageTest("tracks with custom weights, and names an invalid weights file", async ({ t, workbench, visit }) => {
  const sequence = generateSequence(3);
  const [customWeightsPath, invalidWeightsPath] = ["own.safetensors", "broken.safetensors"].map((name) =>
    join(createTempDirectory(), name),
  );
  await writeFile(invalidWeightsPath, "<html>");
  const trainArgs = "--from-scratch --stills 0 --scenes 0 --cuts 0 --steps 0".split(" ");
  await runCli("train", "--work", createTempDirectory(), "--out", customWeightsPath, ...trainArgs);
  await visit();

  await workbench.getByTestId("open-weights").setInputFiles(invalidWeightsPath);
  await workbench.openDirectory(sequence.directory);
  await workbench.runTracking("error");
  assert.match(await workbench.getText("status"), /broken\.safetensors: .*not a safetensors file/);

  await workbench.getByTestId("open-weights").setInputFiles(customWeightsPath);
  await assertTracksLikeCli(t, workbench, sequence, ["--weights", customWeightsPath]);
  await workbench.waitForFrame(3);
  // Untrained adapters give a confidence of 0.5 on every frame.
  assert.match(await workbench.getText("confidence"), /0\.50$/);

  await workbench.getByTestId("built-in-weights").click();
  await workbench.runTracking();
  await workbench.waitForFrame(3);
  assert.match(await workbench.getText("confidence"), /0\.[7-9]\d$/);
});

pageTest("simulates the scene that the CLI writes", async ({ page, visit }) => {
  const outputDirectory = createTempDirectory();
  const options = "--challenge pair --sensor nir --seed 4 --frames 3 --width 128 --height 96".split(" ");
  await runCli("simulate", "--out", outputDirectory, ...options);
  await visit();
  const scene = await page.evaluate(async () => {
    const wasm = await import(new URL("wasm/cpu/vlhtrack.js", document.querySelector("script").src));
    await wasm.default();
    const config = { challenge: "pair", camera: "nir", seed: 4, frames: 3, size: [128, 96] };
    const scene = new wasm.Scene(config);
    const twoBandScene = new wasm.Scene({ ...config, camera: [500, 600] });
    return { sentence: scene.description(), boxes: scene.truth(), width: twoBandScene.frame(2).width };
  });
  const readSceneFile = (name) => readFile(join(outputDirectory, "HSI-NIR/sim-pair-4", name), "utf8");
  assert.equal(`${scene.sentence}\n`, await readSceneFile("sentence.txt"));
  assertBoxesClose(
    scene.boxes.map(Object.values),
    parseBoxes(await readSceneFile("groundtruth_rect.txt")),
    0.02,
  );
  assert.equal(scene.width, 128);
});
