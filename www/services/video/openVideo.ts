import { isCrash, messageOf, type Rect, type Wasm } from "vlhtrack";
import { createSequenceInfo } from "../../model/sequenceInfo.ts";
import type { FrameSource } from "../workers/frameSource.ts";
import type { VideoEntry } from "./findVideos.ts";
import { VideoReader } from "./VideoReader.ts";

const MAX_BOX_FILE_BYTES = 50e6;

/** Opens an RGB video as a sequence of three-band frames. */
export async function openVideo(wasm: Wasm, video: VideoEntry): Promise<FrameSource> {
  const reader = await VideoReader.open(video.file).catch((error) => {
    throw new Error(`${video.path}: ${messageOf(error)}`);
  });
  const { width, height, timestamps, declaredDuration } = reader.metadata;
  const frameCount = timestamps.length;
  const { groundTruth, warnings } = await readGroundTruth(wasm, video.boxFile, frameCount);
  const [startTime = 0, endTime = 0] = [timestamps[0], timestamps.at(-1)];
  const frameRate = (frameCount - 1) / (endTime - startTime) || undefined;
  if (declaredDuration && frameRate && declaredDuration - endTime > 0.25 + 2 / frameRate)
    warnings.push(
      `${video.path} may be cut short: its frames end at ${endTime.toFixed(1)} s of ${declaredDuration.toFixed(1)} s`,
    );
  const getFrameName = (frame: number): string => `${video.path}, frame ${frame}`;
  const info = createSequenceInfo({
    name: video.name,
    format: "video",
    frames: frameCount,
    width,
    height,
    bands: 3,
    warnings,
  });
  return {
    metadata: { info, groundTruth, frameRate },
    async readCube(frame) {
      const { data } = await reader.readImage(frame).catch((error) => {
        throw new Error(`${getFrameName(frame)}: ${messageOf(error)}`);
      });
      return wasm.Cube.photo(new Uint8Array(data.buffer), width, height);
    },
    getFrameName,
    listFiles: () => [video.path],
    free: () => reader.close(),
  };
}

/** An invalid box file gives a warning, because the video is usable without it. */
async function readGroundTruth(
  wasm: Wasm,
  file: File | undefined,
  frameCount: number,
): Promise<{ groundTruth: (Rect | null)[]; warnings: string[] }> {
  if (!file) return { groundTruth: [], warnings: [] };
  try {
    if (file.size > MAX_BOX_FILE_BYTES) throw new Error(`${file.name}: it is too large for a box file`);
    const rows = wasm.parseBoxes(file.name, new Uint8Array(await file.arrayBuffer()));
    const isRowCountValid = rows.length === 1 || rows.length === frameCount;
    const warnings = isRowCountValid
      ? []
      : [`${file.name} has ${rows.length} rows, and the video ${frameCount} frames`];
    return { groundTruth: rows.slice(0, frameCount), warnings };
  } catch (error) {
    if (isCrash(error)) throw error;
    return { groundTruth: [], warnings: [messageOf(error)] };
  }
}
