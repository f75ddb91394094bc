// Runs in the browser: times a network frame in each engine, interleaved, and compares their outputs.
import { wrap } from "comlink";

const SETTLING_MS = 100;

function computeMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Returns ‖reference − values‖ / ‖reference‖. */
function computeRelativeError(values, reference) {
  const computeNorm = (vector) => Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return computeNorm(reference.map((value, index) => value - values[index])) / computeNorm(reference);
}

/**
 * `engines` maps a name to `{ model, threadCount }`, with no `model` for vlhtrack, which comes first. The first peer's
 * outputs are the reference for all engines. An engine with `isOptional` that fails is listed in `failures`.
 */
export async function compareEngines({
  device,
  engines: engineOptions,
  warmupCount,
  roundCount,
  includesGrounding,
}) {
  let runners = [];
  let metadata;
  const failures = [];
  const runStep = (runner, step) =>
    step().catch((error) => {
      if (!runner.isOptional) throw error;
      failures.push(`${runner.name} did not run: ${error?.message ?? error}`);
      runner.worker.terminate();
      runners = runners.filter((other) => other !== runner);
    });
  for (const [name, options] of Object.entries(engineOptions)) {
    const worker = new Worker(new URL("engine.js", import.meta.url), { type: "module" });
    const runner = { name, ...options, worker, engine: wrap(worker), timesMs: [] };
    runners.push(runner);
    await runStep(runner, async () => {
      const engineMetadata = await runner.engine.start({ device, ...options, inputs: metadata?.inputs });
      metadata ??= engineMetadata;
    });
  }
  for (let round = -warmupCount; round < roundCount; round++) {
    for (const runner of runners) {
      // Threads spin for a while after their work, on the cores that the next engine needs.
      await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
      await runStep(runner, async () => {
        const { ms, output } = await runner.engine.timeFrame();
        if (round >= 0) runner.timesMs.push(ms);
        runner.output = output;
      });
    }
  }
  for (const runner of runners) runner.template = await runner.engine.readTemplate();
  const [vlhtrack, reference] = [runners.findLast(({ model }) => !model), runners.find(({ model }) => model)];
  const report = await vlhtrack.engine.runBenchmark(includesGrounding);
  const gpuCallCounts = device === "webgpu" ? await vlhtrack.engine.countTrackerCalls() : {};
  for (const { worker } of runners) worker.terminate();
  const engines = runners.map(({ name, model, threadCount = 1, timesMs, output, template }) => ({
    name,
    isPeer: Boolean(model),
    threadCount,
    ms: computeMedian(timesMs),
    outputError: computeRelativeError(output, reference.output),
    templateError: computeRelativeError(template, reference.template),
  }));
  return {
    ...metadata.choice,
    ...gpuCallCounts,
    weightBytes: metadata.weightBytes,
    report,
    failures,
    engines,
  };
}
