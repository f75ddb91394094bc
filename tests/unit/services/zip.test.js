import assert from "node:assert/strict";
import { test } from "node:test";
import { strFromU8, strToU8, unzipSync } from "fflate";
import { ZipWriter } from "../../../www/services/files/zip.ts";

const ZIP64_END_RECORD_SIGNATURE = "PK\x06\x06";

/** Writes an entry for each of `paths`, with the path as its contents. */
async function writeArchive(paths) {
  const zip = new ZipWriter();
  for (const path of paths) await zip.add(path, strToU8(path));
  return Buffer.from(await (await zip.finish()).arrayBuffer());
}

/** Reads with fflate, which shares no code with the writer. */
function assertEntries(archive, expectedPaths) {
  const entries = Object.entries(unzipSync(archive));
  assert.equal(entries.length, expectedPaths.length);
  for (const [index, [path, contents]] of entries.entries())
    assert.deepEqual([path, strFromU8(contents)], [expectedPaths[index], expectedPaths[index]]);
}

test("a small archive keeps UTF-8 paths and does not use ZIP64", async () => {
  const paths = ["target-1/0001.png", "目标.txt"];
  const archive = await writeArchive(paths);
  assertEntries(archive, paths);
  assert.equal(archive.includes(ZIP64_END_RECORD_SIGNATURE), false);
});

test("an archive of more than 65,535 entries uses ZIP64 and keeps them all", async () => {
  const paths = Array.from({ length: 65_540 }, (_, index) => `target-1/${index}.png`);
  const archive = await writeArchive(paths);
  assertEntries(archive, paths);
  assert.equal(archive.includes(ZIP64_END_RECORD_SIGNATURE), true);
});
