import type { SceneConfig } from "vlhtrack";
import type { SceneSource } from "../../model/source.ts";
import type { Phrase } from "../../ui/i18n/index.ts";
import type { SENSOR_NAMES } from "../../ui/sensors.ts";

export const CHALLENGE_LABELS = {
  plain: "Plain view",
  "look-alike": "A look-alike",
  camouflage: "Camouflage",
  occlusion: "Behind a wall",
  exit: "Out of the frame",
  light: "Changing light",
  change: "Turning and growing",
  tiny: "Tiny and fast",
  pair: "Two things in the box",
  morph: "A changing target",
} satisfies Record<SceneConfig["challenge"], Phrase>;

export const MAX_SEED = 999_999;

/** The default width and height. Small enough for a frame to render in a few milliseconds. */
const FRAME_SIZE: SceneConfig["size"] = [192, 128];

/** The part of a simulated scene's config that a student chooses. */
export interface SceneChoice {
  challenge: keyof typeof CHALLENGE_LABELS;
  camera: keyof typeof SENSOR_NAMES;
  seed: number;
}

/** The part of a simulated scene's config that the lesson fixes. */
export type ScenePreset = Pick<SceneConfig, "frames" | "tweaks"> & Partial<Pick<SceneConfig, "size">>;

export function isSameScene(a: SceneChoice, b: SceneChoice): boolean {
  return a.challenge === b.challenge && a.camera === b.camera && a.seed === b.seed;
}

export function createSceneSource(
  choice: SceneChoice,
  { frames, tweaks, size = FRAME_SIZE }: ScenePreset,
): SceneSource {
  const { challenge, camera, seed } = choice;
  return {
    kind: "scene",
    name: `sim-${challenge}-${seed}`,
    config: { challenge, camera, seed, size, frames, tweaks },
  };
}
