import { bandClusters, bandSelection } from "./bands.ts";
import { materials, mosaic } from "./cube.ts";
import { ablation, scoring } from "./evaluation.ts";
import { grounding } from "./grounding.ts";
import type { Lesson, TopicLesson } from "./lesson.ts";
import { fusion, templates } from "./network.ts";

const sandbox: TopicLesson<"sandbox"> = {
  id: "sandbox",
  topic: "sandbox",
  shortTitle: "Sandbox",
  title: "Make a scene of your own",
  introduction:
    "Choose the materials, the camera and the light, and try to make a scene that beats the tracker. Then track it, or download it as a HOT folder.",
  scene: { challenge: "plain", camera: "vis", seed: 6 },
  preset: { frames: 40 },
  settings: {
    target: "",
    ground: "",
    kelvin: 5000,
    strength: 1,
    noise: 1,
    motion: 1,
    length: 40,
    occluder: false,
    frame: 1,
  },
  controls: ["target", "ground", "kelvin", "strength", "noise", "motion", "length", "occluder"],
};

export const LESSONS = [
  mosaic,
  materials,
  bandClusters,
  bandSelection,
  fusion,
  templates,
  ablation,
  scoring,
  grounding,
] as const;

export const COURSE: readonly [Lesson, ...Lesson[]] = [...LESSONS, sandbox];
