import type { Remote } from "comlink";
import type { Rect, SceneConfig, SequenceInfo } from "vlhtrack";
import type { Keyframe } from "../../model/results.ts";
import type { SceneSource, SequenceMetadata, Source } from "../../model/source.ts";
import type { PackedCube } from "../../services/workers/protocol.ts";
import type { WorkerProvider } from "../../services/workers/WorkerClient.ts";
import { clamp, type Point } from "../../ui/frame/geometry.ts";
import type { Settings } from "./settings.ts";
import type { ExperimentWorker } from "./workers/ExperimentWorker.ts";

type WorkerCall<T> = (api: Remote<ExperimentWorker>) => Promise<T>;

interface ClipOptions {
  source: Source;
  metadata: Pick<SequenceMetadata, "info" | "groundTruth">;
  /** The first frame and the target's box on it. */
  keyframe: Keyframe | undefined;
  maxFrameCount: number;
}

/** The range of a sequence's frames that a lesson runs on. Its methods number frames from 1, at `firstFrame`. */
export class Clip {
  readonly source: Source;
  readonly info: SequenceInfo;
  /** The number, in the sequence, of the clip's frame 1. */
  readonly firstFrame: number;
  readonly frameCount: number;
  /** The target on frame 1. Without a keyframe, a box in the centre of the frame. */
  readonly box: Rect;
  /** A row for each frame, or undefined if the ground truth does not cover the clip. */
  readonly groundTruth: (Rect | null)[] | undefined;
  readonly #getWorker: WorkerProvider<ExperimentWorker>;
  readonly #cache = new Map<string, Promise<unknown>>();
  #lastVariant?: { key: string; clip: Clip };

  constructor(getWorker: WorkerProvider<ExperimentWorker>, options: ClipOptions) {
    const { source, metadata, keyframe, maxFrameCount } = options;
    const { width, height, frames } = metadata.info;
    this.#getWorker = getWorker;
    this.source = source;
    this.info = metadata.info;
    this.firstFrame = keyframe?.frame ?? 1;
    this.frameCount = Math.min(maxFrameCount, frames - this.firstFrame + 1);
    this.box = keyframe?.box ?? { x: width / 4, y: height / 4, w: width / 2, h: height / 2 };
    const rows = metadata.groundTruth.slice(this.firstFrame - 1, this.firstFrame - 1 + this.frameCount);
    this.groundTruth = rows.length === this.frameCount && rows[0] ? rows : undefined;
  }

  static async fromScene(getWorker: WorkerProvider<ExperimentWorker>, source: SceneSource): Promise<Clip> {
    const metadata = await (await getWorker()).openSource(source);
    const box = metadata.groundTruth[0];
    const keyframe = box ? { frame: 1, box } : undefined;
    return new Clip(getWorker, { source, metadata, keyframe, maxFrameCount: source.config.frames });
  }

  /** Returns a clip of this simulated scene with `changes` applied to its config. The last one is cached. */
  async getVariant(changes: Partial<SceneConfig>): Promise<Clip> {
    const source = this.source as SceneSource;
    const config = { ...source.config, ...changes };
    const key = JSON.stringify(config);
    if (this.#lastVariant?.key !== key)
      this.#lastVariant = { key, clip: await Clip.fromScene(this.#getWorker, { ...source, config }) };
    return this.#lastVariant.clip;
  }

  /** Runs `call` on the lessons' worker with this clip's source open. The worker uses the sequence's frame numbers. */
  async callWorker<T>(call: WorkerCall<T>): Promise<T> {
    return (await this.#getWorker()).callWithSource(this.source, call);
  }

  /** As `callWorker`, but caches a successful result under `key`. */
  callCached<T>(key: string, call: WorkerCall<T>): Promise<T> {
    if (!this.#cache.has(key)) {
      const result = this.callWorker(call);
      result.catch(() => this.#cache.delete(key));
      this.#cache.set(key, result);
    }
    return this.#cache.get(key) as Promise<T>;
  }

  decodeFrame(frame: number): Promise<PackedCube> {
    return this.callWorker((api) => api.decodeFrame(this.firstFrame + frame - 1));
  }

  renderFrame(frame: number): Promise<ImageData> {
    return this.callCached(`frame ${frame}`, (api) => api.renderFrame(this.firstFrame + frame - 1));
  }

  /** Returns a thumbnail of frame 1 for each of `bands`. */
  async renderThumbnails(bands: number[]): Promise<Map<number, ImageData>> {
    const renderEntry = async (band: number) =>
      [
        band,
        await this.callCached(`band ${band}`, (api) => api.renderThumbnail(this.firstFrame, band)),
      ] as const;
    return new Map(await Promise.all(bands.map(renderEntry)));
  }

  /** Returns the pixel of the frame that is nearest to a point. */
  clampPoint({ x, y }: Point): Point {
    const { width, height } = this.info;
    return { x: Math.floor(clamp(x, 0, width - 1)), y: Math.floor(clamp(y, 0, height - 1)) };
  }

  /** Clamps `settings` to this clip's size and band count. They may come from a link to another scene. */
  clampSettings(settings: Settings): Settings {
    const { width, height, bands } = this.info;
    const { spot, box } = settings;
    return {
      ...settings,
      band: Math.min(settings.band, bands - 1),
      spot: spot && this.clampPoint(spot),
      box: box && {
        x: clamp(box.x, 0, width - 1),
        y: clamp(box.y, 0, height - 1),
        w: clamp(box.w, 1, width),
        h: clamp(box.h, 1, height),
      },
    };
  }
}
