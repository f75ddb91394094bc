import { expose } from "comlink";
import { preserveErrorFields } from "./errorTransfer.ts";

/** Exposes `api` to the thread that created this worker. A worker's entry point calls this once. */
export function exposeApi(api: object): void {
  // A panic in async Rust leaves its promise pending forever, so only an error event can notify the caller.
  addEventListener("unhandledrejection", (event) => reportError(event.reason));
  preserveErrorFields();
  expose(api);
}
