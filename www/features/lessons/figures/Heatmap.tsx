import { interpolateInferno, interpolatePuOr } from "d3-scale-chromatic";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatNumber } from "../../../ui/plots/chart.ts";

interface Props {
  /** A square grid in row-major order. */
  values: number[];
  label: string;
  /** Defaults to the minimum and maximum of `values`. */
  range?: [number, number];
  /** Makes the middle of the range white, and its two ends different hues. */
  diverging?: boolean;
  testId?: string;
}

/** A heatmap with a colour bar. Both colour maps are legible under every type of colour blindness. */
export function Heatmap({ values, label, range, diverging, testId }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const side = Math.round(Math.sqrt(values.length));
  const [min, max] = range ?? [Math.min(...values), Math.max(...values)];
  const getColour = diverging ? interpolatePuOr : interpolateInferno;
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    for (const [index, value] of values.entries()) {
      context.fillStyle = getColour((value - min) / (max - min) || 0);
      context.fillRect(index % side, Math.floor(index / side), 1, 1);
    }
  }, [values, min, max]);
  const stops = [0, 1, 2, 3, 4, 5, 6].map((stop) => getColour(stop / 6));
  return (
    <div class="lesson-heatmap" data-testid={testId}>
      <canvas ref={canvas} class="lesson-cells" role="img" aria-label={label} width={side} height={side} />
      <p>
        <span>{formatNumber(min)}</span>
        <i style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
        <span>{formatNumber(max)}</span>
      </p>
    </div>
  );
}
