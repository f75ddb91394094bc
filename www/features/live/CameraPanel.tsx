import type { VNode } from "preact";
import type { Sensor } from "vlhtrack";
import type { Mosaic } from "../../model/source.ts";
import { NumberField } from "../../ui/components/NumberField.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { t } from "../../ui/i18n/index.ts";
import { SENSOR_NAMES } from "../../ui/sensors.ts";
import type { CameraStore } from "./CameraStore.ts";

const SENSOR_MOSAICS: { period: number; sensor: Sensor }[] = [
  { period: 4, sensor: "vis" },
  { period: 5, sensor: "nir" },
  { period: 4, sensor: "rednir" },
];
const DEFAULT_MOSAIC: Mosaic = { period: 4 };
const PERIOD_RANGE: [number, number] = [2, 8];

export function CameraPanel({ cameraStore }: { cameraStore: CameraStore }): VNode {
  const [devices, mosaic] = [cameraStore.devices.value, cameraStore.mosaic.value];
  const selectFormat = (format: string): void =>
    cameraStore.selectMosaic(
      format === "mosaic" ? DEFAULT_MOSAIC : SENSOR_MOSAICS.find(({ sensor }) => sensor === format),
    );
  const stopButton = cameraStore.state.value !== "off" && (
    <button type="button" class="quiet" data-testid="camera-stop" onClick={() => cameraStore.stop()}>
      {t("Turn off")}
    </button>
  );
  return (
    <Panel title={t("Camera")} aside={stopButton}>
      {devices.length > 0 && (
        <select
          aria-label={t("Camera")}
          data-testid="camera-device"
          value={cameraStore.deviceId.value}
          onChange={(event) => cameraStore.selectDevice(event.currentTarget.value)}
        >
          {devices.map(({ deviceId, label }, index) => (
            <option value={deviceId}>{label || `${t("Camera")} ${index + 1}`}</option>
          ))}
        </select>
      )}
      <label class="field">
        <span>{t("Frame format")}</span>
        <select
          data-testid="camera-format"
          value={mosaic ? (mosaic.sensor ?? "mosaic") : "colour"}
          onChange={(event) => selectFormat(event.currentTarget.value)}
        >
          <option value="colour">{t("Colour images")}</option>
          {SENSOR_MOSAICS.map(({ sensor, period }) => (
            <option value={sensor}>
              {t("HOT {sensor} mosaics, {period} × {period}", { sensor: SENSOR_NAMES[sensor], period })}
            </option>
          ))}
          <option value="mosaic">{t("Other grey mosaics")}</option>
        </select>
      </label>
      {mosaic && !mosaic.sensor && (
        <NumberField
          label={t("Side of a mosaic cell, in pixels")}
          testId="camera-period"
          value={mosaic.period}
          range={PERIOD_RANGE}
          onInput={(period) => period !== undefined && cameraStore.selectMosaic({ period })}
        />
      )}
      {mosaic && (
        <p class="hint">
          {t("The camera must give its raw pixels at full resolution, with no scaling or compression.")}
        </p>
      )}
    </Panel>
  );
}
