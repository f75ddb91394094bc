import type { VNode } from "preact";
import { useSequence } from "../../../stores/context.ts";
import type { ViewName } from "../../../stores/sequence/display.ts";
import { formatBandDetails } from "../../../ui/format.ts";
import { type Phrase, t } from "../../../ui/i18n/index.ts";
import { BandFields } from "../BandFields.tsx";

export const VIEW_LABELS: Record<ViewName, Phrase> = {
  colour: "False colour",
  selected: "Selected bands",
  band: "One band",
  triple: "Any three bands",
  difference: "Normalised difference",
  signature: "Signature map",
  mosaic: "Raw mosaic",
};

const CLIP_PERCENTS = [0, 0.1, 0.5, 1, 2, 5, 10];

export function ViewControls(): VNode {
  const { info, display } = useSequence();
  const { view, requestedView, rgbBands, clipPercent } = display;
  return (
    <>
      <select
        aria-label={t("View")}
        data-testid="view"
        value={view.value}
        onChange={(event) => {
          requestedView.value = event.currentTarget.value as ViewName;
        }}
      >
        {(Object.keys(VIEW_LABELS) as ViewName[]).map((name) => (
          <option value={name} disabled={!display.isAvailable(name)}>
            {t(VIEW_LABELS[name])}
          </option>
        ))}
      </select>
      {view.value === "band" && <BandSlider />}
      {view.value === "triple" && (
        <BandFields
          labels={[t("Red"), t("Green"), t("Blue")]}
          testId="view-band"
          value={rgbBands.value}
          info={info}
          onInput={(bands) => {
            rgbBands.value = bands;
          }}
        />
      )}
      {"clip" in display.options.value && (
        <select
          aria-label={t("Percentile stretch")}
          title={t("The share of frame 1 that the stretch saturates")}
          data-testid="stretch"
          value={clipPercent.value}
          onChange={(event) => {
            clipPercent.value = Number(event.currentTarget.value);
          }}
        >
          {CLIP_PERCENTS.map((percent) => (
            <option value={percent}>{t("Stretch {percent}%", { percent })}</option>
          ))}
        </select>
      )}
    </>
  );
}

function BandSlider(): VNode {
  const { info, display } = useSequence();
  const { singleBand } = display;
  return (
    <div class="band-slider">
      <input
        type="range"
        aria-label={t("Band")}
        data-testid="view-band"
        max={info.bands - 1}
        value={singleBand.value}
        onInput={(event) => {
          singleBand.value = event.currentTarget.valueAsNumber;
        }}
      />
      <span>
        <strong>{singleBand.value}</strong> {formatBandDetails(info, singleBand.value)}
      </span>
    </div>
  );
}
