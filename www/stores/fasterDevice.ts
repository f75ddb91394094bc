/** Chooses between a GPU and the CPU by timing both, so that a weak GPU or a slow readback is never the default. */
import type { DeviceChoice } from "vlhtrack";
import type { DeviceTimingStore, DeviceTimings } from "../services/storage/deviceTimings.ts";

interface Dependencies {
  /** Identifies the browser and the release. */
  environment: string;
  store: Pick<DeviceTimingStore, "load" | "save">;
  /** Resolves to the milliseconds of a network frame. */
  measureFrame(choice: DeviceChoice): Promise<number>;
}

/** Returns the faster of `gpu` and `cpu`. If either cannot be timed, returns `gpu`, whose failure is handled later. */
export async function chooseFasterDevice(
  gpu: DeviceChoice,
  cpu: DeviceChoice,
  { environment, store, measureFrame }: Dependencies,
): Promise<DeviceChoice> {
  const setup = JSON.stringify([environment, gpu.reason, cpu.bundle]);
  let timings: DeviceTimings | undefined = await store.load(setup).catch(() => undefined);
  if (!timings) {
    try {
      timings = { webgpu: await measureFrame(gpu), cpu: await measureFrame(cpu) };
    } catch {
      return gpu;
    }
    await store.save(setup, timings).catch(() => undefined);
  }
  const summary = `A frame took ${timings.webgpu.toFixed(0)} ms on the GPU and ${timings.cpu.toFixed(0)} ms on the CPU.`;
  return timings.webgpu <= timings.cpu
    ? { ...gpu, reason: `${gpu.reason} ${summary}` }
    : { ...cpu, reason: summary };
}
