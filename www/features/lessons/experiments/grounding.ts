import type { FoundObject } from "vlhtrack";
import type { Settings } from "../settings.ts";
import type { ExperimentContext } from "./experiment.ts";

export interface GroundingData {
  image: ImageData;
  /** Best first. Undefined until the search has run. */
  objects?: FoundObject[];
  /** Set if the search cannot run until the grounding model is downloaded. */
  needsDownload?: boolean;
}

/** Yields the frame at once, because the search waits for two models. */
export async function* runGrounding(
  { clip, trackers }: ExperimentContext,
  { text }: Settings,
): AsyncGenerator<GroundingData> {
  const image = await clip.renderFrame(1);
  yield { image };
  const objects = await trackers.findObjects(text.trim());
  yield { image, objects, needsDownload: !objects };
}
