import { type Remote, wrap } from "comlink";
import { type Bundle, isCrash, messageOf } from "vlhtrack";
import type { CameraFrame, PickedFiles, SequenceMetadata, Source } from "../../model/source.ts";
import { preloadFileMetadata } from "../files/fileMetadata.ts";
import type { Activity, WorkerEvent } from "./protocol.ts";
import type { SequenceWorker } from "./SequenceWorker.ts";

/** `closeIfLarge` terminates a worker whose memory has grown by more than this, or that holds more files than this. */
const MAX_MEMORY_GROWTH_BYTES = 256 * 2 ** 20;
const MAX_RETAINED_FILES = 20_000;

export class WorkerCrashError extends Error {
  readonly workerName: string;

  constructor(workerName: string, cause: string) {
    super(`The ${workerName} stopped unexpectedly (${cause}).`);
    this.workerName = workerName;
  }
}

/** The page's handle on a worker. Calls run one at a time, and reject instead of hanging if the worker crashes. */
export class WorkerClient<Api extends SequenceWorker> {
  readonly #name: string;
  readonly #worker: Worker;
  readonly #api: Remote<Api>;
  #queue: Promise<unknown> = Promise.resolve();
  #rejectCurrentCall?: (error: Error) => void;
  #closeError?: WorkerCrashError;
  #initialMemoryBytes = 0;
  #currentFiles?: { picked: PickedFiles; sequenceNames: string[] };
  #currentSequence?: { source: Source | CameraFrame; metadata: SequenceMetadata };

  private constructor(name: string, onActivity?: (activity: Activity) => void) {
    this.#name = name;
    this.#worker = new Worker(new URL(`${name}.js`, import.meta.url), { type: "module", name });
    this.#api = wrap(this.#worker);
    this.#worker.addEventListener("error", (event) =>
      this.close(event.message?.replace(/^Uncaught (Error: )?/, "") || "its script did not load"),
    );
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Partial<WorkerEvent>>) => {
      if (data.activity) onActivity?.(data.activity);
    });
  }

  /** Starts the worker `${name}.js`, instantiates `bundle` in it and runs `prepare`. On failure it is terminated. */
  static async start<Api extends SequenceWorker>(
    name: string,
    bundle: Bundle,
    options: {
      prepare?: (api: Remote<Api>) => Promise<void>;
      onActivity?: (activity: Activity) => void;
    } = {},
  ): Promise<WorkerClient<Api>> {
    const client = new WorkerClient<Api>(name, options.onActivity);
    try {
      await client.call(async (api) => {
        await client.#baseApi.instantiate(bundle);
        await client.#watchForTermination();
        await options.prepare?.(api);
        client.#initialMemoryBytes = await client.#baseApi.getMemoryBytes();
      });
      return client;
    } catch (error) {
      client.close(messageOf(error));
      throw error;
    }
  }

  get isAlive(): boolean {
    return !this.#closeError;
  }

  /** Runs `task` once all earlier calls have settled. */
  call<T>(task: (api: Remote<Api>) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.#runTask(task));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Like `call`, but first opens `source` in the worker unless it is already open. */
  callWithSource<T>(
    source: Source | CameraFrame,
    task: (api: Remote<Api>, metadata: SequenceMetadata) => Promise<T>,
  ): Promise<T> {
    return this.call(async (api) => {
      if (this.#currentSequence?.source !== source) {
        this.#currentSequence = undefined;
        this.#currentSequence = { source, metadata: await this.#postSource(source) };
      }
      return task(api, this.#currentSequence.metadata);
    });
  }

  openSource(source: Source): Promise<SequenceMetadata> {
    return this.callWithSource(source, async (_, metadata) => metadata);
  }

  listSequenceNames(picked: PickedFiles): Promise<string[]> {
    return this.call(() => this.#postFiles(picked));
  }

  /** Terminates the worker. The current call and all later ones reject with a `WorkerCrashError` that names `cause`. */
  close(cause: string): void {
    this.#closeError ??= new WorkerCrashError(this.#name, cause);
    this.#worker.terminate();
    this.#rejectCurrentCall?.(this.#closeError);
  }

  /**
   * Terminates the worker after all earlier calls, if it holds much memory. WebAssembly memory never shrinks, so
   * nothing else returns it to the system. It never rejects.
   */
  closeIfLarge(): Promise<void> {
    return this.call(async () => {
      const growthBytes = (await this.#baseApi.getMemoryBytes()) - this.#initialMemoryBytes;
      const fileCount = this.#currentFiles?.picked.files.length ?? 0;
      if (growthBytes <= MAX_MEMORY_GROWTH_BYTES && fileCount <= MAX_RETAINED_FILES) return;
      this.#currentFiles = undefined;
      this.#currentSequence = undefined;
      this.close("its memory was released");
    }).catch(() => undefined);
  }

  /** A worker that the browser terminates fires no event, but its Web Locks are released. */
  async #watchForTermination(): Promise<void> {
    const lockName = `vlhtrack-worker-${Math.random()}`;
    if (await this.#baseApi.holdLock(lockName))
      navigator.locks.request(lockName, () => this.close("it was ended")).catch(() => undefined);
  }

  // TypeScript cannot resolve the members of Remote<Api> while Api is generic.
  get #baseApi(): Remote<SequenceWorker> {
    return this.#api as unknown as Remote<SequenceWorker>;
  }

  async #postSource(source: Source | CameraFrame): Promise<SequenceMetadata> {
    if (source.kind !== "files") return this.#baseApi.open(source);
    const { picked, ...request } = source;
    await this.#postFiles(picked);
    return this.#baseApi.open(request);
  }

  // A whole benchmark has about 100,000 File objects, so each set is posted only once.
  async #postFiles(picked: PickedFiles): Promise<string[]> {
    if (this.#currentFiles?.picked !== picked) {
      await preloadFileMetadata(picked.files);
      this.#currentFiles = { picked, sequenceNames: await this.#baseApi.openFiles(picked) };
    }
    return this.#currentFiles.sequenceNames;
  }

  #runTask<T>(task: (api: Remote<Api>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#closeError) throw this.#closeError;
      this.#rejectCurrentCall = reject;
      task(this.#api).then(resolve, (error) =>
        isCrash(error) ? this.close(messageOf(error)) : reject(error),
      );
    });
  }
}

export type WorkerProvider<Api extends SequenceWorker> = () => Promise<WorkerClient<Api>>;

/**
 * Returns a provider of one shared, live worker. It calls `startWorker` again after a failed start, a crash, or a
 * `releaseMemory` that terminated the worker.
 */
export function createWorkerProvider<Api extends SequenceWorker>(
  startWorker: () => Promise<WorkerClient<Api>>,
): WorkerProvider<Api> & { releaseMemory(): void } {
  let client: WorkerClient<Api> | undefined;
  let pendingStart: Promise<WorkerClient<Api>> | undefined;
  let pendingRelease: Promise<void> | undefined;
  const getWorker = async (): Promise<WorkerClient<Api>> => {
    // A caller must not receive a worker that is about to be terminated.
    while (pendingRelease) await pendingRelease;
    if (client?.isAlive) return client;
    pendingStart ??= startWorker().finally(() => {
      pendingStart = undefined;
    });
    client = await pendingStart;
    return client;
  };
  const releaseMemory = (): void => {
    pendingRelease ??= client?.closeIfLarge().finally(() => {
      pendingRelease = undefined;
    });
  };
  return Object.assign(getWorker, { releaseMemory });
}
