import type { VNode } from "preact";
import { useStores } from "../../stores/context.ts";
import { ignoreRepeatClicks } from "../../ui/clicks.ts";
import { IconButton } from "../../ui/components/IconButton.tsx";
import { t } from "../../ui/i18n/index.ts";
import { ReplacedResults } from "./ReplacedResults.tsx";

/** Non-blocking messages, and the replaced results that wait to be exported or discarded. */
export function Notices(): VNode {
  const { notices } = useStores();
  return (
    <div class="notices" aria-live="polite">
      {notices.all.value.map(({ topic, getText, action, onClose }) => (
        <div class="notice" data-testid={`notice-${topic}`} data-topic={topic} key={topic}>
          <p>{getText()}</p>
          {action && (
            <button type="button" onClick={ignoreRepeatClicks(action.run)}>
              {t(action.label)}
            </button>
          )}
          <IconButton
            icon="close"
            label={t("Dismiss")}
            onClick={() => {
              notices.dismiss(topic);
              onClose?.();
            }}
          />
        </div>
      ))}
      <ReplacedResults />
    </div>
  );
}
