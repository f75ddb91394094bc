import { useComputed } from "@preact/signals";
import type { ComponentType, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useSequence, useStores } from "../../../stores/context.ts";
import { toBoxFile } from "../../../stores/resultExports.ts";
import type { SaveState } from "../../../stores/sequence/autosave.ts";
import type { SequenceStore } from "../../../stores/sequence/SequenceStore.ts";
import { Details } from "../../../ui/components/Details.tsx";
import { useFileDialog } from "../../../ui/components/FileInputs.tsx";
import { Icon } from "../../../ui/components/Icon.tsx";
import { Panel } from "../../../ui/components/Panel.tsx";
import { type Phrase, t } from "../../../ui/i18n/index.ts";
import { OpenLabels } from "./OpenLabels.tsx";
import { Timings } from "./Timings.tsx";

const SAVE_STATE_LABELS: Partial<Record<SaveState, Phrase>> = {
  saving: "Saving…",
  saved: "Saved in this browser",
};

function hasExportableResults({ targets, phase, tracking }: SequenceStore): boolean {
  const { boxCount } = targets.active.value.results.counts;
  // A run may end with only the box that it started from.
  const hasRunEnded =
    phase.value === "done" || phase.value === "paused" || Boolean(tracking.failure.value?.frame);
  return boxCount > 1 || (boxCount > 0 && hasRunEnded);
}

export function ResultsPanel({ MoreExports }: { MoreExports: ComponentType }): VNode {
  const { resultExports, workspace } = useStores();
  const sequence = useSequence();
  const { record, targets, phase, busy, plans } = sequence;
  const openFileDialog = useFileDialog();
  // The targets change on every tracked frame. These values do not, so the panel is not rendered again.
  const hasResults = useComputed(() => hasExportableResults(sequence));
  const hasOtherResults = useComputed(() =>
    targets.all.value.some(({ results }) => results.counts.boxCount > 1),
  );
  const exportIsNext = useComputed(
    () => phase.value === "done" && resultExports.isUnexported(targets.active.value),
  );
  const labelledId = useComputed(() => (targets.all.value.length > 1 ? targets.active.value.id : undefined));
  const button = useRef<HTMLButtonElement>(null);
  // On a short screen, the export button is scrolled out of view in the sidebar.
  useEffect(() => {
    if (exportIsNext.value && matchMedia("(min-width: 860px)").matches)
      button.current?.scrollIntoView({ block: "nearest" });
  }, [exportIsNext.value]);
  return (
    <Panel title={t("Results")} pending={!hasResults.value} aside={<SaveIndicator />}>
      {hasResults.value && <TrackingProgress />}
      {plans.staleBoxCount.value > 0 && (
        <p class="warning" data-testid="stale" data-frames={plans.staleBoxCount.value}>
          <Icon name="warning" />
          <span>
            {t(
              "Boxes from before your last change: {count}. They are shown and exported until you track again.",
              {
                count: plans.staleBoxCount.value,
              },
            )}
          </span>
        </p>
      )}
      <button
        type="button"
        ref={button}
        class={exportIsNext.value ? "large primary" : "large"}
        data-testid="export-boxes"
        disabled={!hasResults.value}
        onClick={() => resultExports.exportBoxes(toBoxFile(record, targets.active.value))}
      >
        <Icon name="download" />{" "}
        {labelledId.value ? t("Export boxes of target {id}", { id: labelledId.value }) : t("Export boxes")}
      </button>
      <div class="buttons">
        <button
          type="button"
          data-testid="export-project"
          disabled={busy.value}
          onClick={() => workspace.exportProject()}
        >
          {t("Export the project")}
        </button>
        <button type="button" disabled={busy.value} onClick={() => openFileDialog("project")}>
          {t("Open a project")}
        </button>
      </div>
      <OpenLabels />
      {(hasResults.value || hasOtherResults.value) && <MoreExports />}
      {hasResults.value && (
        <Details summary={t("Time per stage")} testId="timings">
          <Timings />
        </Details>
      )}
    </Panel>
  );
}

function SaveIndicator(): VNode {
  const { autosave, busy } = useSequence();
  const state = autosave.state.value;
  // During tracking, the label would flicker between "saving" and "saved".
  const displayedState = busy.value && state === "saved" ? "saving" : state;
  const phrase = SAVE_STATE_LABELS[displayedState];
  return (
    <p class="hint saved" data-testid="saved" data-state={state}>
      {displayedState === "saved" && <Icon name="check" />}
      {state === "unsaved" && <Icon name="warning" />}
      {state === "unsaved" ? (
        <button type="button" class="link" onClick={() => autosave.repeatUnsavedNotice()}>
          {t("Not saved")}
        </button>
      ) : (
        phrase && t(phrase)
      )}
    </p>
  );
}

function TrackingProgress(): VNode {
  const { info, targets, timings } = useSequence();
  const { boxCount, networkCount } = targets.active.value.results.counts;
  const speed = timings.framesPerSecond.value;
  return (
    <p class="hint" data-testid="tracked" data-frames={boxCount} data-network-frames={networkCount}>
      {t("Tracked {count} of {frames}", { count: boxCount, frames: info.frames })}
      {speed !== undefined && ` · ${t("{speed} frames/s", { speed: Number(speed.toPrecision(2)) })}`}
    </p>
  );
}
