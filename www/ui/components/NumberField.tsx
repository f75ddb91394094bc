import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  testId?: string;
  value: number | undefined;
  /** Restricts the input to integers in this inclusive range. */
  range?: [min: number, max: number];
  /** `value` is undefined while the text is not a valid number. */
  onInput: (value: number | undefined) => void;
}

export function NumberField({ label, testId, value, range, onInput }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  const parseInput = (): number | undefined =>
    input.current?.validity.valid && Number.isFinite(input.current.valueAsNumber)
      ? input.current.valueAsNumber
      : undefined;
  const syncInput = (): void => {
    // Writing `value` back on every keystroke would turn an incomplete "1.0" into "1".
    if (input.current && parseInput() !== value)
      input.current.value = value === undefined ? "" : String(Number(value.toFixed(2)));
  };
  useLayoutEffect(syncInput, [value]);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="number"
        step={range ? 1 : "any"}
        min={range?.[0]}
        max={range?.[1]}
        data-testid={testId}
        onInput={() => onInput(parseInput())}
        onBlur={syncInput}
      />
    </label>
  );
}
