import assert from "node:assert/strict";

const MIN_MEAN_IOU = 0.6;

/** Parses a box file into rows of [x, y, w, h]. */
export function parseBoxes(text) {
  return text
    .trim()
    .split("\n")
    .map((line) =>
      line
        .trim()
        .split(/[\s,]+/)
        .map(Number),
    );
}

export function computeIou([ax, ay, aw, ah], [bx, by, bw, bh]) {
  const computeOverlap = (a, aSize, b, bSize) => Math.max(0, Math.min(a + aSize, b + bSize) - Math.max(a, b));
  const intersection = computeOverlap(ax, aw, bx, bw) * computeOverlap(ay, ah, by, bh);
  return intersection / (aw * ah + bw * bh - intersection);
}

// Excludes frame 1, whose box is an input: including it would let a static box pass on a two-frame sequence.
function computeMeanIou(boxes, groundTruth) {
  const ious = groundTruth.slice(1).map((box, index) => computeIou(boxes[index + 1], box));
  return ious.reduce((sum, iou) => sum + iou, 0) / ious.length;
}

/** Asserts that `boxes` reach MIN_MEAN_IOU and that a static box would not. Returns the mean IoU. */
export function assertMatchesGroundTruth(boxes, groundTruth) {
  assert.equal(boxes.length, groundTruth.length);
  assert.deepEqual(boxes[0], groundTruth[0]);
  const staticBoxes = groundTruth.map(() => groundTruth[0]);
  const staticIou = computeMeanIou(staticBoxes, groundTruth);
  assert.ok(staticIou < MIN_MEAN_IOU, `a static box would have a mean IoU of ${staticIou}`);
  const meanIou = computeMeanIou(boxes, groundTruth);
  assert.ok(meanIou >= MIN_MEAN_IOU, `mean IoU ${meanIou} of ${JSON.stringify(boxes)}`);
  return meanIou;
}

/** Asserts that no coordinate differs by more than `tolerance` pixels. Returns the maximum difference. */
export function assertBoxesClose(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  const expectedValues = expected.flat();
  const maxDifference = Math.max(
    ...actual.flat().map((value, index) => Math.abs(value - expectedValues[index])),
  );
  assert.ok(
    maxDifference <= tolerance,
    `${JSON.stringify(actual)} is ${maxDifference} px from ${JSON.stringify(expected)}`,
  );
  return maxDifference;
}
