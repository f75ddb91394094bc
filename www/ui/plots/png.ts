import type { Chart } from "./chart.ts";
import { ChartRenderer } from "./chartRenderer.ts";
import { formatFont, getSeriesStyle, LIGHT_THEME } from "./style.ts";

const [WIDTH, PLOT_HEIGHT, TITLE_HEIGHT, ROW_HEIGHT, MARGIN] = [640, 380, 36, 20, 12];
const ZOOM = 2.5;

/** Renders `chart` with its title and legend as a PNG of fixed size in the light theme, whatever the screen uses. */
export async function renderChartPng(chart: Chart): Promise<Blob> {
  const zoom = ZOOM / devicePixelRatio;
  const size = { width: (WIDTH - 2 * MARGIN) * zoom, height: PLOT_HEIGHT * zoom };
  const { plot } = new ChartRenderer(document.createElement("div"), chart, {
    theme: LIGHT_THEME,
    zoom,
    ...size,
  });
  // uPlot draws in a microtask.
  await new Promise<void>(queueMicrotask);

  const rowCount = Math.ceil(chart.series.length / 2);
  const legendTop = TITLE_HEIGHT + PLOT_HEIGHT + MARGIN;
  const canvas = new OffscreenCanvas(WIDTH * ZOOM, (legendTop + rowCount * ROW_HEIGHT + MARGIN) * ZOOM);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = LIGHT_THEME.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(ZOOM, ZOOM);
  context.drawImage(plot.ctx.canvas, MARGIN, TITLE_HEIGHT, WIDTH - 2 * MARGIN, PLOT_HEIGHT);
  plot.destroy();
  Object.assign(context, {
    fillStyle: LIGHT_THEME.foreground,
    font: formatFont(15, 600),
    textBaseline: "middle",
    lineWidth: 2,
  });
  context.fillText(chart.title, 6 * MARGIN, TITLE_HEIGHT / 2 + 6, WIDTH - 7 * MARGIN);

  const columnWidth = (WIDTH - 7 * MARGIN) / 2;
  context.font = formatFont(12);
  for (const [index, series] of chart.series.entries()) {
    const { colour, dash, markerPath } = getSeriesStyle(series, index, LIGHT_THEME);
    context.save();
    context.translate(
      7 * MARGIN + Math.floor(index / rowCount) * columnWidth,
      legendTop + ((index % rowCount) + 0.5) * ROW_HEIGHT,
    );
    context.fillText(series.label, 20, 0, columnWidth - 40);
    Object.assign(context, { fillStyle: colour, strokeStyle: colour });
    context.setLineDash(dash);
    if (series.dots) context.fill(new Path2D(markerPath));
    else context.stroke(new Path2D("M-12 0h24"));
    context.restore();
  }
  return canvas.convertToBlob({ type: "image/png" });
}
