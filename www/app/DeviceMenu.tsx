import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { messageOf } from "vlhtrack";
import { ignoreRepeatClicks } from "../ui/clicks.ts";
import { Icon } from "../ui/components/Icon.tsx";
import { t } from "../ui/i18n/index.ts";
import { DeviceBenchmark } from "./DeviceBenchmark.tsx";

interface Props {
  onClearStorage: () => Promise<void>;
}

export function DeviceMenu({ onClearStorage }: Props): VNode {
  return (
    <>
      <button
        type="button"
        class="quiet"
        popovertarget="device-menu"
        data-testid="device-menu"
        title={t("This device")}
      >
        <Icon name="sliders" /> <span class="wide-only">{t("This device")}</span>
      </button>
      <section id="device-menu" class="menu" popover="auto" aria-label={t("This device")}>
        <h2>{t("Storage")}</h2>
        <p class="hint">
          {t(
            "This browser keeps your boxes, masks and sentences, the names of their sequences, and the page itself for use offline. It keeps no frames.",
          )}
        </p>
        <ClearStorageButton onClearStorage={onClearStorage} />
        <h2>{t("Speed")}</h2>
        <DeviceBenchmark />
        <p class="hint">
          <a href="THIRD-PARTY-LICENSES.txt" target="_blank" rel="noopener" data-testid="licences">
            {t("Third-party licences")}
          </a>
        </p>
      </section>
    </>
  );
}

/** The confirmation is another button, below the warning, so that no repeated click or key press reaches it. */
function ClearStorageButton({ onClearStorage }: Props): VNode {
  const confirming = useSignal(false);
  const outcome = useSignal<{ errorMessage?: string } | undefined>(undefined);
  const firstButton = useRef<HTMLButtonElement>(null);
  const toggleConfirmation = (): void => {
    outcome.value = undefined;
    confirming.value = !confirming.value;
  };
  const erase = async (): Promise<void> => {
    confirming.value = false;
    firstButton.current?.focus();
    outcome.value = await onClearStorage().then(
      () => ({}),
      (error) => ({ errorMessage: messageOf(error) }),
    );
  };
  const errorMessage = outcome.value?.errorMessage;
  return (
    <>
      <div class="buttons">
        <button
          type="button"
          ref={firstButton}
          data-testid="erase"
          onClick={ignoreRepeatClicks(toggleConfirmation)}
        >
          {confirming.value ? t("Cancel") : t("Erase everything stored")}
        </button>
      </div>
      <p class="hint" role="status" data-testid="erased">
        {confirming.value &&
          t("Saved work cannot be brought back. Your own files and exports are not touched.")}
        {outcome.value &&
          (errorMessage
            ? t("Not everything could be erased: {cause}", { cause: errorMessage })
            : t("Erased. What is open stays in this tab, and is saved again if you change it."))}
      </p>
      {confirming.value && (
        <div class="buttons">
          <button type="button" class="danger" onClick={ignoreRepeatClicks(erase)}>
            {t("Yes, erase it all")}
          </button>
        </div>
      )}
    </>
  );
}
