import type { LlmRequest } from "vlhtrack";
import type { Keyframe } from "../../model/results.ts";
import { SequenceWorker } from "../../services/workers/SequenceWorker.ts";

/** Builds the request to a vision LLM and parses its response. It makes no network request. */
export class VisionWorker extends SequenceWorker {
  buildRequest({ frame, box }: Keyframe, serverAddress: string, modelName: string): Promise<LlmRequest> {
    return this.withFrame(frame, (cube) => this.wasm.buildLlmRequest(cube, box, serverAddress, modelName));
  }

  /** Returns a body to send instead of `body`, if the response rejects its `max_tokens` or `temperature`. */
  adaptRequest(body: string, status: number, responseText: string): string | undefined {
    return this.wasm.adaptLlmRequest(body, status, responseText);
  }

  /** Returns the description in `responseText`, or throws the cause of its absence. */
  parseResponse(responseText: string, status: number): string {
    return this.wasm.parseLlmResponse(responseText, status);
  }
}
