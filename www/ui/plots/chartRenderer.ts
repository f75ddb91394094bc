import uPlot from "uplot";
import { type Chart, computeAxisRange, getScatterPoints, type Series, sortByX } from "./chart.ts";
import { formatFont, getSeriesStyle, type Theme } from "./style.ts";

/** The x under the cursor, and the value of each series at that x. */
export interface CursorValues {
  x: number;
  values: (number | null | undefined)[];
  /** The label of the nearest scatter point. */
  name?: string;
}

interface RenderOptions {
  theme: Theme;
  width: number;
  height: number;
  /** Scale factor for lines and text. */
  zoom?: number;
  onCursorMove?: (cursor: CursorValues | undefined) => void;
}

/** Draws a chart on a canvas. `update` can change values, ranges and marks, but not labels, styles or the series count. */
export class ChartRenderer {
  readonly plot: uPlot;
  readonly #options: RenderOptions;
  #chart: Chart;
  /** Index of the point that the keyboard last selected. */
  #cursorIndex = -1;

  constructor(parent: HTMLElement, chart: Chart, options: RenderOptions) {
    this.#chart = chart;
    this.#options = options;
    const { theme, width, height, zoom = 1, onCursorMove } = options;
    const createAxis = (label: string, size: number, space: number): uPlot.Axis => ({
      label,
      size: size * zoom,
      space: space * zoom,
      gap: 4 * zoom,
      labelSize: 18 * zoom,
      font: formatFont(11 * zoom),
      labelFont: formatFont(12 * zoom, 500),
      stroke: theme.muted,
      grid: { stroke: theme.grid, width: zoom },
      ticks: { show: false },
      values: (_, ticks) => ticks.map((tick) => String(Number(tick.toPrecision(6)))),
    });
    const createLine = (series: Series, index: number): uPlot.Series => {
      const { colour, dash } = getSeriesStyle(series, index, theme);
      return {
        show: !series.dots,
        stroke: colour,
        width: 2 * zoom,
        // uPlot scales line widths by the device pixel ratio, but not dash lengths.
        dash: dash.map((length) => length * zoom * uPlot.pxRatio),
        points: { show: (plot) => plot.data[0].length === 1 },
      };
    };
    const plotOptions: uPlot.Options = {
      width,
      height,
      padding: [14 * zoom, 14 * zoom, 0, 0],
      legend: { show: false },
      cursor: { y: this.#isScatter, drag: { x: false, y: false }, points: { size: 7 } },
      scales: {
        x: { time: false, range: () => computeAxisRange(this.#chart, "x") },
        y: { range: () => computeAxisRange(this.#chart, "y") },
      },
      axes: [createAxis(chart.xLabel, 22, 56), createAxis(chart.yLabel, 42, 28)],
      series: [{}, ...chart.series.map(createLine)],
      hooks: {
        draw: [(plot) => this.#drawMarksAndPoints(plot)],
        setCursor: [(plot) => onCursorMove?.(this.#readCursor(plot))],
      },
    };
    this.plot = new uPlot(plotOptions, this.#alignData(), parent);
  }

  update(chart: Chart): void {
    this.#chart = chart;
    this.plot.setData(this.#alignData());
  }

  /** Moves the cursor by `offset` data points, clamped to the first and last. */
  moveCursor(offset: number): void {
    const { plot } = this;
    const points = this.#isScatter
      ? getScatterPoints(this.#chart).sort((a, b) => a.x - b.x)
      : Array.from(plot.data[0], (x) => ({ x, y: computeAxisRange(this.#chart, "y")[0] }));
    this.#cursorIndex = Math.max(0, Math.min(points.length - 1, this.#cursorIndex + offset));
    const point = points[this.#cursorIndex];
    if (point) plot.setCursor({ left: plot.valToPos(point.x, "x"), top: plot.valToPos(point.y, "y") });
  }

  get #isScatter(): boolean {
    return this.#chart.series.every(({ dots }) => dots);
  }

  #alignData(): uPlot.AlignedData {
    const tables = this.#chart.series.map(
      (series): uPlot.AlignedData => (series.dots ? [[], []] : sortByX(series)),
    );
    const data = tables.length > 0 ? uPlot.join(tables) : ([[]] as uPlot.AlignedData);
    // uPlot draws no axes when the x column is empty.
    return data[0].length > 0
      ? data
      : [computeAxisRange(this.#chart, "x"), ...tables.map(() => [null, null])];
  }

  #readCursor(plot: uPlot): CursorValues | undefined {
    const { left = -1, top = -1, idx } = plot.cursor;
    if (left < 0 || idx === null || idx === undefined) return undefined;
    if (!this.#isScatter) {
      const [x = 0, ...values] = plot.data.map((column) => column[idx]);
      return { x: x ?? 0, values };
    }
    const measureDistance = ({ x, y }: { x: number; y: number }): number =>
      Math.hypot(plot.valToPos(x, "x") - left, plot.valToPos(y, "y") - top);
    const [nearest] = getScatterPoints(this.#chart).sort((a, b) => measureDistance(a) - measureDistance(b));
    const values = this.#chart.series.map((_, index) =>
      index === nearest?.seriesIndex ? nearest.y : undefined,
    );
    return nearest && { x: nearest.x, name: nearest.name, values };
  }

  #drawMarksAndPoints(plot: uPlot): void {
    const { ctx: context, bbox } = plot;
    const { theme, zoom = 1 } = this.#options;
    const scale = zoom * uPlot.pxRatio;
    const setOrigin = (x: number, y: number): void => void context.setTransform(scale, 0, 0, scale, x, y);
    const [minX, maxX] = computeAxisRange(this.#chart, "x");
    context.save();
    Object.assign(context, { font: formatFont(11, 500), textAlign: "center", textBaseline: "bottom" });
    context.fillStyle = theme.foreground;
    for (const { x, label } of this.#chart.marks ?? []) {
      if (x < minX || x > maxX) continue;
      setOrigin(plot.valToPos(x, "x", true), bbox.top);
      context.fillRect(-0.5, 0, 1, bbox.height / scale);
      if (label) context.fillText(label, 0, -1);
    }
    const styles = this.#chart.series.map((series, index) => getSeriesStyle(series, index, theme));
    for (const { seriesIndex, x, y, name } of getScatterPoints(this.#chart)) {
      setOrigin(plot.valToPos(x, "x", true), plot.valToPos(y, "y", true));
      context.fillStyle = styles[seriesIndex]?.colour ?? theme.foreground;
      context.fill(new Path2D(styles[seriesIndex]?.markerPath));
      context.fillStyle = theme.foreground;
      if (name) context.fillText(name, 0, -6);
    }
    context.restore();
  }
}
