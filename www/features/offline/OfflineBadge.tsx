import type { VNode } from "preact";
import { t } from "../../ui/i18n/index.ts";
import type { OfflineStatus, OfflineStore } from "./offlineStore.ts";

function describeError(status: OfflineStatus): string | undefined {
  switch (status.state) {
    case "unsupported":
      return t("Offline use needs HTTPS or localhost, and a browser window that allows service workers.");
    case "full":
      return t("The browser's storage is full. The page still works while you are online.");
    case "denied":
      return t("The browser does not let this page store files. It still works while you are online.");
    case "failed":
      return `${status.message} ${t("If the site has been updated, reload the page.")}`;
    default:
      return undefined;
  }
}

export function OfflineBadge({ offline }: { offline: OfflineStore }): VNode {
  const status = offline.status.value;
  const errorMessage = describeError(status);
  return (
    <div class="offline" data-testid="offline" data-state={status.state}>
      {status.state === "fetching" && (
        <span>{t("Saving for offline use: {percent}%", { percent: Math.floor(100 * status.fraction) })}</span>
      )}
      <span role="status" title={t("This page now opens and tracks with no connection.")}>
        {status.state === "ready" && `✓ ${t("Ready offline")}`}
      </span>
      {errorMessage && (
        <details>
          <summary>{t("Not saved for offline use")}</summary>
          <div>
            <p>{errorMessage}</p>
            {status.state !== "unsupported" && (
              <button type="button" data-testid="offline-retry" onClick={() => offline.precache(0)}>
                {t("Try again")}
              </button>
            )}
          </div>
        </details>
      )}
    </div>
  );
}
