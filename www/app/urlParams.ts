import type { DeviceName, Mode } from "vlhtrack";

interface ForcedOptions {
  forcedDevice: DeviceName | undefined;
  forcedMode: Mode | undefined;
}

/** Reads `device` and `mode` from a query string. An unknown value is ignored. */
export function parseForcedOptions(search: string): ForcedOptions {
  const parameters = new URLSearchParams(search);
  const getParameter = <T extends string>(name: string, allowed: T[]): T | undefined =>
    allowed.find((value) => value === parameters.get(name));
  return {
    forcedDevice: getParameter<DeviceName>("device", ["cpu", "webgpu"]),
    forcedMode: getParameter<Mode>("mode", ["full", "fast"]),
  };
}
