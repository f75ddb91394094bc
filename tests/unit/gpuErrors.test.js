import assert from "node:assert/strict";
import { test } from "node:test";
import { createFrameSearch, isCrash, loadModel } from "../../pkg/src/index.ts";

/** Returns a fake bundle on a fake `GPUDevice` that, like Safari's, has no `onuncapturederror` attribute. */
function createBundle(t) {
  const lost = Promise.withResolvers();
  const gpu = Object.assign(new EventTarget(), { lost: lost.promise });
  globalThis.GPUAdapter = class {
    async requestDevice() {
      return gpu;
    }
  };
  t.after(() => delete globalThis.GPUAdapter);
  class Device {
    static cpu = () => new Device();
    static async webgpu() {
      await new GPUAdapter().requestDevice();
      gpu.addEventListener("uncapturederror", () => assert.fail("wgpu's handler, which panics, was called"));
      return new Device();
    }
    free() {}
  }
  class Model {
    async mark() {
      return {};
    }
  }
  class Tracker {
    static init = async () => new Tracker();
    static restoreState = () => new Tracker();
    async update(onDispatch) {
      await onDispatch?.();
      return { confidence: 0.85 };
    }
    async saveState() {}
  }
  class FrameSearch {
    async find() {
      return [];
    }
  }
  const wasm = { Device, FrameSearch, Model, Target: class {}, Tracker, Warmup: class {} };
  return {
    wasm,
    loseDevice: lost.resolve,
    rejectDispatch: () =>
      gpu.dispatchEvent(
        Object.assign(new Event("uncapturederror"), { error: { message: "invalid pipeline" } }),
      ),
    async createTracker(device) {
      const model = await loadModel(wasm, { device }, { load: async () => ({}) });
      return { model, tracker: await Tracker.init(await model.mark()) };
    },
  };
}

test("a GPU error fails the pending and all later GPU calls, and no CPU call", async (t) => {
  const { wasm, createTracker, rejectDispatch } = createBundle(t);
  const { requestDevice } = GPUAdapter.prototype;
  const { model, tracker } = await createTracker("webgpu");
  const search = createFrameSearch(wasm, model);
  const restored = wasm.Tracker.restoreState(model);
  assert.equal(GPUAdapter.prototype.requestDevice, requestDevice);
  assert.deepEqual(await tracker.update(), { confidence: 0.85 });

  const calls = [
    () => tracker.update(rejectDispatch),
    () => tracker.saveState(),
    () => restored.update(),
    () => model.mark(),
    () => search.find(),
    () => createTracker("webgpu"),
  ];
  for (const call of calls)
    await assert.rejects(
      async () => call(),
      (error) => isCrash(error) && error.message === "The GPU failed: invalid pipeline",
    );
  assert.deepEqual(await (await createTracker("cpu")).tracker.update(), { confidence: 0.85 });
});

test("the loss of the device rejects a call that never settles", async (t) => {
  const { createTracker, loseDevice } = createBundle(t);
  const { tracker } = await createTracker("webgpu");
  const update = tracker.update(() => new Promise(() => loseDevice()));
  await assert.rejects(update, { name: "GpuError", message: /lost/ });
});
