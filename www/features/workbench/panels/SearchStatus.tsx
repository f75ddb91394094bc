import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSequence } from "../../../stores/context.ts";
import type { SearchState } from "../../../stores/sequence/search.ts";
import { ignoreRepeatClicks } from "../../../ui/clicks.ts";
import { GroundingDownload } from "../../../ui/components/GroundingDownload.tsx";
import { formatError } from "../../../ui/i18n/errors.ts";
import { t } from "../../../ui/i18n/index.ts";

interface Props {
  state: SearchState;
  /** Receives the keyboard focus when a button of this component is pressed, because each press removes the button. */
  onAction: () => void;
}

/** The progress or the result of a search, with the actions that it allows. */
export function SearchStatus({ state, onAction }: Props): VNode {
  const container = useRef<HTMLFieldSetElement>(null);
  // A search may start from Track or the first screen, while this panel is scrolled out of view.
  const needsAttention = state.kind === "consent" || state.kind === "absent" || state.kind === "failed";
  useLayoutEffect(() => {
    if (needsAttention) container.current?.scrollIntoView({ block: "nearest" });
  }, [needsAttention]);
  return (
    <fieldset
      ref={container}
      class="search-status"
      aria-label={t("Find")}
      data-testid="search"
      data-state={state.kind}
      onClickCapture={({ target }) => target instanceof Element && target.closest("button") && onAction()}
    >
      <SearchDetails state={state} />
    </fieldset>
  );
}

function SearchDetails({ state }: { state: SearchState }): VNode {
  const { info, search } = useSequence();
  const renderButton = (testId: string, label: string, run: () => void, isPrimary = false): VNode => (
    <button
      key={testId}
      type="button"
      class={isPrimary ? "primary" : undefined}
      data-testid={testId}
      onClick={ignoreRepeatClicks(run)}
    >
      {label}
    </button>
  );
  const renderButtons = (buttons?: ComponentChildren): VNode => (
    <div class="buttons">
      {buttons}
      {renderButton("search-cancel", t(search.isRunning.value ? "Cancel" : "Close"), () => search.cancel())}
    </div>
  );
  switch (state.kind) {
    case "consent":
    case "download":
      return <GroundingDownload step={state} onCancel={() => search.cancel()} />;
    case "searching":
    case "scanning": {
      const isScanning = state.kind === "scanning";
      const label = isScanning
        ? t("Scanning: frame {frame} of {frames}", { frame: state.frame, frames: info.frames })
        : t("Searching…");
      return (
        <>
          <p class="search-progress">
            {label}
            <progress
              key={state.kind}
              aria-label={label}
              {...(isScanning && { value: state.frame, max: info.frames })}
            />
          </p>
          {renderButtons()}
        </>
      );
    }
    case "found": {
      const indices = [...state.candidates.keys()];
      const takeButtons = indices.map((index) =>
        renderButton(
          `take-${index + 1}`,
          t("Take {number}", { number: index + 1 }),
          () => search.takeCandidates([index]),
          index === 0,
        ),
      );
      return (
        <>
          <p role="status">
            {t("Outlined on frame {frame}, best first: {count}.", {
              frame: state.frame,
              count: indices.length,
            })}
          </p>
          {renderButtons([
            takeButtons,
            indices.length > 1 &&
              renderButton("take-all", t("Take all"), () => search.takeCandidates(indices)),
          ])}
        </>
      );
    }
    case "absent": {
      const { frame, isScanned } = state;
      const phrase = isScanned
        ? "The scan found nothing after frame {frame}. Try other words, or drag a box."
        : "Nothing on frame {frame} fits “{text}”.";
      const canScan = !isScanned && frame < info.frames;
      return (
        <>
          <p role="status">{t(phrase, { frame, text: search.text.value })}</p>
          {renderButtons(
            canScan && renderButton("scan-ahead", t("Scan ahead"), () => search.scanAhead(frame), true),
          )}
        </>
      );
    }
    case "failed":
      return (
        <>
          <p class="warning" role="alert">
            {formatError(state.error)}
          </p>
          {renderButtons(renderButton("search-retry", t("Try again"), state.retry))}
        </>
      );
  }
}
