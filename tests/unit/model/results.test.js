import assert from "node:assert/strict";
import { test } from "node:test";
import { isMaskPixelSet, packMask } from "../../../www/model/mask.ts";
import { FRAMES_PER_PAGE, Results } from "../../../www/model/results.ts";
import { createUntrackedResult } from "../../../www/model/target.ts";
import { createBox } from "./builders.js";

const createEntry = (frame, kind = "tracked", fields = {}) => [
  frame,
  { ...createUntrackedResult(kind, createBox(frame)), ...fields },
];

test("with() leaves the original unchanged and shares the untouched pages", () => {
  const original = new Results().with([createEntry(FRAMES_PER_PAGE), createEntry(FRAMES_PER_PAGE + 1)]);
  const updated = original.with([[FRAMES_PER_PAGE + 1, undefined]]);
  assert.equal(updated.at(FRAMES_PER_PAGE + 1), undefined);
  assert.deepEqual(original.at(FRAMES_PER_PAGE + 1).box, createBox(FRAMES_PER_PAGE + 1));
  assert.equal(updated.pages[0], original.pages[0]);
  assert.notEqual(updated.pages[1], original.pages[1]);
  assert.equal(original.with([]), original);
});

test("entries() are in frame order across missing pages", () => {
  const results = new Results().with([createEntry(1000), createEntry(2), createEntry(129)]);
  assert.deepEqual(
    results.entries().map(([frame]) => frame),
    [2, 129, 1000],
  );
  assert.equal(results.at(0), undefined);
  assert.equal(results.at(500), undefined);
});

test("toBoxRows() has null for each gap and ends at the last box", () => {
  const results = new Results().with([createEntry(2), createEntry(4), createEntry(9)]).with([[9, undefined]]);
  assert.deepEqual(results.toBoxRows(), [null, createBox(2), null, createBox(4)]);
});

test("counts cover every page and reflect an update", () => {
  const results = new Results().with([
    createEntry(1, "start", { network: true }),
    createEntry(2, "tracked", { lost: true }),
    createEntry(200, "skipped"),
    createEntry(300, "correction"),
    createEntry(301, "tracked", { network: true }),
  ]);
  assert.deepEqual(results.counts, {
    boxCount: 5,
    trackedCount: 3,
    networkCount: 2,
    lostCount: 1,
    skippedCount: 1,
    keyframes: [1, 300].map((frame) => ({ frame, box: createBox(frame) })),
  });
  assert.equal(results.with([[2, undefined]]).counts.lostCount, 0);
});

test("a packed mask stores pixels least significant bit first", () => {
  const pixels = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255);
  const mask = packMask({ region: createBox(1), size: 3, pixels });
  assert.deepEqual([...mask.bits], [0b0001_0001, 0b1]);
  assert.deepEqual(
    pixels.map((_, index) => (isMaskPixelSet(mask, index) ? 255 : 0)),
    pixels,
  );
});
