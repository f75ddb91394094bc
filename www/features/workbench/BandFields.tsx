import type { VNode } from "preact";
import type { SequenceInfo } from "vlhtrack";
import { NumberField } from "../../ui/components/NumberField.tsx";
import { formatBandDetails } from "../../ui/format.ts";

interface Props<Bands extends number[]> {
  /** One for each element of `value`. */
  labels: string[];
  testId: string;
  value: Bands;
  info: SequenceInfo;
  onInput: (value: Bands) => void;
}

/** A field for each of several band indices, with the band's name and wavelength. */
export function BandFields<Bands extends number[]>({
  labels,
  testId,
  value,
  info,
  onInput,
}: Props<Bands>): VNode {
  return (
    <div class="band-fields">
      {value.map((band, index) => (
        <div>
          <NumberField
            label={labels[index] ?? ""}
            testId={`${testId}-${index}`}
            value={band}
            range={[0, info.bands - 1]}
            onInput={(typed) => typed !== undefined && onInput(value.with(index, typed) as Bands)}
          />
          <span class="hint">{formatBandDetails(info, band)}</span>
        </div>
      ))}
    </div>
  );
}
