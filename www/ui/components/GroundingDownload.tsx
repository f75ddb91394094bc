import type { VNode } from "preact";
import { ignoreRepeatClicks } from "../clicks.ts";
import { t } from "../i18n/index.ts";
import { Icon } from "./Icon.tsx";

/** A step of the grounding model's download. Sizes are in bytes. */
export type DownloadStep =
  | { kind: "consent"; byteCount: number; accept: () => void }
  | { kind: "download"; loaded: number; total: number };

const toMegabytes = (byteCount: number): number => Math.round(byteCount / 1e6);

/** Asks for consent to download the grounding model, and then shows the progress. */
export function GroundingDownload({ step, onCancel }: { step: DownloadStep; onCancel?: () => void }): VNode {
  return (
    <>
      {step.kind === "consent" ? (
        <p role="status">
          {t("Finding from words needs another model, which is downloaded once and then works offline.")}
        </p>
      ) : (
        <p class="search-progress">
          {`${t("Downloading the grounding model")}: ${toMegabytes(step.loaded)} / ${toMegabytes(step.total)} MB`}
          <progress aria-label={t("Downloading the grounding model")} value={step.loaded} max={step.total} />
        </p>
      )}
      <div class="buttons">
        {step.kind === "consent" && (
          <button
            type="button"
            class="primary"
            data-testid="grounding-accept"
            onClick={ignoreRepeatClicks(step.accept)}
          >
            <Icon name="download" />{" "}
            {t("Download {megabytes} MB", { megabytes: toMegabytes(step.byteCount) })}
          </button>
        )}
        {onCancel && (
          <button type="button" data-testid="search-cancel" onClick={ignoreRepeatClicks(onCancel)}>
            {t("Cancel")}
          </button>
        )}
      </div>
    </>
  );
}
