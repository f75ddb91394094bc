import assert from "node:assert/strict";
import { assertAccessible } from "./support/axe.js";
import { assertBoxesClose, assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { MOSAIC_PERIOD, sampleBackground, WIDTH } from "./support/scene.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

/** Runs `action`, asserts that the image changed, and returns its width and its disc and background colours. */
async function sampleImageAfter(workbench, action) {
  const canvas = workbench.page.locator("[data-testid=frame][aria-busy=false] canvas").first();
  const readPixels = () => canvas.evaluate((element) => element.toDataURL());
  const before = await readPixels();
  await action();
  assert.ok((await readPixels()) !== before, "the image did not change");
  return canvas.evaluate((element) => {
    const readPixel = (x, y) => [
      ...element.getContext("2d").getImageData(x * element.width, y * element.height, 1, 1).data,
    ];
    return { width: element.width, disc: readPixel(0.5, 0.5), background: readPixel(0.1, 0.1) };
  });
}

pageTest("the viewer", { hasTouch: true }, async ({ t, workbench, page, visit }) => {
  const { directory, groundTruth } = generateSequence(3);
  await visit();
  await workbench.openDirectory(directory);
  await workbench.getByTestId("measured").waitFor();
  const selectView = (view) =>
    sampleImageAfter(workbench, () => workbench.getByTestId("view").selectOption(view));

  await t.test("shows any band or three, the selected ones, the signature and the mosaic", async () => {
    await selectView("band");
    // The disc is brightest in band 13, and the background in band 4.
    const bright = await sampleImageAfter(workbench, () => workbench.getByTestId("view-band").fill("13"));
    const dim = await sampleImageAfter(workbench, () => workbench.getByTestId("view-band").fill("4"));
    assert.ok(bright.disc[0] > bright.background[0] && dim.disc[0] < dim.background[0]);
    const stretched = await sampleImageAfter(workbench, () =>
      workbench.getByTestId("stretch").selectOption("10"),
    );
    assert.notDeepEqual(stretched.background, dim.background);

    await selectView("triple");
    const red = await sampleImageAfter(workbench, () => workbench.getByTestId("view-band-0").fill("4"));
    assert.equal(red.background[0], stretched.background[0]);
    const selected = await selectView("selected");
    await selectView("triple");
    const bands = await workbench
      .getByTestId("band")
      .evaluateAll((items) => items.map((item) => item.dataset.band));
    for (const [index, band] of bands.entries()) await workbench.getByTestId(`view-band-${index}`).fill(band);
    const signature = await selectView("signature");
    assert.ok(signature.disc[0] > 200 && signature.background[0] < 50);
    assert.deepEqual(await selectView("triple"), selected);
    assert.equal((await selectView("mosaic")).width, MOSAIC_PERIOD * WIDTH);
    assert.equal((await selectView("colour")).width, WIDTH);
  });

  await t.test("plots the spectrum under the cursor, and the target's against its surround", async () => {
    await workbench.getByTestId("show-spectra").click();
    await page.locator(".plot[data-drawn=true]").waitFor();
    const computeSpectrum = (x, y) =>
      Array.from({ length: 16 }, (_, band) => Math.floor(sampleBackground(x + 0.5, y + 0.5, band)));
    const waitForPixelSpectrum = (x, y) =>
      page.locator(`[data-testid=spectra][data-pixel="${computeSpectrum(x, y)}"]`).waitFor();
    const { x, y } = await workbench.getViewportPoint(20.5, 30.5);
    await page.mouse.move(x, y);
    await waitForPixelSpectrum(20, 30);
    await workbench.getByTestId("probe-x").fill("150");
    await waitForPixelSpectrum(150, 30);
    for (const [region, peak] of [
      ["target", 13],
      ["surround", 4],
    ]) {
      const values = (await workbench.getByTestId("spectra").getAttribute(`data-${region}`))
        .split(",")
        .map(Number);
      assert.equal(values.indexOf(Math.max(...values)), peak);
    }
    await assertAccessible(page);
    await workbench.getByTestId("show-spectra").click();
  });

  await t.test(
    "zooms and pans by wheel, keys and touch, and maps a drag correctly while zoomed",
    async () => {
      const getFrameBounds = () => workbench.getByTestId("frame").boundingBox();
      const fitBounds = await getFrameBounds();
      const anchor = await workbench.getViewportPoint(90, 60);
      await page.mouse.move(anchor.x, anchor.y);
      await page.mouse.wheel(0, -100);
      await page.locator("[data-testid=frame][data-zoomed=true]").waitFor();
      assertBoxesClose([Object.values(await workbench.getViewportPoint(90, 60))], [Object.values(anchor)], 1);
      await page.keyboard.press("+");
      const zoomedBounds = await getFrameBounds();
      assert.ok(zoomedBounds.width > 1.9 * fitBounds.width);
      await page.keyboard.press("Shift+ArrowRight");
      assert.ok((await getFrameBounds()).x < zoomedBounds.x);
      await workbench.dragBox([90, 55, 20, 15]);
      assert.deepEqual(await workbench.readBox(), [90, 55, 20, 15]);
      await workbench.getByTestId("undo").click();
      await page.keyboard.press("0");
      assert.deepEqual(await getFrameBounds(), fitBounds);

      const devtools = await page.context().newCDPSession(page);
      const createTouchPoints = (gap) => [-gap, gap].map((dx, id) => ({ x: anchor.x + dx, y: anchor.y, id }));
      for (const [type, touchPoints] of [
        ["touchStart", createTouchPoints(40)],
        ["touchMove", createTouchPoints(120)],
        ["touchEnd", []],
      ])
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      assertBoxesClose([[(await getFrameBounds()).width / fitBounds.width]], [[3]], 0.1);
      assert.deepEqual(await workbench.readBox(), groundTruth[0]);
      await page.keyboard.press("0");
    },
  );

  await t.test("shows and hides each overlay", async () => {
    await workbench.runTracking();
    await workbench.waitForFrame(3);
    for (const [name, layer] of [
      ["Box", workbench.getByTestId("box-overlay")],
      ["Mask", page.getByLabel("The target’s mask")],
      ["Trail", workbench.getByTestId("trail")],
      ["Ground truth", workbench.getByTestId("truth-overlay")],
    ]) {
      await layer.waitFor();
      await page.getByRole("checkbox", { name }).uncheck();
      await layer.waitFor({ state: "detached" });
    }
  });
});

pageTest(
  "the whole workflow is keyboard-operable, passes axe, and escapes markup",
  async ({ workbench, page, visit }) => {
    const markup = "<img src=x onerror=alert(1)>";
    const { directory, groundTruth } = generateSequence(3, { name: markup });
    const focusByTab = async (locator) => {
      for (
        let pressCount = 0;
        !(await locator.evaluate((element) => element === document.activeElement));
        pressCount++
      ) {
        assert.ok(pressCount < 80, "Tab does not focus the element");
        await page.keyboard.press("Tab");
      }
    };
    // Playwright enables file chooser interception asynchronously, and a key press does not wait for it.
    const fileChooser = page.waitForEvent("filechooser");
    await visit();
    await workbench.waitForModel();
    await assertAccessible(page);

    await focusByTab(page.getByRole("button", { name: "Open a folder" }));
    await page.keyboard.press("Enter");
    await (await fileChooser).setFiles(directory);
    await workbench.getByTestId("facts").waitFor();
    await focusByTab(workbench.getByTestId("reading").locator("summary"));
    await page.keyboard.press("Enter");
    await focusByTab(workbench.getByTestId("box-x"));
    await page.keyboard.type("81");
    await focusByTab(workbench.getByTestId("description"));
    await page.keyboard.insertText(markup);
    await page.keyboard.press("Enter");
    await workbench.waitForState("done");
    await focusByTab(workbench.getByTestId("export-boxes"));
    const boxes = await workbench.exportBoxes({
      page: () => page,
      click: () => page.keyboard.press("Enter"),
    });
    assertMatchesGroundTruth(boxes, groundTruth.with(0, [81, ...groundTruth[0].slice(1)]));
    await page.keyboard.press("Home");
    await workbench.waitForFrame(1);

    assert.ok((await workbench.getText("sequence-name")).endsWith(markup));
    assert.equal(await page.locator("img[src=x]").count(), 0);
    await workbench.getByTestId("box-x").fill("1116.79");
    assert.ok(
      await workbench.getByTestId("box-x").evaluate((field) => field.scrollWidth <= field.clientWidth),
      "the number is clipped",
    );
    await workbench.getByTestId("invalid-box").waitFor();
    await assertAccessible(page);

    await workbench.getByTestId("language").click();
    assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
    assert.match(await workbench.getText("export-boxes"), /导出/);
    await page.setViewportSize({ width: 390, height: 844 });
    await workbench.getByTestId("device-menu").click();
    await assertAccessible(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
);
