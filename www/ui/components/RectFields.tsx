import type { VNode } from "preact";
import type { Rect } from "vlhtrack";
import { type Phrase, t } from "../i18n/index.ts";
import { NumberField } from "./NumberField.tsx";

const FIELD_LABELS: [keyof Rect, Phrase][] = [
  ["x", "Left"],
  ["y", "Top"],
  ["w", "Width"],
  ["h", "Height"],
];

export function isCompleteRect(draft: Partial<Rect>): draft is Rect {
  return FIELD_LABELS.every(([name]) => draft[name] !== undefined);
}

interface Props {
  /** A field that holds no valid number is undefined. */
  value: Partial<Rect>;
  /** Shows a warning that `value` has no area inside the frame. */
  invalid: boolean;
  onInput: (value: Partial<Rect>) => void;
}

/** The four numbers of a box. */
export function RectFields({ value, invalid, onInput }: Props): VNode {
  return (
    <>
      <div class="box-fields">
        {FIELD_LABELS.map(([field, name]) => (
          <NumberField
            label={t(name)}
            testId={`box-${field}`}
            value={value[field]}
            onInput={(typed) => onInput({ ...value, [field]: typed })}
          />
        ))}
      </div>
      {invalid && (
        <p class="warning" role="alert" data-testid="invalid-box">
          {t(
            "These numbers are not used: a box needs a positive width and height, and must overlap the frame.",
          )}
        </p>
      )}
    </>
  );
}
