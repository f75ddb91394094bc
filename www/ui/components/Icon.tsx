import type { VNode } from "preact";

const PATHS = {
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  folder: "M3 6h6l2 2h10v11H3z",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  back: "M16 5L5 12l11 7z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
  close: "M6 6l12 12M18 6L6 18",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  check: "M5 13l4 4L19 7",
  curve: "M3 17c4 0 4-11 8-11s3 8 6 8 2-3 4-3",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  language: "M2 5h12M8 2v3M11.5 5c-1 4-4 8-9 10M4.5 8c1.5 3 4 5.5 7 6.5M13 22l4.5-11L22 22M14.5 18.5h6",
  camera: "M3 7h12v10H3zM15 10.5L21 7v10l-6-3.5",
  chip: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
