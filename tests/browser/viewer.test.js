import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

pageTest("a box drawn with the mouse is the one tracked", async ({ workbench, page, visit }) => {
  const { directory, groundTruth, boxPath } = generateSequence(2);
  rmSync(boxPath);
  await visit();
  await workbench.openDirectory(directory);
  assert.ok(await workbench.getByTestId("track").isDisabled());

  await workbench.typeBox([40, 10, -20, 30]);
  await workbench.getByTestId("invalid-box").waitFor();
  assert.ok(await workbench.getByTestId("track").isDisabled());
  await workbench.getByTestId("box-w").fill("200");
  await workbench.getByTestId("box-x").fill("100");
  assert.deepEqual(await workbench.readBox(), [100, 10, 200, 30]);
  await workbench.getByTestId("box-x").blur();
  assert.deepEqual(await workbench.readBox(), [100, 10, 92, 30]);

  await workbench.dragBox(groundTruth[0]);
  assert.deepEqual(await workbench.readBox(), groundTruth[0]);
  await workbench.runTracking();

  // Track still has the focus, and Space plays.
  await page.evaluate(() => {
    document.activeElement.addEventListener("click", () => Object.assign(globalThis, { isPressed: true }));
  });
  await page.keyboard.press("Home");
  await workbench.waitForFrame(1);
  await page.keyboard.press("Space");
  await workbench.waitForFrame(2);
  assert.equal(await page.evaluate(() => globalThis.isPressed), undefined);
  assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);

  await page.goBack();
  await workbench.getByTestId("demo").waitFor();
  await page.goForward();
  await workbench.getByTestId("notice-restored").waitFor();
});

const PHONE_OPTIONS = { viewport: { width: 390, height: 844 }, hasTouch: true };

pageTest(
  "on a phone the page fits, a touch draws the box, and errors scroll into view",
  PHONE_OPTIONS,
  async ({ workbench, page, visit }) => {
    const { directory, groundTruth, boxPath } = generateSequence(1);
    await visit();
    await workbench.openDirectory(directory);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.deepEqual(await workbench.readBox(), groundTruth[0]);

    const frame = await workbench.getByTestId("frame").boundingBox();
    const zoomButton = await page.getByRole("button", { name: "Zoom in" }).boundingBox();
    assert.ok(zoomButton.y >= frame.y + frame.height - 1, "the zoom buttons cover the frame");

    const drawnBox = [20, 30, 50, 60];
    const [from, to] = [await workbench.getViewportPoint(20, 30), await workbench.getViewportPoint(70, 90)];
    const devtools = await page.context().newCDPSession(page);
    for (const [type, ...touchPoints] of [["touchStart", from], ["touchMove", to], ["touchEnd"]]) {
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await workbench.getByTestId("use-truth").waitFor();
    assert.deepEqual(await workbench.readBox(), drawnBox);

    writeFileSync(boxPath, "500,500,30,30\n");
    await workbench.openDirectory(directory);
    await workbench.getByTestId("export-boxes").scrollIntoViewIfNeeded();
    await workbench.runTracking("error");
    const viewer = await page.getByRole("region", { name: "Viewer" }).boundingBox();
    assert.ok((await workbench.getByTestId("status").boundingBox()).y >= viewer.y + viewer.height);
  },
);

pageTest("sequences are opened, chosen and browsed", async ({ t, workbench, page, visit }) => {
  const { directory, getFramePath, boxPath } = generateSequence(3, { name: "a" });
  const other = generateSequence(2, { name: "b<img src=x>", directory });
  await visit();

  await t.test("by dropping a directory", async () => {
    await workbench.waitForState("empty");
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [directory], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
    assert.match(await workbench.getText("facts"), /3 frames · 192 × 128 px · 16 bands/);
  });

  await t.test("stepping and playing with the keyboard", async () => {
    const readPixels = () => page.getByLabel(": False colour").evaluate((canvas) => canvas.toDataURL());
    const firstImage = await readPixels();
    await page.keyboard.press("ArrowRight");
    await workbench.waitForFrame(2);
    assert.notEqual(await readPixels(), firstImage);
    await page.keyboard.press("ArrowLeft");
    await workbench.waitForFrame(1);
    assert.equal(await readPixels(), firstImage);
    await page.keyboard.press("Space");
    await workbench.waitForFrame(3);
  });

  await t.test(
    "choosing another sequence, whose name is escaped and whose warning is displayed",
    async () => {
      writeFileSync(other.boxPath, "not a box\n");
      await workbench.openDirectory(directory);
      await workbench.getByTestId("sequence").selectOption({ index: 1 });
      await workbench.waitForState("ready");
      assert.match(await workbench.getText("facts"), /2 frames/);
      assert.match(await workbench.getText("sequence"), /b<img src=x>/);
      assert.match(String(await workbench.getByTestId("warning").allTextContents()), /groundtruth_rect\.txt/);
    },
  );

  await t.test("overriding the sensor", async () => {
    await workbench.getByTestId("reading").click();
    await workbench.getByTestId("mosaic").fill("1");
    await workbench.getByTestId("read-again").click();
    await workbench.waitForState("ready");
    assert.match(await workbench.getText("facts"), /768 × 512 px · 1 band$/);
  });

  await t.test("as individual files", async () => {
    await workbench.getByTestId("open-files").setInputFiles([getFramePath(1), getFramePath(2), boxPath]);
    await workbench.waitForState("ready");
    assert.match(await workbench.getText("facts"), /2 frames · 192 × 128 px · 16 bands/);
  });
});
