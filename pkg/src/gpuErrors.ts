/**
 * Makes calls on a WebGPU device reject after an error on it. A dispatch that fails validation only fires an event,
 * and leaves stale data in its output buffer, which would be read back as a plausible result.
 */
import { GpuError } from "./errors.ts";
import type { Device, Wasm } from "./wasm.ts";

/** The classes whose methods use a device. */
const GUARDED_CLASSES = ["Device", "FrameSearch", "Model", "Target", "Tracker", "Warmup"] as const;

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** One controller per bundle instance, which has one GPU device. It is aborted with that device's first error. */
const controllersByBundle = new WeakMap<Wasm, AbortController>();
/** The failure signal of each object that was created from a GPU device. Objects on the CPU have none. */
const failureSignals = new WeakMap<object, AbortSignal>();

/** Opens the GPU. After a GPU error, every call on the device or on an object created from it fails with `GpuError`. */
export async function openGpuDevice(wasm: Wasm): Promise<Device> {
  const controller = controllersByBundle.get(wasm) ?? guardBundle(wasm);
  controller.signal.throwIfAborted();
  // Rust does not expose its `GPUDevice`, so `requestDevice` is wrapped until it has been called.
  const { requestDevice } = GPUAdapter.prototype;
  const removeWrapper = (): void => {
    GPUAdapter.prototype.requestDevice = requestDevice;
  };
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    removeWrapper();
    const device = await requestDevice.call(this, descriptor);
    listenForErrors(device, controller);
    return device;
  };
  try {
    return await guardPromise(wasm.Device.webgpu(), controller.signal);
  } finally {
    removeWrapper();
  }
}

/** Makes `object` fail together with `origin`, and returns it. Only the result of a constructor needs this. */
export function inheritGpuGuard<T>(object: T, origin: object): T {
  const signal = failureSignals.get(origin);
  return signal ? attachSignal(object, signal) : object;
}

function listenForErrors(device: GPUDevice, controller: AbortController): void {
  // Safari lacks the `onuncapturederror` attribute, which wgpu sets.
  device.addEventListener("uncapturederror", (event) => {
    // wgpu's handler panics, which would endanger the CPU work of the same bundle instance.
    event.stopImmediatePropagation();
    controller.abort(new GpuError((event as GPUUncapturedErrorEvent).error.message));
  });
  device.lost.then(() => controller.abort(new GpuError("the device was lost")));
}

function attachSignal<T>(value: T, signal: AbortSignal): T {
  if (typeof value === "object" && value !== null) failureSignals.set(value, signal);
  return value;
}

/** Rejects as soon as `signal` is aborted, because a call on a failed device may never settle. */
function guardPromise<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    promise
      .then((value) => resolve(attachSignal(value, signal)), reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Wraps every method of `GUARDED_CLASSES`, so that one that is added in Rust is guarded too. */
function guardBundle(wasm: Wasm): AbortController {
  for (const owner of GUARDED_CLASSES.flatMap((name) => [wasm[name], wasm[name].prototype]))
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      // wasm-bindgen's internal methods start with two underscores.
      if (typeof value !== "function" || name === "constructor" || name.startsWith("__")) continue;
      Reflect.set(owner, name, name === "free" ? guardFree(value as Method) : guardMethod(value as Method));
    }
  const controller = new AbortController();
  controllersByBundle.set(wasm, controller);
  return controller;
}

function guardMethod(method: Method): Method {
  return function (...args) {
    const signal = [this, ...args].map((value) => failureSignals.get(value as object)).find(Boolean);
    signal?.throwIfAborted();
    const result = method.apply(this, args);
    if (!signal) return result;
    return result instanceof Promise ? guardPromise(result, signal) : attachSignal(result, signal);
  };
}

function guardFree(free: Method): Method {
  return function () {
    try {
      free.call(this);
    } catch (error) {
      // A call that was abandoned at a GPU error may still borrow the object.
      if (!failureSignals.get(this as object)?.aborted) throw error;
    }
  };
}
