import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as drainMicrotasks } from "node:timers/promises";
import { runSequence } from "../../../www/services/runSequence.ts";

/** Returns options for frames 1 to 10, and logs of the calls. A cube's only value is its frame number. */
function createFakes({ readAheadCount = 2, beforeDecode, ...overrides } = {}) {
  const [decodedFrames, trackedFrames, buffers] = [[], [], new Set()];
  const decode = async (frame, values = new Float32Array(1)) => {
    decodedFrames.push(frame);
    await beforeDecode?.(frame);
    buffers.add(values);
    return { values: values.fill(frame), layout: null, decodeMs: 10 * frame };
  };
  const trackFrame = async (frame, { values }) => {
    trackedFrames.push(frame);
    await drainMicrotasks();
    return { output: values[0], buffer: values };
  };
  const options = { first: 1, last: 10, decoder: { readAheadCount, decode }, trackFrame, ...overrides };
  return { options, decodedFrames, trackedFrames, buffers };
}

const collectOutputs = (options) => Array.fromAsync(runSequence(options), ({ output }) => output);

for (const readAheadCount of [0, 2, 20])
  for (const [range, expected] of [
    [{ first: 2, last: 6 }, [2, 3, 4, 5, 6]],
    [{ first: 4, last: 1, direction: -1 }, [4, 3, 2, 1]],
    [{ first: 3, last: 3, direction: -1 }, [3]],
    [{ first: 2, last: 1 }, []],
  ])
    test(`${JSON.stringify(range)} decodes and tracks each frame once, reading ${readAheadCount} ahead`, async () => {
      const { options, decodedFrames, trackedFrames } = createFakes({ readAheadCount, ...range });
      assert.deepEqual(await collectOutputs(options), expected);
      assert.deepEqual(decodedFrames, expected);
      assert.deepEqual(trackedFrames, expected);
    });

test("a paused consumer stops tracking at once, and decoding after readAheadCount frames", async () => {
  const { options, decodedFrames, trackedFrames } = createFakes({ readAheadCount: 3 });
  const { value } = await runSequence(options).next();
  assert.deepEqual([value.frame, value.decodeMs], [1, 10]);
  assert.deepEqual(decodedFrames, [1, 2, 3, 4], "decoding overlaps the tracking of frame 1");
  await drainMicrotasks();
  assert.deepEqual(decodedFrames, [1, 2, 3, 4]);
  assert.deepEqual(trackedFrames, [1]);
});

test("leaving the loop cancels the frames whose decoding has not started", async () => {
  const secondFrame = Promise.withResolvers();
  const beforeDecode = (frame) => frame === 2 && secondFrame.promise;
  const { options, decodedFrames } = createFakes({ readAheadCount: 5, beforeDecode });
  for await (const _ of runSequence(options)) break;
  secondFrame.resolve();
  await drainMicrotasks();
  assert.deepEqual(decodedFrames, [1, 2]);
});

test("buffers are reused, so their number does not grow with the sequence", async () => {
  const { options, buffers } = createFakes({ last: 50 });
  await collectOutputs(options);
  assert.equal(buffers.size, options.decoder.readAheadCount + 1);
});

test("a decoding error is thrown only when its frame is reached", async () => {
  const beforeDecode = (frame) => frame === 3 && Promise.reject(new Error("frame 3 is truncated"));
  const { options, trackedFrames } = createFakes({ readAheadCount: 5, beforeDecode });
  await assert.rejects(collectOutputs(options), /frame 3 is truncated/);
  assert.deepEqual(trackedFrames, [1, 2]);
});

test("findNextFrame skips frames, discards their cubes and ends the loop", async () => {
  const nextFrames = { 1: 2, 2: 7, 7: 8 };
  const { options } = createFakes({ findNextFrame: (frame) => nextFrames[frame] });
  assert.deepEqual(await collectOutputs(options), [1, 2, 7, 8]);
});

test("each frame is prepared, tracked and handled before the next is chosen", async () => {
  const log = [];
  const { options } = createFakes({
    last: 2,
    prepareFrame: async (frame) => {
      await drainMicrotasks();
      log.push(`prepare ${frame}`);
    },
    trackFrame: async (frame) => ({ output: log.push(`track ${frame}`) }),
    findNextFrame: (frame) => {
      log.push(`next ${frame}`);
      return frame + 1;
    },
  });
  for await (const { frame } of runSequence(options)) log.push(`handle ${frame}`);
  const expected = [1, 2].flatMap((frame) =>
    ["prepare", "track", "handle", "next"].map((step) => `${step} ${frame}`),
  );
  assert.deepEqual(log, expected);
});

const STEPS = ["prepare", "decode", "track", "handle"];

for (const abortedStep of STEPS)
  test(`no step follows an abort during "${abortedStep}"`, async () => {
    const controller = new AbortController();
    const log = [];
    const recordStep = (step) => {
      log.push(step);
      if (step === abortedStep) controller.abort();
    };
    const { options } = createFakes({
      readAheadCount: 0,
      signal: controller.signal,
      prepareFrame: () => recordStep("prepare"),
      beforeDecode: () => recordStep("decode"),
      trackFrame: async () => ({ output: recordStep("track") }),
    });
    await assert.rejects(
      Array.fromAsync(runSequence(options), () => recordStep("handle")),
      { name: "AbortError" },
    );
    assert.deepEqual(log, STEPS.slice(0, STEPS.indexOf(abortedStep) + 1));
  });
