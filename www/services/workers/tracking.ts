/** Adapts the viewer and tracker workers to `runSequence`. */
import { transfer } from "comlink";
import type { SequenceInfo } from "vlhtrack";
import type { DisplayOptions } from "../../model/display.ts";
import type { CameraFrame, Source } from "../../model/source.ts";
import type { FrameDecoder } from "../runSequence.ts";
import type { FrameEstimate, PackedCube } from "./protocol.ts";
import type { TrackerWorker } from "./TrackerWorker.ts";
import type { ViewerWorker } from "./ViewerWorker.ts";
import type { WorkerClient, WorkerProvider } from "./WorkerClient.ts";

/** Enough frames to keep the decoder busy during one forward pass of the network. */
const MAX_READ_AHEAD_FRAMES = 7;
const MAX_READ_AHEAD_BYTES = 60e6;

/** Decodes `source` in a viewer worker. With `getDisplay`, each frame is also rendered, ready to be shown. */
export function createFrameDecoder(
  getViewer: WorkerProvider<ViewerWorker>,
  source: Source,
  { width, height, bands }: SequenceInfo,
  getDisplay?: () => DisplayOptions,
): FrameDecoder {
  const frameBytes = Float32Array.BYTES_PER_ELEMENT * width * height * bands;
  const readAheadCount = Math.min(MAX_READ_AHEAD_FRAMES, Math.floor(MAX_READ_AHEAD_BYTES / frameBytes));
  return {
    readAheadCount,
    decode: async (frame, buffer) =>
      (await getViewer()).callWithSource(source, (api) =>
        api.decodeFrame(frame, readAheadCount, buffer && transfer(buffer, [buffer.buffer]), getDisplay?.()),
      ),
  };
}

/** Updates the trackers of `targetIds` and returns their estimates in the same order. `cube` is transferred. */
export async function trackTargets(
  tracker: WorkerClient<TrackerWorker>,
  source: Source | CameraFrame,
  frame: number,
  cube: PackedCube,
  targetIds: number[],
): Promise<{ output: FrameEstimate[]; buffer: Float32Array }> {
  const { estimates, buffer } = await tracker.callWithSource(source, (api) =>
    api.updateTrackers(frame, transfer(cube, [cube.values.buffer]), targetIds),
  );
  return { output: estimates, buffer };
}
