import assert from "node:assert/strict";
import { test } from "node:test";
import { createTestApp } from "./fakes.js";

/** Opens a sequence. The fake tracker's boxes have the widths 8, 4 and 16, times the number of points. */
async function openSequence(t) {
  const app = createTestApp(t);
  const { annotation, targets } = await app.openFiles();
  return {
    app,
    annotation,
    targets,
    click: (x, label) => annotation.selectObjectAt(1, { x, y: 4 }, label),
    getWidth: () => targets.active.value.results.at(1).box.w,
    listPoints: () => annotation.getPoints(1).map(({ x, foreground }) => (foreground ? x : -x)),
  };
}

test("a click takes the first candidate, and steps go through the others by area", async (t) => {
  const { annotation, targets, click, getWidth } = await openSequence(t);
  await click(30);
  assert.equal(getWidth(), 8);
  const widths = [1, 1, -1, -1, -1].map((step) => {
    annotation.stepCandidate(step);
    return getWidth();
  });
  assert.deepEqual(widths, [16, 16, 8, 4, 4]);
  targets.undo();
  assert.deepEqual([getWidth(), annotation.selection.value.index], [8, 1]);
});

test("points are added and removed, and undo restores them with their box", async (t) => {
  const { annotation, targets, click, getWidth, listPoints } = await openSequence(t);
  // The second point is added while the first is pending.
  await Promise.all([click(30), click(40, "foreground")]);
  await click(50, "background");
  assert.deepEqual([listPoints(), getWidth(), annotation.getPoints(2)], [[30.5, 40.5, -50.5], 24, []]);
  await annotation.removePoint(1, 0);
  assert.deepEqual([listPoints(), getWidth()], [[40.5, -50.5], 16]);
  targets.undo();
  assert.deepEqual([listPoints(), getWidth()], [[30.5, 40.5, -50.5], 24]);
  targets.redo();
  await annotation.removePoint(1, 0);
  assert.deepEqual([listPoints(), getWidth(), annotation.selection.value], [[], 16, undefined]);
});

test("the point tool labels plain clicks until the selection ends", async (t) => {
  const { annotation, targets, click, listPoints } = await openSequence(t);
  await click(20);
  await click(30);
  annotation.pointTool.value = "background";
  await click(40);
  await click(50);
  assert.deepEqual(listPoints(), [30.5, -40.5, -50.5]);
  targets.addTarget();
  assert.deepEqual([listPoints(), annotation.pointTool.value], [[], undefined]);
});

test("a prompt with no foreground point or no box shows a notice and changes nothing", async (t) => {
  const { app, click, getWidth, listPoints } = await openSequence(t);
  await click(30, "background");
  assert.match(app.findNotice("click").getText(), /Click the object first/);
  await click(30);
  assert.equal(app.findNotice("click"), undefined);
  app.tracker.api.findBoxesAt = async () => [];
  await click(40, "background");
  assert.match(app.findNotice("click").getText(), /No object was found/);
  assert.deepEqual([listPoints(), getWidth()], [[30.5], 8]);
});

test("a box is clipped to the frame, and one with no area inside it is ignored", async (t) => {
  const { annotation, targets } = await openSequence(t);
  const applyBox = ([x, y, w, h]) => {
    annotation.setBox(1, { x, y, w, h });
    return Object.values(targets.active.value.results.at(1).box);
  };
  assert.deepEqual(applyBox([90, -5, 30, 20]), [90, 0, 10, 15]);
  const fractional = [0.1, 0.7, 0.2, 20.1];
  assert.deepEqual(applyBox(fractional), fractional);
  for (const invalid of [
    [40, 5, -20, 20],
    [40, 5, 20, 0],
    [100, 5, 20, 20],
    [5, -30, 20, 20],
    [Number.NaN, 5, 20, 20],
  ])
    assert.deepEqual(applyBox(invalid), fractional);
});

test("a click changes no box while the spectrum is shown", async (t) => {
  const { app, targets, click } = await openSequence(t);
  app.viewOptions.spectraVisible.value = true;
  await click(30);
  assert.equal(targets.canUndo.value, false);
});
