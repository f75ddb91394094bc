import assert from "node:assert/strict";
import { test } from "node:test";
import { listUnusedStems, matchBoxFiles, readBaselines } from "../../www/features/benchmarks/baselines.ts";
import { DatasetStore } from "../../www/features/benchmarks/DatasetStore.ts";
import { RecordStore } from "../../www/features/benchmarks/RecordStore.ts";

/** Returns picked files from a map of paths to contents. */
const pickFiles = (contents) => ({
  paths: Object.keys(contents),
  files: Object.entries(contents).map(([path, text]) => new File([text], path)),
});

const readTexts = (baseline, sequences) =>
  matchBoxFiles(baseline, sequences).map((file) => file && new TextDecoder().decode(file.bytes));

/** Stands in for the bundle's similarity: a stem is suggested for a name that starts with it. */
const suggestStems = async (names, stems) => names.map((name) => stems.find((stem) => name.startsWith(stem)));

/** Returns the stores on a fake worker, for which each picked file is a sequence. */
function createStores() {
  const records = new RecordStore({ saveRecord: async () => undefined });
  const worker = {
    listSequenceNames: async ({ paths }) => paths,
    call: async (task) => task({ scanSequence: (_index, name) => ({ name, sensor: "vis" }) }),
  };
  const dataset = new DatasetStore(records, async () => worker);
  const getSequences = () => records.benchmark.value.sequences;
  return {
    records,
    openBenchmark: (...names) =>
      dataset.openFiles(pickFiles(Object.fromEntries(names.map((name) => [name, ""])))),
    addBaselines: async (contents) =>
      records.addBaselines(await readBaselines(pickFiles(contents), getSequences(), suggestStems)),
    listBaselines: () =>
      records.baselines.value.map((baseline) => [baseline.name, ...readTexts(baseline, getSequences())]),
  };
}

test("a baseline does not replace another of the same name, and is added only once", async () => {
  const { records, openBenchmark, addBaselines, listBaselines } = createStores();
  await openBenchmark("disc");
  for (const text of ["first", "second", "first"]) await addBaselines({ "results/disc.txt": text });
  assert.deepEqual(listBaselines(), [
    ["results", "first"],
    ["results (2)", "second"],
  ]);
  records.deleteBaseline(records.baselines.value[1]);
  assert.deepEqual(listBaselines(), [["results", "first"]]);
});

test("each benchmark keeps its baselines while another is open", async () => {
  const { openBenchmark, addBaselines, listBaselines } = createStores();
  await openBenchmark("disc");
  await addBaselines({ "results/disc.txt": "of disc" });
  await openBenchmark("ring");
  await addBaselines({ "results/ring.txt": "of ring" });
  assert.deepEqual(listBaselines(), [["results", "of ring"]]);
  await openBenchmark("disc");
  assert.deepEqual(listBaselines(), [["results", "of disc"]]);
});

test("the sensor directories of a tracker are one baseline, and each matches only its sensor", async () => {
  const sequences = [
    { name: "vis-bee", sensor: "vis" },
    { name: "nir-bee", sensor: "nir" },
    { name: "car", sensor: "rednir" },
    { name: "cup", sensor: "vis" },
    { name: "clip", sensor: null },
  ];
  const paths = ["vis/bee.txt", "nir/bee.txt", "HSI-RedNIR/car.txt", "nir/cup.txt", "vis/clip.txt"];
  const picked = pickFiles(Object.fromEntries(paths.map((path) => [`all/MHT/${path}`, path])));
  const baselines = await readBaselines(picked, sequences);
  assert.deepEqual(
    baselines.map(({ name }) => name),
    ["MHT"],
  );
  assert.deepEqual(readTexts(baselines[0], sequences), paths.with(3, undefined));
});

test("an alias applies to each baseline that lacks the sequence's file, and is deleted from one", async () => {
  const { records, openBenchmark, addBaselines, listBaselines } = createStores();
  await openBenchmark("disc", "trucker");
  await addBaselines({
    "all/a/disc.txt": "a1",
    "all/a/truck.txt": "a2",
    "all/b/disc.txt": "b1",
    "all/b/Truck.txt": "b2",
    "all/c/trucker.txt": "c2",
    "all/c/truck.txt": "unused",
    "all/c/._trucker.txt": "metadata",
    "all/notes.txt": "not a tracker",
  });
  records.addAlias({ sequenceName: "trucker", stem: "truck" });
  assert.deepEqual(listBaselines(), [
    ["a", "a1", "a2"],
    ["b", "b1", "b2"],
    ["c", undefined, "c2"],
  ]);
  const [a, , c] = records.baselines.value;
  assert.deepEqual(listUnusedStems(c, records.benchmark.value.sequences), ["truck"]);
  records.deleteAlias(a, a.aliases[0]);
  assert.deepEqual(listBaselines().slice(0, 2), [
    ["a", "a1", undefined],
    ["b", "b1", "b2"],
  ]);
});

test("a directory with no matching file is a baseline only if one of its files is suggested", async () => {
  const { openBenchmark, addBaselines, listBaselines } = createStores();
  await openBenchmark("trucker");
  await assert.rejects(addBaselines({ "other/ring.txt": "" }), /such as trucker\.txt/);
  await addBaselines({ "results/truck.txt": "" });
  assert.deepEqual(listBaselines(), [["results", undefined]]);
  await openBenchmark("disc");
  assert.deepEqual(listBaselines(), []);
});
