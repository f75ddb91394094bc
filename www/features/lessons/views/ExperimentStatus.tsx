import type { VNode } from "preact";
import { useStores } from "../../../stores/context.ts";
import { ActivityMeter } from "../../../ui/components/ActivityMeter.tsx";
import { t } from "../../../ui/i18n/index.ts";

interface Props {
  isWaitingForModel: boolean;
  hasResult: boolean;
  errorMessage: string | undefined;
  onRetry: () => void;
}

/** The progress or the error of the running experiment. */
export function ExperimentStatus({ isWaitingForModel, hasResult, errorMessage, onRetry }: Props): VNode {
  const { activity } = useStores();
  if (errorMessage)
    return (
      <div class="lesson-notice" data-testid="lesson-failure">
        <p class="warning" role="alert">
          {errorMessage}
        </p>
        <button type="button" onClick={onRetry}>
          {t("Try again")}
        </button>
      </div>
    );
  return (
    <div class={hasResult ? "lesson-activity" : "lesson-notice"}>
      {!hasResult && (
        <p>
          {isWaitingForModel ? t("Starting the model. Lessons 1 to 3 and 8 do not need it.") : t("Loading")}
        </p>
      )}
      {(!hasResult || isWaitingForModel) && <ActivityMeter activity={activity.current} />}
    </div>
  );
}
