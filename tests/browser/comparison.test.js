import assert from "node:assert/strict";
import { join } from "node:path";
import { decode } from "fast-png";
import { zipSync } from "fflate";
import { assertAccessible } from "./support/axe.js";
import { createBenchmarksPage } from "./support/benchmarks.js";
import { runCli } from "./support/cli.js";
import { captureDownload, parseCsv, readDirectoryFiles, readZipFiles } from "./support/downloads.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory, SKIP_WITHOUT_DATA, writeFiles } from "./support/sequences.js";

const pageTest = createPageTest();
const MARKUP_NAME = "=a_b|<img src=x>&";

/** Returns a box file whose boxes drift from the ground truth by `drift` pixels on each frame. */
const formatBoxes = (drift) =>
  Array.from({ length: 10 }, (_, index) => `${10 + index * (1 + drift)},10,30,30\n`).join("");

/** Returns the files that `vlhtrack eval --plots` writes. */
async function writeCliReport(resultsDirectory, truthDirectory, ...args) {
  const directory = createTempDirectory();
  await runCli(
    "eval",
    "--results",
    resultsDirectory,
    "--truth",
    truthDirectory,
    "--plots",
    directory,
    ...args,
  );
  return readDirectoryFiles(directory);
}

/** PNGs are compared by name only, because another renderer draws the CLI's. */
function assertSameReport(actual, expected) {
  const omitPngContents = (files) =>
    new Map([...files].map(([name, bytes]) => [name, name.endsWith(".png") || bytes.toString()]));
  assert.deepEqual(omitPngContents(actual), omitPngContents(expected));
}

pageTest("trackers are compared from box files alone", async (testContext) => {
  const { t, workbench, page, visit } = testContext;
  const { getRow, waitForState, readMeanScores, openDirectory } = createBenchmarksPage(testContext);
  const [truthDirectory, resultsDirectory] = ["truth", "results"].map((name) =>
    join(createTempDirectory(), name),
  );
  for (const [path, attributes] of [
    ["HSI-VIS/disc", "Occlusion\nFast Motion\n"],
    ["HSI-VIS/trucker", "Occlusion\n"],
    ["HSI-NIR/bee", ""],
  ])
    writeFiles(join(truthDirectory, path), {
      "groundtruth_rect.txt": formatBoxes(0),
      "description.txt": attributes,
    });
  for (const [index, name] of [MARKUP_NAME, "other"].entries())
    writeFiles(join(resultsDirectory, name), {
      "disc.txt": formatBoxes(index + 1),
      "nir-bee.txt": formatBoxes(index + 2),
      "truck.txt": formatBoxes(index + 3),
      "<b>notes.txt": "not boxes",
    });
  const expected = await writeCliReport(resultsDirectory, truthDirectory, "--map", "trucker=truck");
  const download = (testId) => captureDownload(workbench.getByTestId(testId));
  await visit("?device=cpu&benchmarks");

  await t.test("an invalid ground truth is named", async () => {
    const directory = writeFiles(createTempDirectory(), {
      "disc.txt": formatBoxes(0),
      "ring.txt": "1,2,3,4\n1,2",
    });
    await workbench.getByTestId("benchmark-truth").setInputFiles(directory);
    assert.match(await workbench.getText("benchmark-failure"), /ring\.txt.*line 2/);
    await assertAccessible(page);
  });

  await t.test("a ground truth may be a ZIP of box files", async () => {
    const buffer = Buffer.from(zipSync({ "truth/ring.txt": Buffer.from(formatBoxes(0)) }));
    await workbench
      .getByTestId("benchmark-files")
      .setInputFiles({ name: "truth.zip", mimeType: "application/zip", buffer });
    assert.equal(await getRow("ring").locator("td").textContent(), "10");
    await waitForState("ready");
  });

  await t.test("a misnamed result is suggested, and its mapping is stored", async () => {
    await openDirectory(truthDirectory);
    assert.equal(await workbench.getByTestId("benchmark-track").count(), 0);
    await workbench.getByTestId("benchmark-rivals").setInputFiles(resultsDirectory);
    const selector = workbench.getByTestId("alias-selector").first();
    await selector.getByText("truck.txt (suggested)").waitFor({ state: "attached" });
    await waitForState("ready");
    assert.deepEqual(await selector.locator("option").allTextContents(), [
      "Not chosen",
      "<b>notes.txt",
      "truck.txt (suggested)",
    ]);
    assert.deepEqual(await readMeanScores(), ["–", "–", "–", "–"]);
    assert.ok(await workbench.getByTestId("benchmark-table").isDisabled());
    await assertAccessible(page);
    await selector.getByRole("button", { name: "Use this file" }).click();
    await workbench.getByTestId("success-plot").waitFor();
    await page.reload();
    await workbench.getByTestId("success-plot").waitFor();
    assert.equal(await workbench.getByTestId("result-alias").count(), 2);
    assert.equal(await page.locator("img[src=x]").count(), 0);
    await assertAccessible(page);
  });

  await t.test("the tables and plots are the CLI's", async () => {
    assert.ok(expected.has("success-sensor-nir.svg") && expected.has("precision-attribute-occlusion.png"));
    assertSameReport(readZipFiles((await download("benchmark-report")).bytes), expected);
    for (const testId of ["benchmark-table", "benchmark-table-md", "benchmark-table-tex"]) {
      const { name, bytes } = await download(testId);
      assert.deepEqual(bytes, expected.get(name.replace("truth-hot-", "")));
    }
    const plot = workbench.getByTestId("precision-plot");
    for (const [group, fileName] of [
      ["", "precision.svg"],
      ["vis", "precision-sensor-vis.svg"],
      ["Occlusion", "precision-attribute-occlusion.svg"],
    ]) {
      await workbench.getByTestId("benchmark-group").selectOption(group);
      const { name, bytes } = await captureDownload(plot.getByText("Save SVG"));
      assert.deepEqual([name, bytes], [`truth-hot-${fileName}`, expected.get(fileName)]);
    }
    const { data, width, channels } = decode((await captureDownload(plot.getByText("Save PNG"))).bytes);
    const curvePixels = data.filter(
      (red, index) => index % channels === 0 && red === 0xd5 && data[index + 2] === 0,
    );
    assert.equal(width, 1600);
    assert.ok(curvePixels.length > 1000, `${curvePixels.length} pixels have the first tracker's colour`);
  });

  await t.test("a tracker whose mapping is undone is omitted from the tables", async () => {
    await workbench.getByTestId("result-alias").last().getByRole("button").click();
    assert.match(await workbench.getText("omitted-trackers"), /: other$/);
    const rows = parseCsv((await download("benchmark-table")).bytes);
    assert.deepEqual(new Set(rows.map(({ tracker }) => tracker)), new Set([`'${MARKUP_NAME}`]));
  });
});

pageTest(
  "three published trackers get their published scores",
  { skip: SKIP_WITHOUT_DATA },
  async (testContext) => {
    const { workbench, visit } = testContext;
    const [truthDirectory, resultsDirectory] = ["truth", "results"].map((name) =>
      join(process.env.VLHTRACK_DATA, "hot/scoring", name),
    );
    await visit("?device=cpu&benchmarks");
    await createBenchmarksPage(testContext).openDirectory(truthDirectory);
    await workbench.getByTestId("benchmark-rivals").setInputFiles(resultsDirectory);
    await workbench.getByTestId("success-plot").waitFor();
    const report = readZipFiles((await captureDownload(workbench.getByTestId("benchmark-report"))).bytes);
    assert.deepEqual(
      parseCsv(report.get("scores.csv")).flatMap(({ group, tracker, auc, dp20 }) =>
        group === "all" ? [[tracker, auc, dp20]] : [],
      ),
      [
        ["CNHT", "0.1713", "0.3351"],
        ["MHT", "0.5860", "0.8818"],
        ["SEE-Net", "0.6657", "0.9327"],
      ],
    );
    assertSameReport(report, await writeCliReport(resultsDirectory, truthDirectory));
  },
);
