import { type Bundle, Bundles } from "./bundles.ts";
import { chooseDevice, type DeviceChoice, type DeviceName, startWithFallback } from "./device.ts";
import type { OnProgress } from "./progress.ts";

export interface LoadOptions {
  /** URL of the directory that `npx vlhtrack weights` writes. */
  weights: string | URL;
  /** URL of a copy of this package's `wasm/` directory, for a bundler that does not emit `new URL` assets. */
  wasm?: string | URL;
  /** Defaults to WebGPU if it works, otherwise the CPU. */
  device?: DeviceName;
  /** Adapter weights from `vlhtrack train`, which replace the built-in ones. */
  additions?: Uint8Array;
  onProgress?: OnProgress;
}

/** The inputs of an engine on one device. They can be posted to a worker. */
export interface EngineSetup {
  choice: DeviceChoice;
  bundle: Bundle;
  weightsUrl: string;
  additions?: Uint8Array;
}

function toDirectoryUrl(path: string | URL): URL {
  const url = new URL(path, location.href);
  url.pathname = url.pathname.replace(/\/?$/, "/");
  return url;
}

/** Chooses a device, compiles its bundle and calls `start`. It calls it again for the CPU if WebGPU fails. */
export async function startEngine<T>(
  options: LoadOptions,
  start: (setup: EngineSetup) => Promise<T>,
): Promise<T> {
  if (options?.weights === undefined)
    throw new TypeError(
      "the option `weights` must be the URL of the directory that `npx vlhtrack weights` writes",
    );
  const { weights, wasm, device, additions, onProgress } = options;
  const bundles = new Bundles(wasm === undefined ? undefined : toDirectoryUrl(wasm), onProgress);
  const weightsUrl = toDirectoryUrl(weights).href;
  return startWithFallback(await chooseDevice(device), async (choice) =>
    start({ choice, bundle: await bundles.get(choice.bundle), weightsUrl, additions }),
  );
}
