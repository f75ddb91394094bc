import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Mode } from "vlhtrack";
import type { CustomWeights } from "../../services/workers/protocol.ts";
import { type Phrase, t } from "../i18n/index.ts";
import { useFileDialog } from "./FileInputs.tsx";

const MODES: { value: Mode; name: Phrase; detail: Phrase }[] = [
  { value: "full", name: "Full", detail: "Network on every frame" },
  { value: "fast", name: "Fast", detail: "Network on some frames" },
];

export function ModeSelector({ mode, disabled }: { mode: Signal<Mode>; disabled: boolean }): VNode {
  return (
    <fieldset class="modes" disabled={disabled} aria-label={t("Mode")}>
      {MODES.map(({ value, name, detail }) => (
        <label title={t(detail)}>
          <input
            type="radio"
            name="mode"
            data-testid={`mode-${value}`}
            checked={mode.value === value}
            onChange={() => {
              mode.value = value;
            }}
          />
          {t(name)}
        </label>
      ))}
    </fieldset>
  );
}

interface WeightsPickerProps {
  mode: Mode;
  /** Undefined for the built-in weights. */
  weights: Signal<CustomWeights | undefined>;
  disabled: boolean;
}

/** Describes `mode`, and switches between the built-in weights and a fine-tuned file. */
export function WeightsPicker({ mode, weights, disabled }: WeightsPickerProps): VNode {
  const openFileDialog = useFileDialog();
  const customWeights = weights.value;
  const detail = MODES.find(({ value }) => value === mode)?.detail;
  return (
    <fieldset disabled={disabled} aria-label={t("Weights")}>
      <p class="hint">
        {detail && t(detail)} · {customWeights && `${customWeights.file.name} `}
        {customWeights ? (
          <button
            type="button"
            class="link"
            data-testid="built-in-weights"
            onClick={() => {
              weights.value = undefined;
            }}
          >
            {t("Use the built-in weights")}
          </button>
        ) : (
          <button type="button" class="link" onClick={() => openFileDialog("weights")}>
            {t("Fine-tuned weights")}
          </button>
        )}
      </p>
    </fieldset>
  );
}
