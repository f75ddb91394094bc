import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { assertBoxesClose, assertMatchesGroundTruth, computeIou } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { getSquareBox } from "./support/scene.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();

const readBandRanking = async (page) => {
  await page.locator("[data-testid=ranking][aria-busy=false]").waitFor();
  return page
    .locator("[data-testid=ranking] li")
    .evaluateAll((items) => items.map((item) => Number(item.dataset.band)));
};

/** Returns the colours of the timeline's pixel column at the centre of `frame`. */
function readTimelineColumn(workbench, frame, frameCount) {
  return workbench
    .getByTestId("timeline")
    .locator("canvas")
    .evaluate(
      (canvas, fraction) => {
        const { data } = canvas.getContext("2d").getImageData(fraction * canvas.width, 0, 1, canvas.height);
        return Array.from({ length: canvas.height }, (_, y) => String(data.slice(4 * y, 4 * y + 3)));
      },
      (frame - 0.5) / frameCount,
    );
}
const [AMBER, BLUE, STRIPE] = ["255,176,0", "86,180,233", "255,164,156"];

pageTest("targets", async ({ t, workbench, page, visit }) => {
  await visit();

  await t.test(
    "a sentence typed before opening applies to the first sequence, which may have one frame",
    async () => {
      assert.ok(await workbench.getByTestId("track").isDisabled());
      await workbench.getByTestId("description").fill("a marble");
      const { directory, groundTruth } = generateSequence(1, { name: "still" });
      assert.deepEqual(await workbench.trackDirectory(directory), groundTruth);
      assert.equal(await workbench.getByTestId("description").inputValue(), "a marble");
      await workbench.openDirectory(generateSequence(1, { name: "next" }).directory);
      assert.equal(await workbench.getByTestId("description").inputValue(), "");
    },
  );

  await t.test("boxes computed before a change are flagged as stale", async () => {
    await workbench.trackDirectory(generateSequence(3, { name: "changed" }).directory);
    await workbench.getByTestId("mode-fast").check();
    assert.equal(await workbench.getByTestId("stale").getAttribute("data-frames"), "2");
    await workbench.getByTestId("mode-full").check();
    await workbench.seekToFrame(2);
    await workbench.getByTestId("use-truth").click();
    assert.equal(await workbench.getByTestId("stale").getAttribute("data-frames"), "1");
    await workbench.runTracking();
    assert.equal(await workbench.getByTestId("stale").count(), 0);
  });

  await t.test("a box drawn during playback belongs to the frame on which the drag started", async () => {
    await workbench.openDirectory(generateSequence(3, { name: "playing" }).directory);
    // Mocks the playback timer, so that it fires only when the test calls `tick`.
    await page.evaluate(() => {
      const { setInterval, clearInterval } = globalThis;
      globalThis.setInterval = (tick) => {
        globalThis.setInterval = setInterval;
        globalThis.tick = tick;
      };
      globalThis.clearInterval = () => Object.assign(globalThis, { clearInterval, tick: undefined });
    });
    const [from, to] = [await workbench.getViewportPoint(10, 10), await workbench.getViewportPoint(40, 40)];
    await page.getByRole("button", { name: "Play" }).click();
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.evaluate(() => globalThis.tick?.());
    assert.equal(await workbench.getByTestId("scrubber").inputValue(), "1");
    await page.mouse.move(to.x, to.y);
    await page.mouse.up();
    const [{ frame, box }] = (await workbench.exportProject()).targets[0].frames;
    assert.deepEqual([frame, box], [1, { x: 10, y: 10, w: 30, h: 30 }]);
  });

  await t.test("a click on a later frame starts there, and tracks forward and back", async () => {
    const { directory, groundTruth, boxPath } = generateSequence(5, { name: "both ways" });
    rmSync(boxPath);
    await workbench.openDirectory(directory);
    await workbench.seekToFrame(3);
    const centre = await workbench.getViewportPoint(groundTruth[2][0] + 16, groundTruth[2][1] + 16);
    await page.mouse.click(centre.x, centre.y);
    await workbench.getByTestId("box-overlay").waitFor();
    assert.ok(computeIou(await workbench.readBox(), groundTruth[2]) > 0.8);

    const clickedBox = await workbench.readBox();
    const points = workbench.getByTestId("prompt-point");
    // A tap's click event follows its pointer events, so it reaches the new marker, which must stay.
    await points.dispatchEvent("click", { detail: 1 });
    assert.equal(await points.count(), 1);
    const outside = await workbench.getViewportPoint(groundTruth[2][0] + 44, groundTruth[2][1] + 16);
    await page.keyboard.down("Alt");
    await page.mouse.click(outside.x, outside.y);
    await page.keyboard.up("Alt");
    assert.equal(await points.nth(1).getAttribute("data-foreground"), "false");
    await page.getByText("Looking for the object").waitFor({ state: "detached" });
    assert.ok(computeIou(await workbench.readBox(), groundTruth[2]) > 0.8);
    await page.keyboard.press("Control+z");
    await points.nth(1).waitFor({ state: "detached" });
    await points.press("Enter");
    await workbench.getByTestId("selection-controls").waitFor({ state: "detached" });
    assert.deepEqual(await workbench.readBox(), clickedBox);

    await workbench.runTracking();
    const forwardBoxes = await workbench.exportBoxes();
    assert.deepEqual(forwardBoxes.slice(0, 2).flat(), Array(8).fill(0));
    await workbench.getByTestId("track-back").click();
    await workbench.waitForState("done");
    const allBoxes = await workbench.exportBoxes();
    assert.deepEqual(allBoxes.slice(2), forwardBoxes.slice(2));
    for (const [index, box] of groundTruth.entries())
      assert.ok(computeIou(allBoxes[index], box) > 0.7, `frame ${index + 1}`);
  });

  await t.test("pause, correct, continue from there, and undo", async () => {
    const { directory, groundTruth } = generateSequence(6, { name: "corrected", withSquare: true });
    await workbench.openDirectory(directory);
    await workbench.trackAndPause(4);
    const pausedBoxes = await workbench.exportBoxes();
    assert.ok(pausedBoxes.length <= 5, "the pause took more than a frame");

    await workbench.seekToFrame(3);
    await workbench.dragBox(getSquareBox(3));
    assert.match(await workbench.getText("frame-state"), /correction/);
    await workbench.seekToFrame(1);
    assert.match(await workbench.getText("track"), /Track from frame 3/);
    await workbench.runTracking();
    const correctedBoxes = await workbench.exportBoxes();
    assert.deepEqual(correctedBoxes.slice(0, 2), pausedBoxes.slice(0, 2));
    assertMatchesGroundTruth(correctedBoxes.slice(2), [3, 4, 5, 6].map(getSquareBox));
    assert.equal(await workbench.getByTestId("mark").count(), 2);

    await page.keyboard.press("Control+z");
    await workbench.getByTestId("undo").click();
    assert.deepEqual(await workbench.exportBoxes(), pausedBoxes);
    await page.keyboard.press("Control+Shift+z");
    await workbench.getByTestId("redo").click();
    assert.deepEqual(await workbench.exportBoxes(), correctedBoxes);

    await workbench.seekToFrame(3);
    await workbench.getByTestId("track-back").click();
    await workbench.waitForState("done");
    const backwardBoxes = await workbench.exportBoxes();
    assertBoxesClose([backwardBoxes[1]], [getSquareBox(2)], 4);
    assert.deepEqual(backwardBoxes.toSpliced(1, 1), correctedBoxes.toSpliced(1, 1));

    await workbench.seekToFrame(3);
    await workbench.getByTestId("remove-correction").click();
    await workbench.runTracking();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  });

  await t.test("two targets, each with its own sentence and bands", async () => {
    const { directory, groundTruth } = generateSequence(4, { name: "two", withSquare: true });
    await workbench.openDirectory(directory);
    const measured = await workbench.getText("measured");
    await workbench.getByTestId("edit-measured").click();
    assert.equal(await workbench.getByTestId("description").inputValue(), measured);

    await workbench.getByTestId("description").fill("a blue ball");
    const blue = await readBandRanking(page);
    await workbench.getByTestId("description").fill("a red <b>ball</b>");
    const red = await readBandRanking(page);
    assert.notDeepEqual(red, blue);

    await workbench.getByTestId("add-target").click();
    await workbench.seekToFrame(2);
    await workbench.typeBox(getSquareBox(2));
    await workbench.getByTestId("description").fill("a blue tile");
    await workbench.getByTestId("override").click();
    for (const [index, band] of [0, 1, 2].entries())
      await workbench.getByTestId(`override-${index}`).fill(String(band));
    await workbench.runTracking();
    assertMatchesGroundTruth((await workbench.exportBoxes()).slice(1), [2, 3, 4].map(getSquareBox));
    await workbench.getByTestId("target-1").click();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);

    const runs = (await workbench.exportProject()).targets.map(({ runs: [{ sentence, bands }] }) => [
      sentence,
      bands,
    ]);
    assert.deepEqual(runs, [
      ["a red <b>ball</b>", red.slice(0, 3)],
      ["a blue tile", [0, 1, 2]],
    ]);
    await workbench.getByTestId("remove-target").click();
    assert.equal(await workbench.getByTestId("description").inputValue(), "a blue tile");
  });

  await t.test("the timeline shows confidence, IoU and lost spans, and navigates to them", async () => {
    await workbench.openDirectory(generateSequence(4, { name: "hidden", hiddenFrom: 3 }).directory);
    assert.ok(!(await readTimelineColumn(workbench, 2, 4)).includes(AMBER));
    await workbench.runTracking();
    const [visibleColumn, lostColumn] = [
      await readTimelineColumn(workbench, 2, 4),
      await readTimelineColumn(workbench, 4, 4),
    ];
    assert.deepEqual(
      [AMBER, BLUE, STRIPE].map((colour) => visibleColumn.includes(colour)),
      [true, true, false],
    );
    assert.deepEqual(
      [AMBER, STRIPE].map((colour) => lostColumn.includes(colour)),
      [false, true],
    );
    await workbench.seekToFrame(2);
    assert.match(await workbench.getText("iou"), /0\.[89]\d/);
    await workbench.getByTestId("next-lost").click();
    await workbench.getByTestId("frame-state").getByText("Target lost").waitFor();
  });
});

pageTest("each built-in scene tracks its target with one click", async ({ workbench, page, visit }) => {
  await visit("?device=cpu&mode=fast");
  const sensors = new Set();
  for (const card of ["demo-camouflage", "demo-occlusion", "demo-light", "demo"]) {
    if (card !== "demo")
      await workbench.runAfterFrames(4, () => document.querySelector("[data-testid=pause]").click());
    await workbench.getByTestId(card).click();
    await page.locator(`[data-testid=status][data-state=${card === "demo" ? "done" : "paused"}]`).waitFor();
    await page.getByText("Simulated", { exact: true }).waitFor();
    sensors.add((await workbench.getText("facts")).match(/\d+ bands/)[0]);
    await workbench.seekToFrame(card === "demo" ? 60 : 4);
    assert.match(await workbench.getText("iou"), /0\.[6-9]\d/, card);
    if (card !== "demo") await workbench.getByTestId("close").click();
  }
  assert.equal(sensors.size, 3);
  assert.match(await workbench.exportText(), /^(\d+\.\d\d(,\d+\.\d\d){3}\n){60}$/);
});
