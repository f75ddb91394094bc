import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseFasterDevice } from "../../../www/stores/fasterDevice.ts";

const gpu = { device: "webgpu", bundle: "webgpu", reason: "Adapter: A." };
const cpu = { device: "cpu", bundle: "cpu-threads", reason: "" };

function createDependencies(timings) {
  const saved = new Map();
  const measured = [];
  return {
    measured,
    environment: "browser 1",
    store: { load: async (setup) => saved.get(setup), save: async (...entry) => saved.set(...entry) },
    async measureFrame({ device }) {
      measured.push(device);
      if (!timings[device]) throw new Error("the device failed");
      return timings[device];
    },
  };
}

test("the faster device is chosen, and both are timed only once for each adapter", async () => {
  const dependencies = createDependencies({ webgpu: 130, cpu: 60 });
  for (let visit = 0; visit < 2; visit++) {
    const choice = await chooseFasterDevice(gpu, cpu, dependencies);
    assert.deepEqual(choice, { ...cpu, reason: "A frame took 130 ms on the GPU and 60 ms on the CPU." });
  }
  assert.deepEqual(dependencies.measured, ["webgpu", "cpu"]);
  await chooseFasterDevice({ ...gpu, reason: "Adapter: B." }, cpu, dependencies);
  assert.equal(dependencies.measured.length, 4);
  assert.equal(
    (await chooseFasterDevice(gpu, cpu, createDependencies({ webgpu: 6, cpu: 60 }))).device,
    "webgpu",
  );
});

test("a failed measurement is not stored", async () => {
  const dependencies = createDependencies({ cpu: 60 });
  for (let visit = 0; visit < 2; visit++) assert.equal(await chooseFasterDevice(gpu, cpu, dependencies), gpu);
  assert.deepEqual(dependencies.measured, ["webgpu", "webgpu"]);
});
