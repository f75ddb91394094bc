import assert from "node:assert/strict";
import { test } from "node:test";
import { readEdits } from "../../../www/services/video/editList.ts";

const encodeIntegers = (...values) => Buffer.from(Int32Array.from(values).buffer).swap32();
const encodeBox = (type, ...parts) => {
  const body = Buffer.concat(parts);
  return Buffer.concat([encodeIntegers(body.length + 8), Buffer.from(type), body]);
};
const encodeHeader = (type, field) => encodeBox(type, encodeIntegers(0, 0, 0, field, 0, 0));

/** Each edit is `[duration in milliseconds, media time in hundredths of a second]`. */
function encodeTrack(id, edits) {
  const table = encodeIntegers(0, edits.length, ...edits.flatMap((edit) => [...edit, 1 << 16]));
  return encodeBox(
    "trak",
    encodeHeader("tkhd", id),
    encodeBox("edts", encodeBox("elst", table)),
    encodeBox("mdia", encodeHeader("mdhd", 100)),
  );
}

test("each edit of the requested track gives a range of timestamps", async () => {
  const tracks = [
    encodeTrack(1, [[2000, 100]]),
    encodeTrack(2, [
      [500, -1],
      [1000, 100],
      [250, 400],
    ]),
    encodeTrack(3, [[0, 50]]),
  ];
  const file = new Blob([
    encodeBox("mdat", Buffer.alloc(99)),
    encodeBox("moov", encodeHeader("mvhd", 1000), ...tracks),
  ]);
  assert.deepEqual(await readEdits(file, 1), [[0, 2]]);
  assert.deepEqual(await readEdits(file, 2), [
    [0.5, 1.5],
    [3.5, 3.75],
  ]);
  assert.deepEqual(await readEdits(file, 3), [[0, Number.POSITIVE_INFINITY]]);
  assert.deepEqual(await readEdits(file, 4), []);
});
