import type { Rect } from "vlhtrack";
import type { Point } from "../../ui/frame/geometry.ts";
import type { Phrase } from "../../ui/i18n/index.ts";

/** All that a student can change. Each lesson uses a subset. The keys are lesson link parameters, and must not change. */
export interface Settings {
  band: number;
  /** A pixel of the frame; null until the student picks one. */
  spot: Point | null;
  kelvin: number;
  strength: number;
  k: number;
  text: string;
  frame: number;
  alpha: number;
  /** Null until the student moves it. */
  box: Rect | null;
  /** The colours of the target and the background. If empty, the seed determines them. */
  target: string;
  ground: string;
  noise: number;
  motion: number;
  occluder: boolean;
  length: number;
}

export type SettingName = keyof Settings;

export const DEFAULT_SETTINGS: Settings = {
  band: 0,
  spot: null,
  kelvin: 5000,
  strength: 1,
  k: 8,
  text: "",
  frame: 1,
  alpha: 0.7,
  box: null,
  target: "",
  ground: "",
  noise: 1,
  motion: 1,
  occluder: false,
  length: 40,
};

/** The settings that could reveal a scene's content. */
export const SCENE_SPECIFIC_SETTINGS: SettingName[] = ["band", "spot", "text", "frame", "box"];

export const MAX_TEXT_LENGTH = 200;

export const COLOURS = [
  "red",
  "orange",
  "yellow",
  "green",
  "cyan",
  "blue",
  "purple",
  "pink",
  "brown",
  "white",
  "grey",
  "black",
] as const satisfies Phrase[];

export type Control =
  | { kind: "slider"; label: Phrase; min: number; max: number; step: number; unit?: string }
  | { kind: "colour" | "checkbox"; label: Phrase }
  | { kind: "text" }
  | { kind: "coordinates"; keys: string[] };

export const CONTROLS: Record<SettingName, Control> = {
  band: { kind: "slider", label: "Band", min: 0, max: 1023, step: 1 },
  spot: { kind: "coordinates", keys: ["x", "y"] },
  kelvin: { kind: "slider", label: "Colour of the light", min: 2000, max: 10_000, step: 100, unit: " K" },
  strength: { kind: "slider", label: "Brightness", min: 0.1, max: 2, step: 0.05, unit: "×" },
  k: { kind: "slider", label: "Groups, K", min: 1, max: 12, step: 1 },
  text: { kind: "text" },
  frame: { kind: "slider", label: "Frame", min: 1, max: 120, step: 1 },
  alpha: { kind: "slider", label: "α, the share of the old template kept", min: 0, max: 1, step: 0.05 },
  box: { kind: "coordinates", keys: ["x", "y", "w", "h"] },
  target: { kind: "colour", label: "Target’s material" },
  ground: { kind: "colour", label: "Ground’s material" },
  noise: { kind: "slider", label: "Sensor noise", min: 0, max: 10, step: 0.5, unit: "×" },
  motion: { kind: "slider", label: "Motion", min: 0, max: 2, step: 0.1, unit: "×" },
  occluder: { kind: "checkbox", label: "A wall hides it half-way" },
  length: { kind: "slider", label: "Length in frames", min: 10, max: 120, step: 10 },
};
