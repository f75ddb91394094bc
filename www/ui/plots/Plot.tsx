import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n/index.ts";
import { type Chart, formatNumber, type Series } from "./chart.ts";
import type { ChartRenderer, CursorValues } from "./chartRenderer.ts";
import { getSeriesStyle, type SeriesStyle } from "./style.ts";
import { useTheme } from "./useTheme.ts";

export interface PlotProps extends Chart {
  /** Height of the axes and the plot area, in CSS pixels. The width is the parent element's. */
  height?: number;
  /** Controls to show beside the title. */
  actions?: ComponentChildren;
  /** Called with the x of the point that was clicked, or chosen with Enter. */
  onPick?: (x: number) => void;
  /** Returns the name that is shown beside the cursor's `x`. */
  getNameAt?: (x: number) => string | undefined;
  testId?: string;
}

const CURSOR_OFFSET_BY_KEY: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: 10,
  PageDown: -10,
  Home: -Infinity,
  End: Infinity,
};

export function ScatterPlot(props: PlotProps): VNode {
  return <LinePlot {...props} series={props.series.map((series) => ({ ...series, dots: true }))} />;
}

/** Redraws new values on the existing canvas, so it can update on every pointer move or tracked frame. */
export function LinePlot(props: PlotProps): VNode {
  const { title, xLabel, yLabel, series, height = 180, actions, onPick, testId } = props;
  const theme = useTheme();
  const area = useRef<HTMLDivElement>(null);
  const rendererRef = useRef<ChartRenderer | undefined>(undefined);
  const [rendererModule, setRendererModule] = useState<typeof import("./chartRenderer.ts")>();
  const [failed, setFailed] = useState(false);
  const [cursor, setCursor] = useState<CursorValues>();
  const [isKeyboardActive, setKeyboardActive] = useState(false);
  const onError = (): void => setFailed(true);

  useEffect(() => void import("./chartRenderer.ts").then(setRendererModule, onError), []);

  const styleKey = JSON.stringify(series.map(({ colour, pattern, dots }) => [colour, pattern, dots]));
  useLayoutEffect(() => {
    const parent = area.current;
    if (!rendererModule || !parent) return undefined;
    const measureSize = () => ({ width: Math.max(120, parent.clientWidth), height });
    const renderer = new rendererModule.ChartRenderer(parent, props, {
      theme,
      onCursorMove: setCursor,
      ...measureSize(),
    });
    const observer = new ResizeObserver(() => renderer.plot.setSize(measureSize()));
    observer.observe(parent);
    rendererRef.current = renderer;
    return () => {
      observer.disconnect();
      renderer.plot.destroy();
    };
  }, [rendererModule, theme, styleKey, xLabel, yLabel, height]);
  useLayoutEffect(
    () => rendererRef.current?.update(props),
    [series, props.marks, props.xRange, props.yRange],
  );

  const pickPoint = (): void => cursor && onPick?.(cursor.x);
  const onKeyDown = (event: KeyboardEvent): void => {
    const offset = CURSOR_OFFSET_BY_KEY[event.key];
    if (offset) rendererRef.current?.moveCursor(offset);
    else if (event.key === "Enter") pickPoint();
    else return;
    setKeyboardActive(true);
    event.preventDefault();
    // The page's global shortcuts use the same keys.
    event.stopPropagation();
  };

  return (
    <figure class="plot" data-testid={testId} data-drawn={Boolean(rendererModule)}>
      <figcaption>
        <strong>{title}</strong>
        {actions}
      </figcaption>
      <div
        ref={area}
        class={onPick ? "plot-area pickable" : "plot-area"}
        style={{ height: `${height}px` }}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move its cursor
        tabIndex={0}
        aria-label={t("{title}: {y} against {x}. The arrow keys read its values.", {
          title,
          x: xLabel,
          y: yLabel,
        })}
        onClick={pickPoint}
        onKeyDown={onKeyDown}
        onBlur={() => setKeyboardActive(false)}
      />
      {failed && (
        <p class="hint">
          {t("This part of the page did not download. Check the connection, and reload the page.")}
        </p>
      )}
      <div class="plot-legend" aria-live={isKeyboardActive ? "polite" : "off"} aria-atomic="true">
        {series.map((entry, index) => (
          <LegendItem
            series={entry}
            style={getSeriesStyle(entry, index, theme)}
            value={cursor?.values[index]}
          />
        ))}
        <span class="plot-cursor-label">
          {cursor &&
            `${cursor.name ?? props.getNameAt?.(cursor.x) ?? ""} ${xLabel}: ${formatNumber(cursor.x)}`}
        </span>
      </div>
    </figure>
  );
}

function LegendItem(props: { series: Series; style: SeriesStyle; value?: number | null }): VNode {
  const { series, value } = props;
  const { colour, dash, markerPath } = props.style;
  return (
    <span class="plot-legend-item">
      <svg viewBox="-12 -6 24 12" aria-hidden="true">
        {series.dots ? (
          <path d={markerPath} fill={colour} />
        ) : (
          <path d="M-12 0h24" stroke={colour} stroke-width="2" stroke-dasharray={dash.join(" ")} />
        )}
      </svg>
      {series.label} <strong>{typeof value === "number" && formatNumber(value)}</strong>
    </span>
  );
}
