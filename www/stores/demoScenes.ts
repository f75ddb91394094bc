import { signal } from "@preact/signals";
import type { Rect, SceneConfig } from "vlhtrack";
import type { SceneSource } from "../model/source.ts";
import { createTarget } from "../model/target.ts";
import type { Phrase } from "../ui/i18n/index.ts";
import { coalesce } from "./coalesce.ts";
import type { EngineStore } from "./engine.ts";
import type { WorkspaceStore } from "./workspace.ts";

export interface DemoScene {
  title: Phrase;
  summary: Phrase;
  source: SceneSource;
  /** If set, the scene starts from this phrase instead of its first box. */
  text?: string;
}

/** Saved work is keyed by a hash of the config's JSON, so the order of its keys must not change. */
function createSource(
  challenge: SceneConfig["challenge"],
  camera: SceneConfig["camera"],
  seed: number,
): SceneSource {
  return {
    kind: "scene",
    name: `sim-${challenge}-${seed}`,
    config: { challenge, camera, seed, frames: 60, size: [384, 216] },
  };
}

/** The seeds were selected because the tracker does well on them. They are demos, not measurements. */
export const DEMO_SCENES: DemoScene[] = [
  {
    title: "A look-alike",
    summary: "A twin of the same colour and another material crosses its path.",
    source: createSource("look-alike", "vis", 9),
  },
  {
    title: "Camouflage",
    summary: "It has the colour of the ground, but not its spectrum.",
    source: createSource("camouflage", "nir", 0),
  },
  {
    title: "Occlusion",
    summary: "It passes behind a wall and must be found again.",
    source: createSource("occlusion", "rednir", 3),
  },
  {
    title: "A change of light",
    summary: "The light changes colour and strength as it moves.",
    source: createSource("light", "vis", 1),
  },
  {
    title: "From words",
    summary: "No box, only “the blue starfish”. It asks before a larger download.",
    source: createSource("plain", "vis", 3),
    text: "the blue starfish",
  },
];

/** The simulated scenes of the welcome screen. */
export class DemoSceneStore {
  /** The first frame and first box of each scene that has been rendered. */
  readonly thumbnails = signal(new Map<DemoScene, { image: ImageData; box: Rect | null | undefined }>());
  readonly #engine: EngineStore;
  readonly #workspace: WorkspaceStore;

  constructor(engine: EngineStore, workspace: WorkspaceStore) {
    this.#engine = engine;
    this.#workspace = workspace;
  }

  /** Renders the missing thumbnails. It stops when the user opens a sequence, which needs the same worker. */
  readonly renderThumbnails = coalesce(async () => {
    for (const scene of DEMO_SCENES) {
      // The status bar reports a bundle that failed to download.
      const viewer = await this.#engine.getViewerWorker().catch(() => undefined);
      if (!viewer || this.#workspace.opening.value || this.#workspace.selection.value) return;
      if (this.thumbnails.value.has(scene)) continue;
      const thumbnail = await viewer
        .callWithSource(scene.source, async (api, { groundTruth }) => ({
          image: await api.renderFrame(1),
          box: scene.text ? null : groundTruth[0],
        }))
        .catch(() => undefined);
      if (thumbnail) this.thumbnails.value = new Map(this.thumbnails.value).set(scene, thumbnail);
    }
  });

  /** Opens a scene and tracks it, or plays it if its saved results are complete. */
  async runScene({ source, text }: DemoScene): Promise<void> {
    const sequence = (await this.#workspace.openScene(source)) && this.#workspace.sequence.value;
    if (!sequence) return;
    const { targets, restore, search } = sequence;
    if (text && !restore.hasSavedWork)
      targets.reset([{ ...createTarget(1), text: search.text.value || text }]);
    if (search.needsBox.value) return search.find({ tracksBest: true });
    sequence.tracking.trackRemaining(1);
    if (sequence.phase.value === "done") sequence.playback.togglePlaying();
  }
}
