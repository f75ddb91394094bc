import { signal } from "@preact/signals";
import {
  Bundles,
  chooseCpu,
  chooseDevice,
  type DeviceChoice,
  type DeviceName,
  GROUNDING_PARTS,
  messageOf,
  startWithFallback,
  Weights,
} from "vlhtrack";
import { createDeviceTimingStore } from "../services/storage/deviceTimings.ts";
import type { SequenceWorker } from "../services/workers/SequenceWorker.ts";
import type { TrackerWorker } from "../services/workers/TrackerWorker.ts";
import type { ViewerWorker } from "../services/workers/ViewerWorker.ts";
import { createWorkerProvider, WorkerClient } from "../services/workers/WorkerClient.ts";
import { t } from "../ui/i18n/index.ts";
import type { ActivityStore } from "./activity.ts";
import { chooseFasterDevice } from "./fasterDevice.ts";

interface EngineDependencies {
  activity: ActivityStore;
  /** A URL beside the `wasm/` and `weights/` directories. */
  assetsUrl: string;
  forcedDevice: DeviceName | undefined;
}

/** Selects the device, starts workers on it, and owns the shared viewer and tracker workers. */
export class EngineStore {
  /** The device that is in use or starting. */
  readonly device = signal<DeviceChoice | undefined>(undefined);
  /** Why `getTrackerWorker` could not load the model. */
  readonly modelError = signal<string | undefined>(undefined);
  readonly deviceTimings = createDeviceTimingStore();
  /** Shared by concurrent starts, which would disturb each other's timings. */
  #deviceComparison?: Promise<DeviceChoice>;
  readonly #activity: ActivityStore;
  readonly #forcedDevice: DeviceName | undefined;
  readonly #bundles: Bundles;
  readonly #weightsUrl: string;

  constructor({ activity, assetsUrl, forcedDevice }: EngineDependencies) {
    this.#activity = activity;
    this.#forcedDevice = forcedDevice;
    this.#weightsUrl = new URL("weights/", assetsUrl).href;
    this.#bundles = new Bundles(new URL("wasm/", assetsUrl), (progress) => {
      // The viewer may download a bundle after the model has failed to load. Nothing would end that activity.
      if (activity.current.peek()) activity.report(progress);
    });
  }

  /** Resolves to the shared viewer worker, and restarts it after a crash. */
  readonly getViewerWorker = createWorkerProvider(() => this.startSequenceWorker());

  /** Resolves to the shared tracker worker, and restarts it after a crash. A failure also sets `modelError`. */
  readonly getTrackerWorker = createWorkerProvider(() => {
    this.modelError.value = undefined;
    return this.startTrackerWorker().catch((error) => {
      this.modelError.value = messageOf(error);
      throw error;
    });
  });

  /** Starts the worker `${name}.js`, which needs no model. The caller closes it. */
  async startSequenceWorker<Api extends SequenceWorker = ViewerWorker>(
    name = "viewer",
  ): Promise<WorkerClient<Api>> {
    // Any bundle can decode frames, so this reuses the tracker's. Frames stay viewable if that device fails.
    const choice =
      this.device.peek() ??
      (await chooseDevice(this.#forcedDevice).catch((error) => chooseCpu(messageOf(error))));
    // Before the tracker has fallen back to the CPU, `choice` may name a bundle that the site does not have.
    const bundle = await startWithFallback(choice, (available) => this.#bundles.get(available.bundle));
    return WorkerClient.start<Api>(name, bundle);
  }

  /** Starts a tracker worker and loads the model into it. The caller closes it. */
  async startTrackerWorker(): Promise<WorkerClient<TrackerWorker>> {
    this.#activity.report({ stage: "device" });
    try {
      const preferred = this.device.peek() ?? (await this.#chooseDevice());
      return await startWithFallback(preferred, (choice) => {
        this.device.value = choice;
        return this.#startTrackerOn(choice);
      });
    } finally {
      this.#activity.report(undefined);
    }
  }

  async #startTrackerOn(choice: DeviceChoice): Promise<WorkerClient<TrackerWorker>> {
    return WorkerClient.start<TrackerWorker>("tracker", await this.#bundles.get(choice.bundle), {
      prepare: (api) => api.loadModel(choice, this.#weightsUrl),
      onActivity: (activity) => this.#activity.report(activity),
    });
  }

  async #chooseDevice(): Promise<DeviceChoice> {
    const choice = await chooseDevice(this.#forcedDevice);
    if (choice.device === "cpu" || choice.forced) return choice;
    const cpu = await chooseCpu("");
    this.#deviceComparison ??= chooseFasterDevice(choice, cpu, {
      environment: `${navigator.userAgent} ${this.#weightsUrl}`,
      store: this.deviceTimings,
      measureFrame: async (candidate) => {
        const worker = await this.#startTrackerOn(candidate);
        return worker.call((api) => api.measureFrame()).finally(() => worker.close("it has been timed"));
      },
    });
    return this.#deviceComparison;
  }

  /** Loads the model before it is needed. A failure is reported through `modelError`. */
  preloadModel(): void {
    this.getTrackerWorker().catch(() => undefined);
  }

  /** Downloads the grounding weights into the cache. Unlike a download in the tracker worker, it blocks no call. */
  prefetchGrounding(
    onBytes: (bytes: { loaded: number; total: number }) => void,
    cancelled: AbortSignal,
  ): Promise<void> {
    return new Weights(new URL(this.#weightsUrl)).prefetch(GROUNDING_PARTS, onBytes, cancelled);
  }

  /** Terminates each shared worker that a closed sequence has made large. It restarts when it is next needed. */
  releaseMemory(): void {
    this.getViewerWorker.releaseMemory();
    this.getTrackerWorker.releaseMemory();
  }

  /** Makes later workers use the CPU, unless WebGPU was forced. Resolves to true if the device changed. */
  async fallBackToCpu(): Promise<boolean> {
    const current = this.device.peek();
    if (current?.device !== "webgpu" || current.forced) return false;
    this.device.value = await chooseCpu(t("The GPU kept failing."));
    return true;
  }
}
