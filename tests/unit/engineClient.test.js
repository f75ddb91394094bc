import assert from "node:assert/strict";
import { test } from "node:test";
import { expose } from "comlink";
import { EngineClient } from "../../pkg/src/engineClient.ts";
import { isCrash } from "../../pkg/src/errors.ts";

/** Returns a client whose worker is one end of a message channel, and that worker. */
function createClient(t) {
  const { port1: worker, port2 } = new MessageChannel();
  const server = {
    hang: () => new Promise(() => {}),
    fail: (name) => Promise.reject(Object.assign(new Error("failed"), { name })),
  };
  expose(server, port2);
  worker.terminate = t.mock.fn(() => worker.close());
  globalThis.Worker = new Proxy(Object, { construct: () => worker });
  t.after(() => worker.close());
  return { client: new EngineClient(), worker };
}

test("a crash terminates the worker and rejects every call, and another error rejects only its own", async (t) => {
  const { client, worker } = createClient(t);
  const pendingError = client.call((server) => server.hang()).catch((error) => error);
  await assert.rejects(
    client.call((server) => server.fail("TypeError")),
    { name: "TypeError" },
  );
  assert.equal(worker.terminate.mock.callCount(), 0);

  await assert.rejects(
    client.call((server) => server.fail("RuntimeError")),
    isCrash,
  );
  assert.equal(worker.terminate.mock.callCount(), 1);
  assert.ok(isCrash(await pendingError));
  await assert.rejects(
    client.call((server) => server.hang()),
    isCrash,
  );
});

test("an uncaught error in the worker rejects a pending call as a crash", async (t) => {
  const { client, worker } = createClient(t);
  const pendingError = client.call((server) => server.hang()).catch((error) => error);
  worker.dispatchEvent(new ErrorEvent("error", { message: "unreachable" }));
  const error = await pendingError;
  assert.deepEqual([isCrash(error), error.message], [true, "The vlhtrack worker stopped: unreachable"]);
});
