/** An index into the theme's palette, or a named colour with the same meaning as in the frame view. */
export type Colour = number | "target" | "groundTruth" | "muted";

export interface Series {
  label: string;
  /** Need not be sorted. */
  x: ArrayLike<number>;
  /** Null or NaN leaves a gap. */
  y: ArrayLike<number | null>;
  /** Defaults to the index of the series. */
  colour?: Colour;
  /** Index of the dash pattern or marker shape; 0 is solid or round. Defaults to the index of the series. */
  pattern?: number;
  /** Draws separate markers instead of a line. */
  dots?: boolean;
  /** A text label for each marker. */
  names?: (string | undefined)[];
}

export interface Chart {
  title: string;
  xLabel: string;
  yLabel: string;
  series: Series[];
  xRange?: [number, number];
  yRange?: [number, number];
  /** Vertical lines, such as the current frame or the selected bands. */
  marks?: { x: number; label?: string }[];
}

export interface ScatterPoint {
  seriesIndex: number;
  x: number;
  y: number;
  name: string | undefined;
}

const isFiniteNumber = (value: number | null | undefined): value is number => Number.isFinite(value);

/** Returns the x and y columns of a series in ascending order of x. */
export function sortByX({ x, y }: Series): [number[], (number | null)[]] {
  const order = Array.from(x, (_, index) => index).filter((index) => isFiniteNumber(x[index]));
  order.sort((a, b) => (x[a] as number) - (x[b] as number));
  return [
    order.map((index) => x[index] as number),
    order.map((index) => (isFiniteNumber(y[index]) ? y[index] : null)),
  ];
}

/** Returns the finite points of every series that has `dots` set. */
export function getScatterPoints(chart: Chart): ScatterPoint[] {
  return chart.series.flatMap((series, seriesIndex) =>
    Array.from(series.dots ? series.x : []).flatMap((x, index) => {
      const y = series.y[index];
      return isFiniteNumber(x) && isFiniteNumber(y)
        ? [{ seriesIndex, x, y, name: series.names?.[index] }]
        : [];
    }),
  );
}

/** Returns the chart's explicit range for `axis`, or else the padded range of its values. */
export function computeAxisRange(chart: Chart, axis: "x" | "y"): [number, number] {
  const explicitRange = chart[`${axis}Range`];
  if (explicitRange) return explicitRange;
  let [min, max] = [Infinity, -Infinity];
  for (const series of chart.series)
    for (const value of Array.from(series[axis]))
      if (isFiniteNumber(value)) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
  if (min > max) return [0, 1];
  const paddingFraction = chart.series.some(({ dots }) => dots) ? 0.08 : axis === "y" ? 0.05 : 0;
  const padding = max > min ? paddingFraction * (max - min) : Math.abs(max) / 10 || 1;
  return [min - padding, max + padding];
}

/** Formats `value` with three significant digits, or as an integer from 100 up. */
export function formatNumber(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}
