/** The distance between the frames of a scan's first pass. */
const SCAN_STEP = 10;

/**
 * Returns the first frame after `missFrame`, up to `lastFrame`, for which `search` gives any match. It tries every
 * `SCAN_STEP`th frame and `lastFrame`, and then bisects, so it can miss a span of fewer frames.
 */
export async function scanFrames<Match>(
  missFrame: number,
  lastFrame: number,
  search: (frame: number) => Promise<Match[]>,
): Promise<{ frame: number; matches: Match[] } | undefined> {
  let latestMiss = missFrame;
  let earliestHit: { frame: number; matches: Match[] } | undefined;
  while (earliestHit ? earliestHit.frame - latestMiss > 1 : latestMiss < lastFrame) {
    const frame = earliestHit
      ? Math.floor((latestMiss + earliestHit.frame) / 2)
      : Math.min(latestMiss + SCAN_STEP, lastFrame);
    const matches = await search(frame);
    if (matches.length > 0) earliestHit = { frame, matches };
    else latestMiss = frame;
  }
  return earliestHit;
}
