import assert from "node:assert/strict";
import { test } from "node:test";
import { expose, wrap } from "comlink";
import { preserveErrorFields } from "../../pkg/src/errorTransfer.ts";

preserveErrorFields();

/** Throws `value` on one side of a message channel, and returns what the caller on the other side catches. */
async function transferThrownValue(value) {
  const { port1, port2 } = new MessageChannel();
  expose(() => Promise.reject(value), port1);
  try {
    return await wrap(port2)().catch((caught) => caught);
  } finally {
    port1.close();
  }
}

test("an error keeps its name, detail and choices", async () => {
  const fields = {
    name: "SensorUnclear",
    detail: { kind: "ambiguous", data: { path: "clip/1.png" } },
    choices: [{ label: "VIS", options: { sensor: "vis" } }],
  };
  const error = await transferThrownValue(Object.assign(new Error("the sensor is ambiguous"), fields));
  assert.ok(error instanceof Error);
  const { name, detail, choices, message } = error;
  assert.deepEqual({ name, detail, choices, message }, { ...fields, message: "the sensor is ambiguous" });
});

test("an error without those fields gains none, and its uncloneable fields are dropped", async () => {
  const error = await transferThrownValue(Object.assign(new Error("failed"), { retry() {} }));
  assert.equal(error.message, "failed");
  assert.deepEqual(
    ["detail", "choices", "retry"].filter((field) => field in error),
    [],
  );
});

test("a thrown value that is not an error is unchanged", async () => {
  assert.equal(await transferThrownValue("failed"), "failed");
});
