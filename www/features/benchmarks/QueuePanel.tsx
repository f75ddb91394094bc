import type { VNode } from "preact";
import { useStores } from "../../stores/context.ts";
import { Icon } from "../../ui/components/Icon.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { ModeSelector, WeightsPicker } from "../../ui/components/TrackerSettings.tsx";
import { language, t } from "../../ui/i18n/index.ts";
import { useBenchmarks } from "./context.ts";
import type { TrackingQueue } from "./TrackingQueue.ts";

export function QueuePanel(): VNode {
  const { settings, workspace } = useStores();
  const { dataset, queue, runAction } = useBenchmarks();
  const activeQueue = queue.active.value;
  const untrackedCount = queue.listUntrackedSequences(queue.currentSetup.value).length;
  const errorCount = queue.sequenceErrors.value.size;
  const canStart = Boolean(dataset.files.value) && untrackedCount > 0 && !dataset.scanProgress.value;
  const toggleTracking = (): void => {
    if (activeQueue) activeQueue.isPaused.value = !activeQueue.isPaused.value;
    else if (canStart) runAction(() => queue.start(queue.currentSetup.value));
  };
  const isRunning = activeQueue && !activeQueue.isPaused.value;
  const idleLabel =
    untrackedCount > 0
      ? t("Track the queue ({count})", { count: untrackedCount })
      : t("Nothing left to track");
  return (
    <Panel
      title={t("Track")}
      aside={
        <fieldset disabled={Boolean(activeQueue)}>
          <ModeSelector mode={settings.mode} disabled={workspace.busy.value} />
        </fieldset>
      }
    >
      <div class="track-buttons">
        <button
          type="button"
          class={isRunning ? "large" : "large primary"}
          data-testid="benchmark-track"
          aria-disabled={!activeQueue && !canStart}
          onClick={toggleTracking}
        >
          <Icon name={isRunning ? "pause" : "play"} />{" "}
          {activeQueue ? t(isRunning ? "Pause" : "Resume") : idleLabel}
        </button>
        {activeQueue && (
          <button type="button" class="large" data-testid="benchmark-stop" onClick={() => queue.stop()}>
            {t("Stop")}
          </button>
        )}
      </div>
      {activeQueue ? (
        <QueueProgress queue={activeQueue} />
      ) : (
        <WeightsPicker
          mode={settings.mode.value}
          weights={settings.customWeights}
          disabled={workspace.busy.value}
        />
      )}
      {!dataset.files.value && untrackedCount > 0 && (
        <p class="hint">{t("To track, open the same folder again. Finished sequences are kept.")}</p>
      )}
      {errorCount > 0 && (
        <p class="warning" role="alert">
          {t("Sequences that failed: {count}. The table says why.", { count: errorCount })}
        </p>
      )}
    </Panel>
  );
}

function formatDuration(seconds: number): string {
  const [unit, secondsPerUnit] =
    seconds < 90 ? ["second", 1] : seconds < 5400 ? ["minute", 60] : ["hour", 3600];
  const format = {
    style: "unit",
    unit,
    unitDisplay: "long",
    maximumFractionDigits: unit === "hour" ? 1 : 0,
  } as const;
  return new Intl.NumberFormat(language.value, format).format(Math.max(1, seconds / secondsPerUnit));
}

function QueueProgress({ queue }: { queue: TrackingQueue }): VNode {
  const { sequence, completedFrameCount } = queue.progress.value;
  const { remainingSeconds, sequences, totalFrameCount } = queue;
  const bytes = useStores().activity.current.value?.bytes;
  const sequenceNumber = sequence ? sequences.indexOf(sequence) + 1 : 1;
  return (
    <div class="queue-progress" data-testid="benchmark-progress" data-frames={completedFrameCount}>
      <progress aria-label={t("Frames tracked")} value={completedFrameCount} max={totalFrameCount} />
      <span>{t("Sequence {number} of {count}", { number: sequenceNumber, count: sequences.length })}</span>
      <span>
        {bytes
          ? t("Downloading: {megabytes} MB", { megabytes: Math.round(bytes.loaded / 1e6) })
          : remainingSeconds === undefined
            ? t("Starting…")
            : t("About {time} left", { time: formatDuration(remainingSeconds) })}
      </span>
      <p class="hint">{t("After Stop or a reload, only the unfinished sequence starts again.")}</p>
    </div>
  );
}
