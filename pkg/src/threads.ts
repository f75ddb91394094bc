/** Starts the workers that share the CPU kernels' work. They end with the worker that starts them. */
import { getBundle } from "./bundles.ts";
import type { Wasm } from "./wasm.ts";

/** One per bundle instance, because its kernels have one pool. */
const startups = new WeakMap<Wasm, Promise<void>>();

/**
 * Gives the kernels of `wasm` a thread for each core, up to `maxThreadCount`. Call it before any kernel runs. It does
 * nothing for a bundle without shared memory, or on a page's main thread, which may not block.
 */
export function startThreads(wasm: Wasm, maxThreadCount = navigator.hardwareConcurrency): Promise<void> {
  const startup = startups.get(wasm) ?? createPool(wasm, wasm.selectThreadCount(maxThreadCount) - 1);
  startups.set(wasm, startup);
  return startup;
}

async function createPool(wasm: Wasm, workerCount: number): Promise<void> {
  const bundle = getBundle(wasm);
  if (workerCount === 0 || !bundle || "document" in globalThis) return;
  // Once a bundle is instantiated, its initialiser only returns its exports.
  const { memory } = await wasm.default();
  const startWorker = (): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const worker = new Worker(bundle.script, { type: "module", name: "vlhtrack-thread" });
      worker.addEventListener("message", resolve);
      worker.addEventListener("error", reject);
      worker.postMessage({ module: bundle.module, memory });
    });
  // A script on another origin cannot be a worker. The kernels then run on the threads that did start.
  const outcomes = await Promise.allSettled(Array.from({ length: workerCount }, startWorker));
  const startedCount = outcomes.filter(({ status }) => status === "fulfilled").length;
  if (startedCount > 0) wasm.createThreadPool(startedCount);
}
