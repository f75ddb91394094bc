import type { VNode } from "preact";
import type { SpectrumValues } from "../../../services/workers/protocol.ts";
import { useSequence } from "../../../stores/context.ts";
import type { PinnedSpectrum } from "../../../stores/sequence/spectra.ts";
import { NumberField } from "../../../ui/components/NumberField.tsx";
import { getWavelengthLabel } from "../../../ui/format.ts";
import { t } from "../../../ui/i18n/index.ts";
import type { Series } from "../../../ui/plots/chart.ts";
import { LinePlot } from "../../../ui/plots/Plot.tsx";

/** The palette index of a colour that differs from those of the other three curves. */
const PINNED_COLOUR = 3;

function formatPinnedLabel({ frame, origin }: PinnedSpectrum): string {
  return "pixel" in origin
    ? t("Pinned: pixel {x}, {y} of frame {frame}", { ...origin.pixel, frame })
    : t("Pinned: target {id} on frame {frame}", { id: origin.targetId, frame });
}

export function SpectrumPlot(): VNode {
  const { info, record, display, spectra } = useSequence();
  const x = info.wavelengths_nm ?? Array.from({ length: info.bands }, (_, band) => band);
  const { pixel = [], target = [], surround = [], angles, differences } = spectra.current.value;
  const pinned = spectra.pinned.value;
  const dots = info.bands === 1;
  const series: Series[] = [
    { label: t("Target"), x, y: target, colour: "target", dots },
    { label: t("Surround"), x, y: surround, colour: "muted", dots },
    { label: t("Under the cursor"), x, y: pixel, colour: "groundTruth", dots },
  ];
  if (pinned)
    series.push({ label: formatPinnedLabel(pinned), x, y: pinned.values, colour: PINNED_COLOUR, dots });
  return (
    <div
      class="spectrum-drawer"
      data-testid="spectra"
      data-pixel={pixel.join()}
      data-target={target.join()}
      data-surround={surround.join()}
    >
      <LinePlot
        title={t("Spectrum")}
        xLabel={info.wavelengths_nm ? getWavelengthLabel(info, record.read) : t("Band")}
        yLabel={t("Value")}
        height={140}
        series={series}
        marks={[...new Set(display.selectedBands.value)].map((band) => ({
          x: x[band] ?? band,
          label: String(band),
        }))}
        getNameAt={(position) => info.band_names?.[x.indexOf(position)]}
      />
      <div class="spectrum-controls">
        <ProbeFields />
        <PinButtons />
        {/* The angles' row is there without a pin too, because a growing drawer would move the frame under the pointer. */}
        <table class="spectrum-values">
          <thead>
            <tr>
              <td />
              <th scope="col">{t("Pixel")}</th>
              <th scope="col">{t("Target")}</th>
            </tr>
          </thead>
          <tbody>
            <ValueRow
              label={t("Angle to pinned")}
              testId="angle"
              values={pinned && angles}
              format={(angle) => `${angle.toFixed(1)}°`}
            />
            {display.view.value === "difference" && (
              <ValueRow
                label="(A − B) / (A + B)"
                testId="difference"
                values={differences}
                format={(value) => value.toFixed(3)}
              />
            )}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function ProbeFields(): VNode {
  const { info, spectra } = useSequence();
  const { probe } = spectra;
  const createProbeHandler = (axis: "x" | "y") => (value: number | undefined) => {
    if (value !== undefined) probe.value = { x: 0, y: 0, ...probe.value, [axis]: value };
  };
  return (
    <fieldset aria-label={t("The pixel under the cursor")}>
      <NumberField
        label={t("Column")}
        testId="probe-x"
        value={probe.value?.x}
        range={[0, info.width - 1]}
        onInput={createProbeHandler("x")}
      />
      <NumberField
        label={t("Row")}
        testId="probe-y"
        value={probe.value?.y}
        range={[0, info.height - 1]}
        onInput={createProbeHandler("y")}
      />
    </fieldset>
  );
}

function PinButtons(): VNode {
  const { spectra } = useSequence();
  const { pixel, target } = spectra.current.value;
  return (
    <div class="buttons">
      <button
        type="button"
        data-testid="pin-pixel"
        title={t("A click on the frame also pins a pixel")}
        disabled={!pixel}
        onClick={() => spectra.pinPixel()}
      >
        {t("Pin pixel")}
      </button>
      <button type="button" data-testid="pin-target" disabled={!target} onClick={() => spectra.pinTarget()}>
        {t("Pin target")}
      </button>
      <button
        type="button"
        data-testid="unpin"
        aria-disabled={!spectra.pinned.value}
        onClick={() => {
          spectra.pinned.value = undefined;
        }}
      >
        {t("Unpin")}
      </button>
    </div>
  );
}

interface ValueRowProps {
  label: string;
  testId: string;
  values: SpectrumValues | undefined;
  format: (value: number) => string;
}

function ValueRow({ label, testId, values, format }: ValueRowProps): VNode {
  return (
    <tr>
      <th scope="row">{label}</th>
      {(["pixel", "target"] as const).map((name) => {
        const value = values?.[name] ?? Number.NaN;
        return <td data-testid={`${testId}-${name}`}>{Number.isFinite(value) ? format(value) : "–"}</td>;
      })}
    </tr>
  );
}
