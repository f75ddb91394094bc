import type { DeviceChoice } from "./device.ts";
import { inheritGpuGuard, openGpuDevice } from "./gpuErrors.ts";
import { lend } from "./lend.ts";
import type { OnProgress } from "./progress.ts";
import { startThreads } from "./threads.ts";
import type { Cube, FrameSearch, Model, Wasm } from "./wasm.ts";
import { GROUNDING_PARTS, type Weights } from "./weights.ts";

/**
 * Checks the device, fetches the tracker's weights and warms up. `wasm` must be an instance of `choice.bundle`.
 * `additions` holds adapter weights from `vlhtrack train`, which replace the built-in ones.
 */
export async function loadModel(
  wasm: Wasm,
  choice: DeviceChoice,
  weights: Weights,
  onProgress?: OnProgress,
  additions?: Uint8Array,
): Promise<Model> {
  onProgress?.({ stage: "device" });
  if (choice.bundle === "cpu-threads") await startThreads(wasm);
  const device = choice.device === "webgpu" ? await openGpuDevice(wasm) : wasm.Device.cpu();
  return lend(device, async () => {
    const { tracker } = await weights.load(["tracker"], (bytes) => onProgress?.({ stage: "weights", bytes }));
    onProgress?.({ stage: "model" });
    const model = inheritGpuGuard(new wasm.Model(device, tracker, additions), device);
    if (choice.warmUp) {
      onProgress?.({ stage: "warm-up" });
      await model.warmUp();
    }
    return model;
  });
}

/** Fetches the grounding weights and adds them to `model`, unless it already has them. */
export async function loadGrounding(model: Model, weights: Weights, onProgress?: OnProgress): Promise<void> {
  if (model.hasGrounding) return;
  const { grounding, groundingTokenizer } = await weights.load(GROUNDING_PARTS, (bytes) =>
    onProgress?.({ stage: "grounding-weights", bytes }),
  );
  onProgress?.({ stage: "grounding" });
  model.loadGrounding(grounding, groundingTokenizer);
}

/** Returns a search of a copy of `cube`. Unlike one from the constructor, it rejects after an error on the GPU. */
export function createFrameSearch(wasm: Wasm, model: Model, cube: Cube): FrameSearch {
  return inheritGpuGuard(new wasm.FrameSearch(model, cube), model);
}
