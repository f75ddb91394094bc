import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseProject } from "../../../www/model/parseProject.ts";
import { appendChunk, toChunkRecord, toProjectRecord } from "../../../www/model/project.ts";

const readFixture = () =>
  JSON.parse(
    readFileSync(new URL("../../browser/fixtures/version-1.vlhtrack.json", import.meta.url), "utf8"),
  );

test("a version 1 file is written back unchanged", () => {
  const project = parseProject(readFixture());
  const record = toProjectRecord(project, ({ results }) => results.entries());
  assert.equal(JSON.stringify(record), JSON.stringify(readFixture()));
});

test("appendChunk() merges equal runs and remaps their indices", () => {
  const entries = parseProject(readFixture()).targets[0].results.entries();
  const merged = { runs: [], frames: [] };
  for (const entry of entries) appendChunk(merged, structuredClone(toChunkRecord([entry])));
  const { runs, frames } = readFixture().targets[0];
  assert.deepEqual(merged, { runs, frames });
});

test("other JSON is not a project", () => {
  for (const record of [null, [], { format: "other", version: 1 }])
    assert.throws(() => parseProject(record), { reason: { kind: "not-a-project" } });
});

test("a newer version is reported as such", () => {
  assert.throws(() => parseProject({ ...readFixture(), version: 2 }), {
    reason: { kind: "newer-version", version: 2 },
  });
});

const getFrame = (record, index) => record.targets[0].frames[index];

for (const [name, path, selectObject, changes] of [
  ["a missing coordinate", "targets.0.frames.2.box.x", (record) => getFrame(record, 2).box, { x: null }],
  ["a repeated frame", "targets.0.frames.2", (record) => getFrame(record, 2), { frame: 2 }],
  ["a frame beyond the sequence", "targets.0.frames.4", (record) => getFrame(record, 4), { frame: 6 }],
  ["a truncated mask", "targets.0.frames.0", (record) => getFrame(record, 0).mask, { bits: "AAAA" }],
  ["a run index out of range", "targets.0.frames.2", (record) => getFrame(record, 2), { run: 9 }],
  ["a second start", "targets.0.frames", (record) => getFrame(record, 3), { kind: "start" }],
  ["a band out of range", "targets.1.override", (record) => record.targets[1], { override: [0, 1, 16] }],
  ["a duplicate target id", "targets", (record) => record.targets[1], { id: 1 }],
])
  test(`${name} is reported with its path`, () => {
    const record = readFixture();
    Object.assign(selectObject(record), changes);
    assert.throws(() => parseProject(record), { reason: { kind: "damaged", path } });
  });
