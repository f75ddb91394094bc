import { type Remote, wrap } from "comlink";
import type { EngineServer, ProgressMessage } from "./engineServer.ts";
import { isCrash, WorkerError } from "./errors.ts";
import type { OnProgress } from "./progress.ts";

/** Owns the package's worker. Calls reject instead of hanging if it crashes or is terminated. */
export class EngineClient {
  // Bundlers find the worker's script only in exactly this form.
  readonly #worker = new Worker(new URL("./worker.js", import.meta.url), {
    type: "module",
    name: "vlhtrack",
  });
  readonly #server = wrap<EngineServer>(this.#worker);
  readonly #pendingRejecters = new Set<(error: Error) => void>();
  #terminationError?: Error;

  constructor(onProgress?: OnProgress) {
    this.#worker.addEventListener("error", (event) =>
      this.terminate(new WorkerError(event.message || "its script, worker.js, did not load")),
    );
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Partial<ProgressMessage>>) => {
      if (data.progress) onProgress?.(data.progress);
    });
  }

  /** Runs `request` on the worker. A crash terminates the worker, whose memory can no longer be trusted. */
  call<T>(request: (server: Remote<EngineServer>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#terminationError) throw this.#terminationError;
      this.#pendingRejecters.add(reject);
      request(this.#server)
        .then(resolve, (error) => (isCrash(error) ? this.terminate(error) : reject(error)))
        .finally(() => this.#pendingRejecters.delete(reject));
    });
  }

  /** Terminates the worker. Every pending and later call rejects with the first `error` that was passed. */
  terminate(error: Error): void {
    this.#terminationError ??= error;
    this.#worker.terminate();
    for (const reject of this.#pendingRejecters) reject(this.#terminationError);
    this.#pendingRejecters.clear();
  }
}
