import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Keyframe } from "../../model/results.ts";
import type { Source } from "../../model/source.ts";
import { findStartKeyframe } from "../../model/target.ts";
import { useSequence } from "../../stores/context.ts";
import { createLazyComponent } from "../../ui/components/lazy.tsx";
import { t } from "../../ui/i18n/index.ts";
import type { LlmSettings } from "./llmSettings.ts";

const LlmDialog = createLazyComponent(async () => (await import("./LlmDialog.tsx")).LlmDialog);

/** A button that opens the dialog for requesting a description of the active target from a vision LLM. */
export function AskLlm({ settings, disabled }: { settings: LlmSettings; disabled?: boolean }): VNode {
  const { source, targets } = useSequence();
  const [dialogTarget, setDialogTarget] = useState<{ source: Source; keyframe: Keyframe }>();
  const keyframe = findStartKeyframe(targets.active.value);
  const onClose = (description?: string): void => {
    setDialogTarget(undefined);
    if (description) targets.setText(description);
  };
  return (
    <>
      <button
        type="button"
        class="link ask-llm"
        data-testid="ask-llm"
        disabled={disabled || !keyframe}
        onClick={() => keyframe && setDialogTarget({ source, keyframe })}
      >
        {t("Ask a vision LLM")}…
      </button>
      {dialogTarget?.source === source && (
        <LlmDialog {...dialogTarget} settings={settings} onClose={onClose} />
      )}
    </>
  );
}
