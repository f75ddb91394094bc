import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useStores } from "../../../stores/context.ts";
import { prepareGrounding } from "../../../stores/grounding.ts";
import { type DownloadStep, GroundingDownload } from "../../../ui/components/GroundingDownload.tsx";
import { formatError } from "../../../ui/i18n/errors.ts";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";

/** Offers the grounding model's download, and runs the experiment again once the model is loaded. */
export function GroundingPrompt(): VNode {
  const stores = useStores();
  const lessonStore = useLessonStore();
  const step = useSignal<DownloadStep | undefined>(undefined);
  const errorMessage = useSignal<string | undefined>(undefined);
  const attemptCount = useSignal(0);
  const restart = (): void => {
    attemptCount.value += 1;
  };
  useEffect(() => {
    const controller = new AbortController();
    const setStep = (next: DownloadStep | undefined): void => {
      if (!controller.signal.aborted) step.value = next;
    };
    errorMessage.value = undefined;
    setStep(undefined);
    prepareGrounding(stores, setStep, controller.signal).then(
      () => lessonStore.updateSettings({}),
      (error) => {
        if (!controller.signal.aborted) errorMessage.value = formatError(error);
      },
    );
    return () => controller.abort();
  }, [attemptCount.value]);
  return (
    <div class="search-status">
      {errorMessage.value ? (
        <>
          <p class="warning" role="alert">
            {errorMessage.value}
          </p>
          <button type="button" onClick={restart}>
            {t("Try again")}
          </button>
        </>
      ) : step.value ? (
        <GroundingDownload
          step={step.value}
          onCancel={step.value.kind === "download" ? restart : undefined}
        />
      ) : (
        <p>{t("Loading")}</p>
      )}
    </div>
  );
}
