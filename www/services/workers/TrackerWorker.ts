import { transfer } from "comlink";
import {
  type DeviceChoice,
  Embeddings,
  type FoundObject,
  getErrorDetail,
  isCrash,
  lend,
  loadModel,
  type Model,
  messageOf,
  type PromptPoint,
  type Rect,
  type SearchOptions,
  type Target,
  type Tracker,
  type Wasm,
  Weights,
} from "vlhtrack";
import { packMask } from "../../model/mask.ts";
import type { SequenceMetadata } from "../../model/source.ts";
import { Grounder } from "./Grounder.ts";
import type {
  Activity,
  CustomWeights,
  FrameEstimate,
  InitOptions,
  InitResult,
  OpenRequest,
  PackedCube,
  WorkerEvent,
} from "./protocol.ts";
import { requireLoaded, SequenceWorker } from "./SequenceWorker.ts";

const MAX_CUSTOM_WEIGHTS_BYTES = 10e6;
const BENCHMARK_DURATION_MS = 3000;
const COMPARISON_DURATION_MS = 300;

/** What other code in the tracker's worker needs to run trackers of its own. */
export interface ModelRuntime {
  wasm: Wasm;
  model: Model;
  embeddings: Embeddings;
  grounder: Grounder;
}

function reportActivity(activity: Activity): void {
  postMessage({ activity } satisfies WorkerEvent);
}

/** Owns the model, and one tracker per target id. */
export class TrackerWorker extends SequenceWorker {
  #model?: Model;
  #grounder?: Grounder;
  #createModel?: (adapters?: Uint8Array) => Promise<{ model: Model; grounder: Grounder }>;
  /** The `CustomWeights.id` of `#model`; undefined for the built-in weights. */
  #weightsId: number | undefined;
  #embeddings?: Embeddings;
  readonly #trackers = new Map<number, Tracker>();
  /** The most recently previewed target. It holds a whole cube, so only one is cached. */
  #cachedTarget?: { key: string; target: Target; namedDescription?: string };

  async loadModel(choice: DeviceChoice, weightsUrl: string): Promise<void> {
    const weights = new Weights(new URL(weightsUrl));
    this.#createModel = async (adapters) => {
      const model = await loadModel(this.wasm, choice, weights, reportActivity, adapters);
      return { model, grounder: new Grounder(this.wasm, model, weights, reportActivity) };
    };
    ({ model: this.#model, grounder: this.#grounder } = await this.#createModel());
    this.#embeddings = new Embeddings(this.wasm, weights, reportActivity);
  }

  /** For use inside the worker only. The model is replaced when the weights change, so do not retain the result. */
  getRuntime(): ModelRuntime {
    return {
      wasm: this.wasm,
      model: requireLoaded(this.#model, "model"),
      embeddings: requireLoaded(this.#embeddings, "model"),
      grounder: requireLoaded(this.#grounder, "model"),
    };
  }

  override open(request: OpenRequest): Promise<SequenceMetadata> {
    this.#freeCachedTarget();
    this.#grounder?.freeSearch();
    return super.open(request);
  }

  /** Excludes the grounding model, so that it does not make the page restart this worker for each sequence. */
  override async getMemoryBytes(): Promise<number> {
    return (await super.getMemoryBytes()) - (this.#grounder?.memoryBytes ?? 0);
  }

  /** Returns the number of bytes that `loadGrounding` would download. */
  countMissingGroundingBytes(): Promise<number> {
    return this.getRuntime().grounder.countMissingBytes();
  }

  /** The only call that may download the grounding weights. */
  loadGrounding(): Promise<void> {
    return this.getRuntime().grounder.load();
  }

  /** Returns up to three objects on `frame` that `text` describes, best first. */
  async findObjects(frame: number, text: string, options: SearchOptions): Promise<FoundObject[]> {
    const { grounder } = this.getRuntime();
    // A change of weights may have replaced the model since `loadGrounding`.
    await grounder.loadIfCached();
    const readCube = () => this.frameSource.readCube(frame);
    return grounder.findObjects({ key: `frame ${frame}`, readCube }, text, options);
  }

  /** Returns what `initTracker` would, without creating a tracker. For a repeated box, only the text encoder runs. */
  async previewTarget(options: InitOptions): Promise<InitResult> {
    const { target, embedding, result } = await this.#prepareTarget(options, false);
    return { ...result, bands: target.bands(embedding) };
  }

  /** Creates the tracker of `targetId`, replacing any earlier one. */
  async initTracker(options: InitOptions, targetId: number): Promise<InitResult> {
    const { target, embedding, result } = await this.#prepareTarget(options, true);
    const tracker = await this.wasm.Tracker.init(target, embedding, {
      mode: options.mode,
      bands: options.bands,
    });
    if (result.usesGrounding) tracker.setPhrase(result.description);
    this.#freeCachedTarget();
    this.freeTracker(targetId);
    this.#trackers.set(targetId, tracker);
    return { ...result, bands: tracker.bands() };
  }

  /** Returns the state of the tracker of `targetId`, for `restoreTracker`. */
  async saveTracker(targetId: number): Promise<Uint8Array> {
    const state = await this.#getTracker(targetId).saveState();
    return transfer(state, [state.buffer]);
  }

  /** Prepares to replay a run that used grounding. Resolves to false if that would need a download. */
  async restoreGrounding(weights: CustomWeights | undefined): Promise<boolean> {
    if (weights?.id !== this.#weightsId) await this.#switchWeights(weights);
    return this.getRuntime().grounder.loadIfCached();
  }

  /** Replaces the tracker of `targetId`. Rejects if `state` is damaged, or is from another build or other weights. */
  async restoreTracker(
    state: Uint8Array,
    weights: CustomWeights | undefined,
    targetId: number,
  ): Promise<void> {
    if (weights?.id !== this.#weightsId) await this.#switchWeights(weights);
    const tracker = this.wasm.Tracker.restoreState(this.getRuntime().model, state);
    this.freeTracker(targetId);
    this.#trackers.set(targetId, tracker);
  }

  freeTracker(targetId: number): void {
    this.#trackers.get(targetId)?.free();
    this.#trackers.delete(targetId);
  }

  /** Returns the candidate boxes of the object at `points`, best first. */
  findBoxesAt(frame: number, points: PromptPoint[]): Promise<Rect[]> {
    return this.withFrame(frame, (cube) => this.getRuntime().model.boxesAt(cube, points));
  }

  /** Tracks `frame` for each of `targetIds`, and transfers the cube's buffer back for reuse. */
  updateTrackers(
    frame: number,
    { values, layout }: PackedCube,
    targetIds: number[],
  ): Promise<{ estimates: FrameEstimate[]; buffer: Float32Array }> {
    return lend(this.wasm.Cube.rebuild(values, layout), async (cube) => {
      const estimates: FrameEstimate[] = [];
      for (const targetId of targetIds) {
        const tracker = this.#getTracker(targetId);
        const { mask, ...estimate } = await this.#withFrameName(frame, tracker.update(cube));
        const groundTruthBox = this.frameSource.metadata.groundTruth[frame - 1] ?? null;
        const [iou = null] = this.wasm.overlaps([estimate.box], [groundTruthBox]);
        estimates.push({
          ...estimate,
          mask: mask ? packMask(mask) : null,
          iou,
          bands: tracker.bands().selected,
        });
      }
      return transfer({ estimates, buffer: values }, [values.buffer]);
    });
  }

  /** Returns the median milliseconds of a network frame. */
  measureFrame(): Promise<number> {
    return this.getRuntime().model.measureFrame(COMPARISON_DURATION_MS);
  }

  /** Returns a report of this device's speed. It includes grounding if that model has been downloaded. */
  async runBenchmark(): Promise<string> {
    const { model, grounder } = this.getRuntime();
    await grounder.loadIfCached();
    return model.runBenchmark(BENCHMARK_DURATION_MS);
  }

  /** Existing trackers keep the model that they were initialised with. An invalid file leaves the model unchanged. */
  async #switchWeights(weights: CustomWeights | undefined): Promise<void> {
    const createModel = async () => {
      if (weights && weights.file.size > MAX_CUSTOM_WEIGHTS_BYTES)
        throw new Error("it is over 10 MB, so it is not from `vlhtrack train`");
      const adapters = weights && new Uint8Array(await weights.file.arrayBuffer());
      return requireLoaded(this.#createModel, "model")(adapters);
    };
    const { model, grounder } = await prefixErrors(
      weights?.file.name ?? "the built-in weights",
      createModel(),
    );
    this.#freeCachedTarget();
    this.#grounder?.freeSearch();
    this.#model?.free();
    this.#model = model;
    this.#grounder = grounder;
    this.#weightsId = weights?.id;
  }

  /** Segments the target and embeds its description. The embedding is stored only if `persistEmbedding` is set. */
  async #prepareTarget(
    options: InitOptions,
    persistEmbedding: boolean,
  ): Promise<{ target: Target; embedding: Float32Array; result: Omit<InitResult, "bands"> }> {
    const { frame, box, text, weights } = options;
    if (weights?.id !== this.#weightsId) await this.#switchWeights(weights);
    const { model, embeddings, grounder } = this.getRuntime();
    const usesGrounding = Boolean(options.usesGrounding) && (await grounder.loadIfCached());
    const key = JSON.stringify([frame, box, weights?.id]);
    if (this.#cachedTarget?.key !== key) {
      this.#freeCachedTarget();
      reportActivity({ stage: "target" });
      const target = await this.withFrame(frame, (cube) => this.#withFrameName(frame, model.mark(cube, box)));
      this.#cachedTarget = { key, target };
    }
    const { target } = this.#cachedTarget;
    let { measuredDescription } = options;
    if (usesGrounding && !text && !measuredDescription) {
      reportActivity({ stage: "target" });
      this.#cachedTarget.namedDescription ??= await target.describe();
      measuredDescription = this.#cachedTarget.namedDescription;
    }
    measuredDescription ??= target.description();
    const description = text || measuredDescription;
    const embedding = await embeddings.of(description, persistEmbedding);
    return {
      target,
      embedding,
      result: {
        description,
        measuredDescription,
        isBlank: target.isBlank(),
        usesGrounding,
        mask: packMask(target.mask()),
      },
    };
  }

  #getTracker(targetId: number): Tracker {
    return requireLoaded(this.#trackers.get(targetId), `tracker for target ${targetId}`);
  }

  #freeCachedTarget(): void {
    this.#cachedTarget?.target.free();
    this.#cachedTarget = undefined;
  }

  #withFrameName<T>(frame: number, promise: Promise<T>): Promise<T> {
    return prefixErrors(this.frameSource.getFrameName(frame), promise);
  }
}

/** Prefixes the message of a rejection with `fileName`. The model receives bytes and cubes, so it cannot name files. */
async function prefixErrors<T>(fileName: string, promise: Promise<T>): Promise<T> {
  try {
    return await promise;
  } catch (error) {
    if (isCrash(error)) throw error;
    throw Object.assign(new Error(`${fileName}: ${messageOf(error)}`), { detail: getErrorDetail(error) });
  }
}
