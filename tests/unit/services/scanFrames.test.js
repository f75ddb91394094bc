import assert from "node:assert/strict";
import { test } from "node:test";
import { scanFrames } from "../../../www/services/scanFrames.ts";

async function scanUntil(firstMatchFrame, missFrame, lastFrame) {
  const searchedFrames = [];
  const hit = await scanFrames(missFrame, lastFrame, async (frame) => {
    searchedFrames.push(frame);
    return frame >= firstMatchFrame ? [frame] : [];
  });
  return { hit, searchedFrames };
}

test("a scan returns the first matching frame with its own matches, and searches no frame twice", async () => {
  for (let frame = 4; frame <= 37; frame++) {
    const { hit, searchedFrames } = await scanUntil(frame, 3, 37);
    assert.deepEqual(hit, { frame, matches: [frame] });
    assert.equal(new Set(searchedFrames).size, searchedFrames.length);
    assert.ok(searchedFrames.length <= Math.ceil((frame - 3) / 10) + 4, `searched ${searchedFrames}`);
  }
});

test("a scan with no match tries every tenth frame and the last", async () => {
  assert.deepEqual(await scanUntil(Infinity, 1, 25), { hit: undefined, searchedFrames: [11, 21, 25] });
  assert.deepEqual(await scanUntil(Infinity, 25, 25), { hit: undefined, searchedFrames: [] });
});
