// A worker that runs network frames in one engine: vlhtrack, or the peer (onnxruntime-web).
import { expose } from "comlink";
import { Bundles, chooseDevice, instantiate, loadGrounding, startThreads, Weights } from "vlhtrack";
import { countGpuCalls, installGpuCounters } from "./gpuCounters.js";
import { createPeerEngine } from "./peerEngine.js";

const siteUrl = new URL("..", import.meta.url);
/** A steady frame is reached by this one. */
const MAX_COUNTED_FRAME = 12;

async function createVlhtrackEngine({ device, threadCount = 1 }) {
  const choice = await chooseDevice(device);
  if (choice.bundle === "cpu-threads" && threadCount === 1) choice.bundle = "cpu-relaxed";
  const wasm = await instantiate(await new Bundles(new URL("wasm/", siteUrl)).get(choice.bundle));
  await startThreads(wasm, threadCount);
  const weights = new Weights(new URL("weights/", siteUrl));
  const [deviceHandle, { tracker }] = [await wasm.Device[device](), await weights.load(["tracker"])];
  let model;
  const { bufferBytes: weightBytes } = await countGpuCalls(async () => {
    model = new wasm.Model(deviceHandle, tracker);
  });
  const warmup = await model.createWarmup();
  const [image, spectral, modulation] = await warmup.readInputs();
  const template = [...(await warmup.readTemplate())];
  return {
    // The keys of `inputs` are the input names of the peer's graph, in peer/export.py.
    metadata: { choice, weightBytes, inputs: { picture: image, spectral, modulation, first: template } },
    async runFrame() {
      const output = await warmup.runFrame();
      // The time includes the template update, which tracking never waits for, because the peer's `run` does too.
      await warmup.readTemplate();
      return output;
    },
    readTemplate: () => warmup.readTemplate(),
    async runBenchmark(includesGrounding) {
      if (includesGrounding) await loadGrounding(model, weights);
      return model.runBenchmark(1000);
    },
    /** Counts the GPU calls of a steady tracker `update`, which submits the previous frame's template update. */
    async countTrackerCalls() {
      const scene = new wasm.Scene({
        challenge: "plain",
        camera: "vis",
        seed: 0,
        frames: 60,
        size: [256, 128],
      });
      const target = await model.mark(scene.frame(1), scene.truth()[0]);
      const embedding = wasm.SentenceEncoder.precomputed(target.description());
      const tracker = await wasm.Tracker.init(target, embedding, { mode: "full" });
      let counts;
      let didUpdateTemplate = false;
      for (let frame = 2; frame <= MAX_COUNTED_FRAME && counts?.bindGroups !== 0; frame++) {
        const isCounted = didUpdateTemplate;
        const frameCounts = await countGpuCalls(async () => {
          didUpdateTemplate = "template" in (await tracker.update(scene.frame(frame))).stages_ms;
        });
        if (isCounted && didUpdateTemplate) counts = { ...frameCounts, frame };
      }
      if (!counts) throw new Error("no two consecutive frames updated the template");
      return counts;
    },
  };
}

let engine;

expose({
  async start(options) {
    if (options.device === "webgpu") installGpuCounters();
    engine = await (options.model ? createPeerEngine(siteUrl, options) : createVlhtrackEngine(options));
    return engine.metadata;
  },
  runBenchmark: (includesGrounding) => engine.runBenchmark(includesGrounding),
  async timeFrame() {
    const startMs = performance.now();
    const output = await engine.runFrame();
    return { ms: performance.now() - startMs, output: [...output] };
  },
  readTemplate: async () => [...(await engine.readTemplate())],
  countTrackerCalls: () => engine.countTrackerCalls(),
});
