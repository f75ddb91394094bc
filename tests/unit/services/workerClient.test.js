import assert from "node:assert/strict";
import { test } from "node:test";
import { expose } from "comlink";
import { createWorkerProvider, WorkerClient } from "../../../www/services/workers/WorkerClient.ts";

/** Replaces `Worker` by a message port to an object in this thread, whose memory the test can grow. */
function mockWorker(t) {
  globalThis.Worker = new Proxy(class {}, {
    construct() {
      const { port1, port2 } = new MessageChannel();
      let memoryBytes = 500e6;
      const api = {
        instantiate() {},
        holdLock: () => false,
        getMemoryBytes: () => memoryBytes,
        allocate(bytes) {
          memoryBytes += bytes;
        },
      };
      expose(api, port2);
      t.after(() => port1.close());
      return Object.assign(port1, { terminate: () => port1.close() });
    },
  });
  t.after(() => delete globalThis.Worker);
}

test("releaseMemory replaces only a worker that has grown, after its pending calls", async (t) => {
  mockWorker(t);
  const getWorker = createWorkerProvider(() => WorkerClient.start("viewer", {}));
  const first = await getWorker();
  await first.call((api) => api.allocate(50e6));
  getWorker.releaseMemory();
  assert.equal(await getWorker(), first);

  const pendingCall = first.call((api) => api.allocate(3e9));
  getWorker.releaseMemory();
  const second = await getWorker();
  await pendingCall;
  assert.deepEqual([first.isAlive, second.isAlive], [false, true]);
});
