import { exposeApi } from "../../../pkg/src/exposeApi.ts";
import type { SequenceWorker } from "./SequenceWorker.ts";

/** Exposes `worker` to the page's `WorkerClient`. A worker's entry point calls this once. */
export function serveWorker(worker: SequenceWorker): void {
  reportGpuDeviceLoss();
  exposeApi(worker);
}

/**
 * Makes the loss of a GPU device crash the worker, because work on a lost device hangs or reads back zeros.
 * Rust does not expose its device, so `requestDevice` is wrapped to observe it.
 */
function reportGpuDeviceLoss(): void {
  if (!("GPUAdapter" in globalThis)) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.lost.then(() => reportError(new Error("the GPU device was lost")));
    return device;
  };
}
