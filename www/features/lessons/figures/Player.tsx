import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { clamp } from "../../../ui/frame/geometry.ts";
import { Transport } from "../../../ui/frame/Transport.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";

const FRAME_INTERVAL_MS = 90;

interface Props {
  /** The frame on the screen, which can lag behind `settings.frame`. */
  displayedFrame: number;
  frameCount: number;
  minFrame?: number;
}

/** Controls `settings.frame`. Playback advances only once the requested frame is displayed. */
export function Player({ displayedFrame, frameCount, minFrame = 1 }: Props): VNode {
  const store = useLessonStore();
  const { settings, lesson } = store.state.value;
  const requestedFrame = clamp(settings.frame, minFrame, frameCount);
  const playing = useSignal(false);
  const isTracking = lesson.usesModel && requestedFrame > displayedFrame;
  useLayoutEffect(() => {
    if (!playing.value || displayedFrame !== requestedFrame) return undefined;
    const timer = setTimeout(() => {
      if (requestedFrame < frameCount) store.updateSettings({ frame: requestedFrame + 1 });
      else playing.value = false;
    }, FRAME_INTERVAL_MS);
    return () => clearTimeout(timer);
  }, [playing.value, displayedFrame, requestedFrame, frameCount]);
  const togglePlaying = (): void => {
    playing.value = !(playing.value || isTracking);
    store.updateSettings({
      frame: playing.value && displayedFrame === frameCount ? minFrame : displayedFrame,
    });
  };
  return (
    <div class="lesson-player">
      <Transport
        frame={requestedFrame}
        frameCount={frameCount}
        playing={playing.value || isTracking}
        onTogglePlaying={togglePlaying}
        onSeek={(frame) => {
          playing.value = false;
          store.updateSettings({ frame: Math.max(frame, minFrame) });
        }}
        testId="set-frame"
      />
      {requestedFrame > displayedFrame + 1 && lesson.usesModel && (
        <progress aria-label={t("Frames tracked")} value={displayedFrame} max={requestedFrame} />
      )}
    </div>
  );
}
