import type { ReadOptions } from "vlhtrack";

export const SENSOR_NAMES: Record<NonNullable<ReadOptions["sensor"]>, string> = {
  vis: "VIS",
  nir: "NIR",
  rednir: "RedNIR",
};

/** Returns the display name of a known sensor, and any other `sensor` unchanged. */
export function formatSensorName(sensor: string): string {
  return SENSOR_NAMES[sensor.toLowerCase() as keyof typeof SENSOR_NAMES] ?? sensor;
}
