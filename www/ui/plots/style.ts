import type { Series } from "./chart.ts";

// Okabe and Ito's hues, which stay distinct under colour blindness, at a contrast of 3:1 or more with `background`.
export const LIGHT_THEME = {
  background: "#ffffff",
  foreground: "#161b25",
  muted: "#566072",
  grid: "#e6e9ef",
  target: "#b36b00",
  groundTruth: "#0072b2",
  palette: ["#0072b2", "#d55e00", "#00875f", "#b5548d", "#161b25", "#8f7a00", "#3a8fc4"],
};

export type Theme = typeof LIGHT_THEME;

export const DARK_THEME: Theme = {
  background: "#181d27",
  foreground: "#e9edf4",
  muted: "#a0aabb",
  grid: "#2b3342",
  target: "#ffb000",
  groundTruth: "#56b4e9",
  palette: ["#56b4e9", "#ff8a3d", "#2fcf9f", "#e69ac4", "#e9edf4", "#f0e442", "#8f9dff"],
};

// With six patterns and seven colours, a combination repeats only after 42 series.
const DASH_PATTERNS = [[], [8, 4], [2, 3], [10, 3, 2, 3], [4, 4], [14, 4]];
const MARKER_PATHS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-5l5 8.5h-10z",
  "M0-5l5 5-5 5-5-5z",
  "M0 5l5-8.5h-10z",
  "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
];

export interface SeriesStyle {
  colour: string;
  dash: number[];
  /** An SVG path centred on the origin. */
  markerPath: string;
}

const getCyclic = <T>(list: T[], index: number): T => list[index % list.length] as T;

export function getSeriesStyle(series: Series, seriesIndex: number, theme: Theme): SeriesStyle {
  const { colour = seriesIndex, pattern = seriesIndex } = series;
  return {
    colour: typeof colour === "number" ? getCyclic(theme.palette, colour) : theme[colour],
    dash: getCyclic(DASH_PATTERNS, pattern),
    markerPath: getCyclic(MARKER_PATHS, pattern),
  };
}

export function formatFont(sizePx: number, weight = 400): string {
  return `${weight} ${Math.round(sizePx)}px system-ui, sans-serif`;
}
