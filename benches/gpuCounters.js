// Counts a worker's WebGPU calls.

const counts = { dispatches: 0, readbacks: 0, submits: 0, bindGroups: 0, buffers: 0, bufferBytes: 0 };

function instrumentMethod(prototype, method, counter, getAmount = () => 1) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    counts[counter] += getAmount(...args);
    return original.apply(this, args);
  };
}

export function installGpuCounters() {
  instrumentMethod(GPUComputePassEncoder.prototype, "dispatchWorkgroups", "dispatches");
  instrumentMethod(GPUComputePassEncoder.prototype, "dispatchWorkgroupsIndirect", "dispatches");
  instrumentMethod(GPUBuffer.prototype, "mapAsync", "readbacks");
  instrumentMethod(GPUQueue.prototype, "submit", "submits");
  instrumentMethod(GPUDevice.prototype, "createBindGroup", "bindGroups");
  instrumentMethod(GPUDevice.prototype, "createBuffer", "buffers");
  instrumentMethod(GPUDevice.prototype, "createBuffer", "bufferBytes", ({ size }) => size);
}

/** Returns the calls that are made until `action` settles. */
export async function countGpuCalls(action) {
  for (const counter of Object.keys(counts)) counts[counter] = 0;
  await action();
  return { ...counts };
}
