import type { ComponentType, VNode } from "preact";
import { useRef } from "preact/hooks";
import { useSequence, useStores } from "../../../stores/context.ts";
import { DescriptionField } from "../../../ui/components/DescriptionField.tsx";
import { ForeignTextWarning } from "../../../ui/components/ForeignTextWarning.tsx";
import { Icon } from "../../../ui/components/Icon.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { SearchStatus } from "./SearchStatus.tsx";

/** The active target's description with its search, and the measured one that is used while it is empty. */
export function Description({ Actions }: { Actions: ComponentType }): VNode {
  const { engine } = useStores();
  const { targets, preview, tracking, search } = useSequence();
  const { text } = targets.active.value;
  const measured = preview.measuredDescription.value;
  const searchState = search.state.value;
  const findButton = useRef<HTMLButtonElement>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  const editSentence = (sentence: string): void => {
    targets.setText(sentence);
    input.current?.focus();
  };
  return (
    <>
      {preview.active.value?.result?.isBlank && (
        <p class="warning" data-testid="blank-frame">
          <Icon name="warning" />{" "}
          <span>
            {t(
              "This frame is uniform around the box, so there is nothing to track. Mark the target on another frame.",
            )}
          </span>
        </p>
      )}
      <div class="description-row">
        <DescriptionField
          text={text}
          onInput={(edited) => targets.setText(edited)}
          onSubmit={() => (search.needsBox.value ? search.find() : tracking.track())}
          inputRef={input}
        />
        <button
          ref={findButton}
          type="button"
          data-testid="find"
          title={t("Look for the described object on this frame")}
          // The `disabled` attribute would remove keyboard focus from the button.
          aria-disabled={!search.text.value || search.isRunning.value}
          onClick={() => search.isRunning.value || search.find()}
        >
          <Icon name="search" /> {t("Find")}
        </button>
      </div>
      <ForeignTextWarning text={text} getWorker={engine.getViewerWorker} />
      {searchState && (
        <SearchStatus
          state={searchState}
          onAction={() => findButton.current?.focus({ preventScroll: true })}
        />
      )}
      <div class="hint">
        {text.trim() === "" && measured ? (
          <>
            {t("Measured:")} <q data-testid="measured">{measured}</q>{" "}
            <button
              type="button"
              class="link"
              data-testid="edit-measured"
              onClick={() => editSentence(measured)}
            >
              {t("Edit")}
            </button>
          </>
        ) : (
          `${t("Measured if left empty. Its colour picks the bands, and says which is meant if the box holds two things.")} `
        )}
        <Actions />
      </div>
    </>
  );
}
