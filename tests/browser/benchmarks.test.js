import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { assertAccessible } from "./support/axe.js";
import { createBenchmarksPage } from "./support/benchmarks.js";
import { assertMatchesGroundTruth, parseBoxes } from "./support/boxes.js";
import { runCli } from "./support/cli.js";
import { captureDownload, parseCsv } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { sampleBackground } from "./support/scene.js";
import { createTempDirectory, generateSequence, writeFiles, writeMosaic } from "./support/sequences.js";

const pageTest = createPageTest();
const INJECTION_TEXT = "=1+1<img src=x>";

pageTest("a benchmark", async (testContext) => {
  const { t, workbench, page, visit } = testContext;
  const { waitForState, getRow, readScores, readMeanScores, openDirectory, trackQueue } =
    createBenchmarksPage(testContext);
  const directory = join(createTempDirectory(), "HSI-VIS");
  const frameCounts = { broken: 3, disc: 4, ring: 2 };
  const sequences = Object.fromEntries(
    Object.entries(frameCounts).map(([name, frameCount]) => [
      name,
      generateSequence(frameCount, { name, directory }),
    ]),
  );
  writeFiles(join(directory, "disc"), { "description.txt": "Occlusion\nFast Motion\n" });
  writeFiles(join(directory, "ring"), { "description.txt": "Occlusion\n" });
  const intactFrame = readFileSync(sequences.broken.getFramePath(3));
  writeFileSync(sequences.broken.getFramePath(3), intactFrame.subarray(0, 300));
  const descriptionsDirectory = createTempDirectory();
  page.on("dialog", (dialog) => dialog.accept());
  await visit("?device=cpu&benchmarks");
  await openDirectory(directory);

  await t.test("a descriptions file must cover every sequence", async () => {
    writeFiles(descriptionsDirectory, {
      "short.csv": "disc,a disc\n",
      "foreign.csv": "broken,a disc\ndisc,红色的圆盘\nring,a ring\n",
      "all.csv": `name;sentence\r\nbroken;a red disc\r\nDisc;${INJECTION_TEXT}\r\nring;a red disc\r\n`,
    });
    await workbench
      .getByTestId("benchmark-descriptions")
      .setInputFiles(join(descriptionsDirectory, "short.csv"));
    assert.match(await workbench.getText("benchmark-failure"), /short\.csv.*broken/);
    await workbench
      .getByTestId("benchmark-descriptions")
      .setInputFiles(join(descriptionsDirectory, "foreign.csv"));
    assert.match(
      await workbench.getText("foreign-text"),
      /not look like English: 1, such as that of \S*disc/,
    );
    await workbench
      .getByTestId("benchmark-descriptions")
      .setInputFiles(join(descriptionsDirectory, "all.csv"));
    await page.getByText("Descriptions: all.csv").waitFor();
    await workbench.getByTestId("foreign-text").waitFor({ state: "detached" });
  });

  await t.test("the queue shows its progress, pauses, and continues after an invalid sequence", async () => {
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        if (!(document.querySelector("[data-testid=benchmark-progress]")?.dataset.frames >= 5)) return;
        observer.disconnect();
        document.querySelector("[data-testid=benchmark-track]").click();
      });
      observer.observe(document.body, { subtree: true, attributes: true });
    });
    await workbench.getByTestId("benchmark-track").click();
    await waitForState("paused");
    assert.match(await workbench.getText("benchmark-progress"), /Sequence 2 of 3About \d+ \w+ left/);
    await trackQueue();
    assert.match(await getRow("broken").textContent(), /0003\.png/);
    assert.ok((await readScores("disc"))[0] > 0.6);
  });

  await t.test("incomplete results are neither averaged nor submitted", async () => {
    assert.deepEqual(await readMeanScores(), ["–", "–"]);
    assert.match(await workbench.getText("no-plots"), /Still missing: broken/);
    await workbench.getByTestId("benchmark-submission").click();
    assert.match(await workbench.getText("benchmark-failure"), /Still missing: broken/);
  });

  await t.test(
    "results persist across a reload, and only the repaired sequence is tracked again",
    async () => {
      const scoresBefore = await readScores("disc");
      await page.reload();
      await waitForState("ready");
      assert.deepEqual(await readScores("disc"), scoresBefore);
      writeFileSync(sequences.broken.getFramePath(3), intactFrame);
      await openDirectory(directory);
      assert.match(await workbench.getText("benchmark-track"), /Track the queue \(1\)/);
      await trackQueue();
      assert.match(await workbench.getText("own-run"), /3 of 3 tracked/);
    },
  );

  await t.test("the CLI's scores of the box files match the table, under both protocols", async () => {
    const { "about.csv": about, ...files } = unzipSync(
      (await captureDownload(workbench.getByTestId("benchmark-boxes"))).bytes,
    );
    assert.deepEqual(
      parseCsv(about).map(({ sentence }) => sentence),
      ["a red disc", `'${INJECTION_TEXT}`, "a red disc"],
    );
    assertMatchesGroundTruth(
      parseBoxes(new TextDecoder().decode(files["disc.txt"])),
      sequences.disc.groundTruth,
    );
    const resultsDirectory = writeFiles(createTempDirectory(), files);
    for (const protocol of ["otb", "hot"]) {
      await workbench.getByTestId("benchmark-protocol").selectOption(protocol);
      await waitForState("ready");
      const scores = JSON.parse(
        (
          await runCli(
            "eval",
            "--results",
            resultsDirectory,
            "--truth",
            directory,
            "--protocol",
            protocol,
            "--json",
          )
        ).stdout,
      );
      const formatScores = ({ auc, dp20 }) => [auc.toFixed(3), dp20.toFixed(3)];
      assert.deepEqual(
        [await readMeanScores(), await readScores("disc")],
        [formatScores(scores), formatScores(scores.sequences.disc)],
      );
    }
    const ids = parseCsv((await captureDownload(workbench.getByTestId("benchmark-submission"))).bytes).map(
      ({ ID }) => ID,
    );
    assert.deepEqual([ids.length, ids[0], ids.at(-1)], [9, "vis-broken_1", "vis-ring_2"]);
  });

  await t.test("baselines are scored, unless a result is missing or has too few rows", async () => {
    const baselinesDirectory = createTempDirectory();
    const perfectResults = Object.fromEntries(
      Object.entries(sequences).map(([name, { groundTruth }]) => [`vis-${name}.txt`, groundTruth.join("\n")]),
    );
    const { "vis-ring.txt": _, ...partialResults } = perfectResults;
    writeFiles(join(baselinesDirectory, INJECTION_TEXT), perfectResults);
    writeFiles(join(baselinesDirectory, "partial"), partialResults);
    writeFiles(join(baselinesDirectory, "short"), {
      ...perfectResults,
      "vis-disc.txt": sequences.disc.groundTruth.slice(1).join("\n"),
    });
    await workbench.getByTestId("benchmark-rivals").setInputFiles(baselinesDirectory);
    await workbench.getByTestId("rival").nth(2).waitFor();
    await waitForState("ready");
    const [first, second, third] = await workbench.getByTestId("rival").allTextContents();
    assert.equal(first, INJECTION_TEXT);
    assert.match(second, /Not scored: no result for ring/);
    assert.match(third, /Not scored: .*vis-disc\.txt: the result has 3 boxes, but the ground truth has 4/);
    for (const cells of [await readMeanScores(), await readScores("broken")])
      assert.deepEqual(cells.slice(2), ["1.000", "1.000", "–", "–", "–", "–"]);
    const legend = await workbench.getByTestId("success-plot").locator(".plot-legend-item").allTextContents();
    assert.deepEqual(
      legend.map((key) => key.trim()),
      [`${INJECTION_TEXT} [1.000]`, `vlhtrack full [${(await readMeanScores())[0]}]`],
    );
    await workbench.getByTestId("precision-plot").getByRole("application").press("End");
    assert.match(await workbench.getText("precision-plot"), /\[1\.000\] 1.*\(px\): 50$/);
    await assertAccessible(page);
    const png = await captureDownload(workbench.getByTestId("precision-plot").getByText("Save PNG"));
    assert.equal(png.name, "HSI-VIS-hot-precision.png");
    const table = parseCsv((await captureDownload(workbench.getByTestId("benchmark-table"))).bytes);
    assert.equal(
      table.find(({ group, tracker }) => group === "all" && tracker === `'${INJECTION_TEXT}`).auc,
      "1.0000",
    );
    assert.match(await workbench.getText("omitted-trackers"), /: partial, short$/);
  });

  await t.test("sensors and attributes have aggregate rows", async () => {
    const discScores = await readScores("disc");
    await workbench.getByTestId("by-sensor").click();
    assert.deepEqual(await readScores("vis"), await readMeanScores());
    await workbench.getByTestId("by-attribute").click();
    assert.deepEqual(await readScores("Fast Motion"), discScores);
    assert.equal(await getRow("Occlusion").locator("td").first().textContent(), "2");
    await workbench.getByTestId("benchmark-group").selectOption("Fast Motion");
    await workbench.getByTestId("success-plot").getByText(`vlhtrack full [${discScores[0]}]`).waitFor();
    await workbench.getByTestId("benchmark-group").selectOption("");
    await workbench.getByTestId("by-sequence").click();
  });

  await t.test("an unchecked sequence is excluded for every tracker", async () => {
    await getRow("ring").getByRole("checkbox").uncheck();
    await waitForState("ready");
    assert.deepEqual((await readMeanScores()).slice(4), ["1.000", "1.000", "–", "–"]);
    assert.match(await workbench.getText("success-plot"), /All sequences \(2\)/);
  });

  await t.test("each mode has its own column, and a worker crash causes one retry", async () => {
    await getRow("disc").getByRole("checkbox").uncheck();
    await workbench.getByTestId("mode-fast").check();
    const crashInjected = page
      .waitForEvent("worker", (worker) => worker.url().endsWith("tracker.js"))
      .then((worker) =>
        worker.evaluate(() =>
          addEventListener(
            "message",
            ({ data }) => data.path?.[0] === "updateTrackers" && reportError(new Error("killed")),
          ),
        ),
      );
    await trackQueue();
    await crashInjected;
    assert.match(
      (await workbench.getByTestId("own-run").allTextContents()).join(),
      /full 1 of 1 tracked.*fast 1 of 1 tracked/,
    );
    assert.equal(testContext.violations.splice(0).filter((violation) => !/killed/.test(violation)).length, 0);
  });
});

pageTest(
  "a ZIP with an ambiguous sensor and no ground truth is tracked and exported when storage is denied",
  async (testContext) => {
    const { workbench, page, visit } = testContext;
    const { getRow, waitForState, trackQueue } = createBenchmarksPage(testContext);
    await page.addInitScript(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("denied", "SecurityError");
      };
    });
    const { groundTruth, getFramePath } = generateSequence(2);
    // The directory name and the mosaic disagree about the sensor.
    const zip = zipSync({
      "HSI-NIR/disc/1.png": readFileSync(getFramePath(1)),
      "HSI-NIR/disc/2.png": readFileSync(getFramePath(2)),
      "HSI-NIR/disc/init_rect.txt": Buffer.from(groundTruth[0].join()),
    });
    await visit("?device=cpu&benchmarks");
    await workbench
      .getByTestId("benchmark-files")
      .setInputFiles(join(writeFiles(createTempDirectory(), { "set.zip": zip }), "set.zip"));
    await waitForState("ready");
    assert.match(await getRow("disc").locator(".sequence-error").textContent(), /1\.png/);
    const vis = workbench.getByTestId("benchmark-fallback").locator("option", { hasText: "VIS" });
    await workbench.getByTestId("benchmark-fallback").selectOption(await vis.getAttribute("value"));
    await getRow("disc").getByText("No ground truth").waitFor();
    await waitForState("ready");
    await trackQueue();
    assert.match(await workbench.getText("benchmark-unsaved"), /Export them before you leave/);
    assert.match(await workbench.getText("no-plots"), /nothing to score/);
    const rows = parseCsv((await captureDownload(workbench.getByTestId("benchmark-submission"))).bytes);
    assertMatchesGroundTruth(
      rows.map((row) => Object.values(row).slice(1).map(Number)),
      groundTruth,
    );
  },
);

pageTest("a result is invalidated when one band's file of a later frame changes", async (testContext) => {
  const { workbench, visit } = testContext;
  const { openDirectory, trackQueue } = createBenchmarksPage(testContext);
  const directory = writeFiles(join(createTempDirectory(), "stacked"), { "init_rect.txt": "20,20,16,16" });
  for (const frame of [1, 2])
    for (const band of [1, 2, 3]) {
      const data = Uint16Array.from({ length: 64 * 64 }, (_, index) =>
        sampleBackground(index % 64, index >> 6, band),
      );
      writeMosaic(join(directory, `f${frame}_band${band}.png`), { width: 64, height: 64, data });
    }
  await visit("?device=cpu&benchmarks");
  await openDirectory(directory);
  await trackQueue();
  const reloadAndReadButton = async () => {
    await testContext.page.reload();
    await openDirectory(directory);
    return workbench.getText("benchmark-track");
  };
  assert.doesNotMatch(await reloadAndReadButton(), /\(1\)/);
  utimesSync(join(directory, "f2_band3.png"), 0, 0);
  assert.match(await reloadAndReadButton(), /Track the queue \(1\)/);
});
