import { effect, signal } from "@preact/signals";
import { type LlmRequest, messageOf } from "vlhtrack";
import type { Keyframe } from "../../model/results.ts";
import type { Source } from "../../model/source.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";
import type { LlmSettings } from "./llmSettings.ts";
import { sendRequest } from "./sendRequest.ts";
import type { VisionWorker } from "./VisionWorker.ts";

export interface LlmSessionOptions {
  settings: LlmSettings;
  source: Source;
  /** The frame and box of the crop. */
  keyframe: Keyframe;
  startWorker(): Promise<WorkerClient<VisionWorker>>;
}

/** The state of the LLM dialog, from opening to closing. */
export class LlmSession {
  readonly apiKey = signal("");
  readonly crop = signal<ImageData | undefined>(undefined);
  /** Undefined whenever it does not match the fields, so that the request sent is the request shown. */
  readonly request = signal<{ url: URL; body: string } | undefined>(undefined);
  /** Aborts the request in flight, if there is one. */
  readonly pendingRequest = signal<AbortController | undefined>(undefined);
  readonly description = signal("");
  readonly errorMessage = signal("");
  readonly #source: Source;
  readonly #keyframe: Keyframe;
  readonly #worker: Promise<WorkerClient<VisionWorker>>;
  readonly #disposeEffect: () => void;

  constructor({ settings, source, keyframe, startWorker }: LlmSessionOptions) {
    this.#source = source;
    this.#keyframe = keyframe;
    this.#worker = startWorker();
    this.#disposeEffect = effect(() => {
      const controller = new AbortController();
      const [serverAddress, modelName] = [settings.serverAddress.value.trim(), settings.modelName.value];
      this.#prepareRequest(serverAddress, modelName, controller.signal).catch((error) => {
        if (!controller.signal.aborted) this.errorMessage.value = messageOf(error);
      });
      return () => controller.abort();
    });
  }

  async send(): Promise<void> {
    const request = this.request.value;
    if (!request || this.pendingRequest.value) return;
    const controller = new AbortController();
    this.pendingRequest.value = controller;
    this.errorMessage.value = "";
    this.description.value = "";
    try {
      this.description.value = await this.#requestDescription(request.url, request.body, controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) this.errorMessage.value = messageOf(error);
    }
    this.pendingRequest.value = undefined;
  }

  dispose(): void {
    this.#disposeEffect();
    this.pendingRequest.peek()?.abort();
    this.#worker.then((worker) => worker.close("it is no longer needed")).catch(() => undefined);
  }

  /** Sends `body`, and again without each parameter that the server rejects. The image and `url` never change. */
  async #requestDescription(url: URL, body: string, abortSignal: AbortSignal): Promise<string> {
    const worker = await this.#worker;
    abortSignal.throwIfAborted();
    const { status, text } = await sendRequest(url, body, this.apiKey.value.trim(), abortSignal);
    const adaptedBody = await worker.call((api) => api.adaptRequest(body, status, text));
    if (adaptedBody !== undefined) return this.#requestDescription(url, adaptedBody, abortSignal);
    return worker.call((api) => api.parseResponse(text, status));
  }

  async #prepareRequest(serverAddress: string, modelName: string, abortSignal: AbortSignal): Promise<void> {
    this.request.value = undefined;
    this.errorMessage.value = "";
    const worker = await this.#worker;
    const buildRequest = (address: string): Promise<LlmRequest> =>
      worker.callWithSource(this.#source, async (api) => {
        abortSignal.throwIfAborted();
        return api.buildRequest(this.#keyframe, address, modelName);
      });
    // The crop does not depend on the address, so any valid address will do.
    this.crop.value ??= await decodePng((await buildRequest("localhost")).png);
    if (!serverAddress) return;
    const { url, body } = await buildRequest(serverAddress);
    abortSignal.throwIfAborted();
    this.request.value = { url: new URL(url), body };
  }
}

async function decodePng(png: Uint8Array): Promise<ImageData> {
  const bitmap = await createImageBitmap(new Blob([png as Uint8Array<ArrayBuffer>]));
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, width, height);
}
