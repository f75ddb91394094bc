import type { ComponentChildren, VNode } from "preact";
import { IconButton } from "../components/IconButton.tsx";
import { t } from "../i18n/index.ts";
import { clamp } from "./geometry.ts";

interface Props {
  frame: number;
  frameCount: number;
  onSeek: (frame: number) => void;
  playing?: boolean;
  /** The play button is rendered only if this is set. */
  onTogglePlaying?: () => void;
  testId?: string;
  /** Drawn behind the scrubber, from the first frame's left edge to the last one's right. */
  children?: ComponentChildren;
}

export function Transport({
  frame,
  frameCount,
  onSeek,
  playing,
  onTogglePlaying,
  testId,
  children,
}: Props): VNode {
  const seek = (nextFrame: number): void => onSeek(clamp(nextFrame, 1, frameCount));
  return (
    <div class="transport">
      <div class="transport-buttons">
        <IconButton icon="previous" label={t("Previous frame")} onClick={() => seek(frame - 1)} />
        {onTogglePlaying && (
          <IconButton
            icon={playing ? "pause" : "play"}
            label={playing ? t("Stop playing") : t("Play")}
            onClick={onTogglePlaying}
          />
        )}
        <IconButton icon="next" label={t("Next frame")} onClick={() => seek(frame + 1)} />
      </div>
      <div class={children ? "scrubber over-lanes" : "scrubber"} style={{ "--frames": frameCount }}>
        {children}
        <input
          type="range"
          aria-label={t("Frame")}
          data-testid={testId}
          min={1}
          max={frameCount}
          value={frame}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <span class="counter" style={{ minWidth: `${2 * String(frameCount).length + 3}ch` }}>
        {frame} / {frameCount}
      </span>
    </div>
  );
}
