import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import type { BandTriple } from "../../../model/results.ts";
import { useSequence } from "../../../stores/context.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { formatBandLabel, formatWavelength } from "../../../ui/format.ts";
import { formatError } from "../../../ui/i18n/errors.ts";
import { t } from "../../../ui/i18n/index.ts";
import { BandFields } from "../BandFields.tsx";

/** The candidate bands, as the sentence ranks them, and the three that tracking uses. */
export function BandRanking(): VNode | null {
  const { info, targets, preview, display } = useSequence();
  // The active target changes on every tracked frame, but its override does not.
  const override = useComputed(() => targets.active.value.override).value;
  const setOverride = (bands: BandTriple | null, field?: string): void =>
    targets.updateActive((target) => ({ ...target, override: bands }), field);
  const { result, error } = preview.active.value ?? {};
  if (error) {
    return (
      <p class="warning" data-testid="study-failure">
        <Icon name="warning" /> <span>{formatError(error)}</span>
      </p>
    );
  }
  const selectedBands = display.selectedBands.value;
  if (!selectedBands) return null;
  const candidates = result?.bands.candidates ?? [];
  const [best, worst] = [candidates[0]?.similarity ?? 0, candidates.at(-1)?.similarity ?? 0];
  // The tracker may have selected the bands again, from other candidates than those of the first box.
  const unrankedBands = override
    ? []
    : [...new Set(selectedBands)].filter((band) => !candidates.some((candidate) => candidate.band === band));
  const rows: { band: number; similarity?: number }[] = [
    ...candidates,
    ...unrankedBands.map((band) => ({ band })),
  ];
  return (
    <div class="ranking" data-testid="ranking" aria-busy={!preview.isUpToDate.value}>
      <p class="ranking-head">
        <span>{t("Bands, as the description ranks them")}</span>
        <button
          type="button"
          class="link"
          data-testid="override"
          onClick={() => setOverride(override ? null : (selectedBands as BandTriple))}
        >
          {override ? t("Use the tracker’s choice") : t("Choose my own")}
        </button>
      </p>
      <ol>
        {rows.map(({ band, similarity }) => (
          <li
            key={band}
            data-testid={selectedBands.includes(band) ? "band" : "candidate"}
            data-band={band}
            class={selectedBands.includes(band) ? "used" : undefined}
            title={`${formatBandLabel(info, band)}: ${t("similarity")} ${similarity?.toFixed(3) ?? "–"}`}
            style={{ "--fraction": best > worst ? ((similarity ?? worst) - worst) / (best - worst) : 1 }}
          >
            <strong>{band}</strong>{" "}
            <span>{info.band_names?.[band] || formatWavelength(info, band).replace(" nm", "")}</span>
          </li>
        ))}
      </ol>
      {override && (
        <BandFields
          labels={[t("First band"), t("Second band"), t("Third band")]}
          testId="override"
          value={override}
          info={info}
          onInput={(bands) => setOverride(bands, "bands")}
        />
      )}
    </div>
  );
}
