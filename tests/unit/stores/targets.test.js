import assert from "node:assert/strict";
import { test } from "node:test";
import { createTarget } from "../../../www/model/target.ts";
import { TargetStore } from "../../../www/stores/sequence/targets.ts";

const listTexts = (targets) => targets.all.value.map(({ text }) => text);

test("undo and redo restore the targets and the active id", () => {
  const targets = new TargetStore();
  targets.addTarget();
  targets.setText("second");
  targets.removeActive();
  assert.deepEqual([listTexts(targets), targets.active.value.id], [[""], 1]);
  targets.undo();
  assert.deepEqual([listTexts(targets), targets.active.value.id], [["", "second"], 2]);
  targets.undo();
  targets.undo();
  assert.deepEqual([listTexts(targets), targets.activeId.value, targets.canUndo.value], [[""], 1, false]);
  targets.redo();
  assert.deepEqual([listTexts(targets), targets.activeId.value], [["", ""], 2]);
});

test("consecutive edits share an undo step only within one field of one target", () => {
  const targets = new TargetStore();
  targets.reset([createTarget(1), createTarget(2)]);
  for (const text of ["a", "a b", "a ball"]) targets.setText(text);
  targets.activeId.value = 2;
  targets.setText("a cup");
  targets.undo();
  assert.deepEqual(listTexts(targets), ["a ball", ""]);
  targets.undo();
  assert.deepEqual([listTexts(targets), targets.canUndo.value], [["", ""], false]);
});

test("an edit after an undo begins a new step and clears the redo stack", () => {
  const targets = new TargetStore();
  targets.setText("first");
  targets.undo();
  targets.setText("second");
  assert.deepEqual([targets.canUndo.value, targets.canRedo.value], [true, false]);
});

test("the history holds the last 100 steps", () => {
  const targets = new TargetStore();
  for (let step = 1; step <= 105; step++) targets.updateActive((target) => ({ ...target, text: `${step}` }));
  while (targets.canUndo.value) targets.undo();
  assert.deepEqual(listTexts(targets), ["5"]);
});

test("removing the only target leaves an empty one", () => {
  const targets = new TargetStore();
  targets.reset([{ ...createTarget(3), text: "a ball" }]);
  targets.removeActive();
  assert.deepEqual([targets.active.value.id, listTexts(targets)], [1, [""]]);
});
