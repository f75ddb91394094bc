import type { ErrorDetail } from "./wasm.ts";

/** A download failed or was truncated. A retry may succeed. */
export class DownloadError extends Error {
  override name = "DownloadError";
  /** The HTTP status, if a response was received. */
  readonly status?: number;

  constructor(url: URL, cause: string, status?: number) {
    super(`Could not download ${url.pathname.split("/").at(-1)}: ${cause}.`);
    this.status = status;
  }
}

/** The server has no such bundle, as when a site is served before all of its bundles are built. */
export class MissingBundleError extends DownloadError {
  constructor(url: URL) {
    super(url, "the server answered 404", 404);
  }
}

/** The GPU reported an error or was lost, so none of its later results can be trusted. */
export class GpuError extends Error {
  override name = "GpuError";

  constructor(cause: string) {
    super(`The GPU failed: ${cause.trim()}`);
  }
}

/** The package's worker did not start, or threw outside any call. */
export class WorkerError extends Error {
  override name = "WorkerError";

  constructor(cause: string) {
    super(`The vlhtrack worker stopped: ${cause}`);
  }
}

// These functions do not test the subclass, because an error loses its prototype when it is posted from a worker.

/** Returns true if `error` is a failed or truncated download, so that a retry may succeed. */
export function isDownloadError(error: unknown): boolean {
  return error instanceof Error && error.name === "DownloadError";
}

/** Returns true if `error` is a Rust panic, an out-of-memory trap, a GPU error or a stopped worker. The worker must be replaced. */
export function isCrash(error: unknown): boolean {
  return error instanceof Error && ["RuntimeError", "GpuError", "WorkerError"].includes(error.name);
}

/** Returns the typed cause of an error that a bundle threw for invalid input, or undefined for any other value. */
export function getErrorDetail(error: unknown): ErrorDetail | undefined {
  return error instanceof Error && "detail" in error ? (error.detail as ErrorDetail | undefined) : undefined;
}

/** Returns the message of any thrown value. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
