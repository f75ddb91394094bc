/** Stores the time of a network frame on each device, so that they are compared only once. */
import { createStore, del, get, set } from "idb-keyval";
import type { DeviceName } from "vlhtrack";

/** Milliseconds for each frame. */
export type DeviceTimings = Record<DeviceName, number>;

export interface DeviceTimingStore {
  /** Resolves to undefined unless timings were saved with the same `setup`. */
  load(setup: string): Promise<DeviceTimings | undefined>;
  save(setup: string, timings: DeviceTimings): Promise<void>;
  erase(): Promise<void>;
}

const KEY = "timings";

export function createDeviceTimingStore(): DeviceTimingStore {
  const database = createStore("vlhtrack-devices", "devices");
  return {
    async load(setup) {
      const record = await get<{ setup: string; timings: DeviceTimings }>(KEY, database);
      return record?.setup === setup ? record.timings : undefined;
    },
    save: async (setup, timings) => set(KEY, { setup, timings }, database),
    erase: async () => del(KEY, database),
  };
}
