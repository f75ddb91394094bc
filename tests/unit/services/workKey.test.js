// The expected values were computed by release 0.1.0. If one changes, users' saved work is no longer found.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fingerprintFiles, fingerprintValue, hashWords } from "../../../www/services/storage/fingerprint.ts";
import { createWorkKey } from "../../../www/services/storage/projectStore.ts";

test("hashes of words and JSON values are stable", () => {
  assert.equal(hashWords(Uint32Array.of(0, 1, 0xffffffff)), "3662774559-2632264147");
  assert.equal(fingerprintValue({ seed: 7, name: "目标" }), "1961488829-3996952142");
});

test("the fingerprint of files is stable and does not depend on their order", async () => {
  const files = Array.from({ length: 40 }, (_, index) => {
    const bytes = Uint8Array.from({ length: 100 + index }, (_, offset) => index * offset);
    return new File([bytes], `${index}.png`);
  });
  for (const ordered of [files, files.toReversed()]) {
    const paths = ordered.map(({ name }) => `clip/${name}`);
    assert.equal(await fingerprintFiles({ files: ordered, paths }), "40-1893994859-337425407");
  }
});

test("the work key is stable, with read options sorted and undefined ones and band names omitted", () => {
  const read = { sensor: "vis", axes: undefined, mosaic: 4, band_names: ["red"] };
  const sequence = { name: "set/clip", frames: 9, width: 64, height: 48, bands: 16, read, scene: null };
  assert.deepEqual(createWorkKey(sequence, ["a", "b"]), [
    "clip 9 × 64 × 48 × 16",
    '[["a","b"],"set/clip",[["mosaic",4],["sensor","vis"]]]',
  ]);
});
