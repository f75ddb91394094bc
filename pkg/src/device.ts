import { relaxedSimd, simd } from "wasm-feature-detect";
import type { BundleName } from "./bundles.ts";
import { isDownloadError, MissingBundleError, messageOf } from "./errors.ts";

export type DeviceName = "cpu" | "webgpu";

export interface DeviceChoice {
  device: DeviceName;
  bundle: BundleName;
  /** Why this device was chosen, as a sentence for the user. */
  reason: string;
  /** True if the caller named the device, which disables the CPU fallback. */
  forced: boolean;
  /** Whether to run a dummy frame at load. It compiles a hardware GPU's shaders and has no benefit elsewhere. */
  warmUp: boolean;
}

/** Chooses WebGPU if there is a hardware adapter, otherwise the CPU. Throws if `forcedDevice` is unavailable. */
export async function chooseDevice(forcedDevice?: DeviceName): Promise<DeviceChoice> {
  if (forcedDevice === "cpu") return { ...(await chooseCpu("The CPU was asked for.")), forced: true };
  const forced = forcedDevice === "webgpu";
  let adapter: GPUAdapterInfo;
  try {
    adapter = await requestAdapterInfo();
  } catch (error) {
    if (forced) throw createWebgpuError(error);
    return chooseCpu(createWebgpuError(error).message);
  }
  const isSoftware = adapter.isFallbackAdapter || adapter.architecture === "swiftshader";
  if (isSoftware && !forced) {
    return chooseCpu("The only WebGPU adapter is a software one, which is slower than the CPU.");
  }
  const adapterName = adapter.description || `${adapter.vendor} ${adapter.architecture}`.trim() || "unnamed";
  const cause = forced ? "WebGPU was asked for." : "This browser can use the GPU.";
  const reason = `${cause} ${isSoftware ? "Slow software adapter" : "Adapter"}: ${adapterName}.`;
  return { device: "webgpu", bundle: "webgpu", reason, forced, warmUp: !isSoftware };
}

/** Chooses the CPU, with the fastest bundle that this browser supports. Threads need a cross-origin isolated page. */
export async function chooseCpu(
  reason: string,
  isIsolated = globalThis.crossOriginIsolated,
): Promise<DeviceChoice> {
  if (!(await simd())) throw new Error("This browser has no WebAssembly SIMD. A current one is needed.");
  const relaxedBundle = isIsolated && navigator.hardwareConcurrency > 1 ? "cpu-threads" : "cpu-relaxed";
  const bundle = (await relaxedSimd()) ? relaxedBundle : "cpu";
  return { device: "cpu", bundle, reason, forced: false, warmUp: false };
}

/**
 * Runs `start` with `choice`. If its bundle fails or is not on the server, runs it again with the next best: one thread
 * instead of several, or the CPU instead of a WebGPU that is not forced. Any other download error is rethrown, because
 * a retry may succeed. A failure can leave a bundle unusable, so `start` should use a new worker each time.
 */
export async function startWithFallback<T>(
  choice: DeviceChoice,
  start: (choice: DeviceChoice) => Promise<T>,
): Promise<T> {
  try {
    return await start(choice);
  } catch (error) {
    const isMissing = error instanceof MissingBundleError;
    if (choice.bundle === "cpu-threads" && (isMissing || !isDownloadError(error)))
      return start({ ...choice, bundle: "cpu-relaxed" });
    if (choice.device === "cpu" || (isDownloadError(error) && (choice.forced || !isMissing))) throw error;
    if (choice.forced) throw createWebgpuError(error);
    const { message } = createWebgpuError(isMissing ? "this site has no WebGPU bundle" : error);
    return startWithFallback(await chooseCpu(message), start);
  }
}

async function requestAdapterInfo(): Promise<GPUAdapterInfo> {
  if (!isSecureContext) throw new Error("it needs a page served over HTTPS or from localhost");
  if (!navigator.gpu) throw new Error("this browser does not have it");
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("the browser offers no adapter");
  // cubecl panics without this feature.
  if (!adapter.features.has("timestamp-query")) throw new Error("the adapter lacks timestamp-query");
  return adapter.info;
}

function createWebgpuError(cause: unknown): Error {
  return new Error(`WebGPU cannot be used: ${messageOf(cause).replace(/\.$/, "")}.`, { cause });
}
