import type { VNode } from "preact";
import type { SequenceStore } from "../../../stores/sequence/SequenceStore.ts";
import { getWavelengthLabel } from "../../../ui/format.ts";
import { t } from "../../../ui/i18n/index.ts";

/** The index, name and wavelength of each band, in the cube's order. */
export function BandTable({ sequence: { info, record } }: { sequence: SequenceStore }): VNode {
  const { bands, band_names: names, wavelengths_nm: wavelengths } = info;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <section class="band-table" aria-label={t("Band order")} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">{t("Band")}</th>
            <th scope="col">{t("Band name")}</th>
            <th scope="col">{getWavelengthLabel(info, record.read)}</th>
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: bands }, (_, band) => (
            <tr>
              <th scope="row">{band}</th>
              <td>{names?.[band] || "–"}</td>
              <td>{wavelengths ? Number(wavelengths[band]?.toFixed(2)) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
