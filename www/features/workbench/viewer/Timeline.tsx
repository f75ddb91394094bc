import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type FrameResult, isKeyframe } from "../../../model/results.ts";
import { GROUND_TRUTH_TARGET_ID, getTargetColour } from "../../../model/target.ts";
import { useSequence } from "../../../stores/context.ts";
import type { SequenceStore } from "../../../stores/sequence/SequenceStore.ts";
import { type Phrase, t } from "../../../ui/i18n/index.ts";
import { TimelineRenderer } from "./TimelineRenderer.ts";

/** Returns true if the active target has ground truth beyond frame 1. */
function hasIous({ groundTruth, targets }: SequenceStore): boolean {
  return groundTruth.length > 1 && targets.active.value.id === GROUND_TRUTH_TARGET_ID;
}

const MAX_MARKER_COUNT = 500;

/** The active target's confidence, lost spans, keyframes and IoU over the sequence. */
export function Timeline(): VNode {
  const sequence = useSequence();
  const { id, results } = sequence.targets.active.value;
  const [frameCount, hasIouLane] = [sequence.info.frames, hasIous(sequence)];
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSignal<{ width: number; height: number } | undefined>(undefined);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const toDevicePixels = (length = 0): number => Math.max(1, Math.round(length * devicePixelRatio));
      const { width, height } = entry?.contentRect ?? {};
      size.value = { width: toDevicePixels(width), height: toDevicePixels(height) };
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  const renderer = useMemo(() => {
    const context =
      size.value && canvas.current && Object.assign(canvas.current, size.value).getContext("2d");
    return context && new TimelineRenderer(context, { frameCount, hasIouLane, colour: getTargetColour(id) });
  }, [size.value, frameCount, hasIouLane, id]);
  useLayoutEffect(() => renderer?.render(results), [renderer, results]);
  // Opened labels can have a keyframe on every frame, and markers that overlap need only one element.
  const keyframesByColumn = new Map(
    results.counts.keyframes.map((keyframe) => [
      Math.floor((MAX_MARKER_COUNT * (keyframe.frame - 1)) / frameCount),
      keyframe,
    ]),
  );
  return (
    <div class="lanes" data-testid="timeline">
      <canvas ref={canvas} role="img" aria-label={t("Timeline of the target’s confidence")} />
      {[...keyframesByColumn.values()].map(({ frame }) => (
        <span
          key={frame}
          class="diamond"
          data-testid="mark"
          style={{ left: `${(100 * (frame - 0.5)) / frameCount}%` }}
        />
      ))}
    </div>
  );
}

const KIND_LABELS: Record<FrameResult["kind"], Phrase | undefined> = {
  start: "Starting box",
  correction: "Your correction",
  skipped: "Skipped: the box is repeated",
  tracked: undefined,
};

/** The values on the visible frame, and buttons that seek to the next lost span, skipped span or keyframe. */
export function TimelineLegend(): VNode {
  const sequence = useSequence();
  const { info, targets, playback } = sequence;
  const { results } = targets.active.value;
  const { lostCount, skippedCount, keyframes, trackedCount } = results.counts;
  const result = results.at(playback.visibleFrame.value);
  const kindLabel = result && KIND_LABELS[result.kind];
  const renderSeekButton = (
    swatch: string,
    label: string,
    predicate: (result: FrameResult) => boolean,
  ): VNode => {
    const matches = (frame: number): boolean =>
      [results.at(frame)].some((found) => found && predicate(found));
    // Adjacent keyframes are separate stops. Any other span has one stop, at its first frame.
    const isStop = (frame: number): boolean =>
      matches(frame) && (swatch === "diamond" || !matches(frame - 1));
    const seekToNext = (): void => {
      const current = playback.playhead.value;
      const following = Array.from(
        { length: info.frames },
        (_, offset) => ((current + offset) % info.frames) + 1,
      );
      playback.seek(following.find(isStop) ?? current);
    };
    return (
      <button
        type="button"
        class="quiet"
        title={t("Go to the next")}
        data-testid={`next-${swatch}`}
        onClick={seekToNext}
      >
        <span class={`swatch ${swatch}`} /> {label}
      </button>
    );
  };
  return (
    <div class="timeline-key">
      {trackedCount > 0 && (
        <p data-testid="confidence" data-network={result?.network}>
          <span class="swatch confidence" />
          {t("Confidence")} <strong>{result?.confidence?.toFixed(2) ?? "–"}</strong>
        </p>
      )}
      {trackedCount > 0 && hasIous(sequence) && (
        <p data-testid="iou">
          <span class="swatch iou" />
          IoU <strong>{result?.iou?.toFixed(2) ?? "–"}</strong>
        </p>
      )}
      <p class="frame-state" data-testid="frame-state">
        {kindLabel && t(kindLabel)}
        {result?.kind === "tracked" &&
          (result.lost ? (
            <strong class="lost-flag">{t("Target lost")}</strong>
          ) : (
            !result.network && t("Motion filter only")
          ))}
      </p>
      {lostCount > 0 &&
        renderSeekButton("lost", t("Lost: {count}", { count: lostCount }), ({ lost }) => lost)}
      {skippedCount > 0 &&
        renderSeekButton(
          "skipped",
          t("Skipped: {count}", { count: skippedCount }),
          ({ kind }) => kind === "skipped",
        )}
      {keyframes.length > 0 &&
        renderSeekButton("diamond", t("Your boxes: {count}", { count: keyframes.length }), isKeyframe)}
    </div>
  );
}
