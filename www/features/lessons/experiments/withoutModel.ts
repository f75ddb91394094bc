// The experiments that need no model.

import type { BandStatistics, Rect } from "vlhtrack";
import type { Spectra } from "../../../services/workers/protocol.ts";
import type { Point } from "../../../ui/frame/geometry.ts";
import type { Clip } from "../Clip.ts";
import { DEFAULT_SETTINGS, type Settings } from "../settings.ts";
import type { PatchComparison, Scores } from "../workers/ExperimentWorker.ts";
import type { ExperimentContext } from "./experiment.ts";

const MAX_THUMBNAILS = 32;

export function getCentrePixel({ x, y, w, h }: Rect): Point {
  return { x: Math.floor(x + w / 2), y: Math.floor(y + h / 2) };
}

/** Returns every band index, or MAX_THUMBNAILS evenly spaced ones if there are more. */
function sampleBands(bandCount: number): number[] {
  const length = Math.min(bandCount, MAX_THUMBNAILS);
  return Array.from({ length }, (_, index) => Math.floor((index * bandCount) / length));
}

/** Returns the sign of x that leads from `box` towards the centre of the frame. */
function getInwardDirection(box: Rect, frameWidth: number): 1 | -1 {
  return box.x + box.w / 2 < frameWidth / 2 ? 1 : -1;
}

export interface MosaicData {
  period: number;
  /** True if `mosaic` has the layout that the sensor recorded. */
  isSensorLayout: boolean;
  image: ImageData;
  mosaic: ImageData;
  spot: Point;
  spectrum: number[];
  bandImage: ImageData;
  thumbnails: Map<number, ImageData>;
}

export async function* runMosaic(
  { clip }: ExperimentContext,
  settings: Settings,
): AsyncGenerator<MosaicData> {
  const { firstFrame, info } = clip;
  const period = Math.max(info.mosaic ?? 1, Math.ceil(Math.sqrt(info.bands)));
  const spot = clip.clampPoint(settings.spot ?? getCentrePixel(clip.box));
  yield {
    period,
    // A calibration sorts and mixes the bands, after which they no longer match the mosaic's cells.
    isSensorLayout: info.mosaic === period && (info.sensor !== null || !info.wavelengths_nm),
    image: await clip.renderFrame(1),
    mosaic: await clip.callCached("mosaic", (api) => api.renderMosaic(firstFrame, period)),
    spot,
    spectrum: await clip.callWorker((api) => api.readSpectrum(firstFrame, spot.x, spot.y)),
    bandImage: await clip.callWorker((api) => api.renderBands(firstFrame, [settings.band])),
    thumbnails: await clip.renderThumbnails(sampleBands(info.bands)),
  };
}

export interface MaterialsData {
  /** The regions A and B. */
  probes: [Rect, Rect];
  original: PatchComparison;
  relit: PatchComparison;
  signatureMap: ImageData | null;
}

export async function* runMaterials(
  { clip }: ExperimentContext,
  { spot, kelvin, strength }: Settings,
): AsyncGenerator<MaterialsData> {
  const { firstFrame, box, source, info } = clip;
  const secondObject =
    source.kind === "scene"
      ? await clip.callCached("second object", (api) => api.findSecondObject(source.config))
      : null;
  const adjacentBox = { ...box, x: box.x + getInwardDirection(box, info.width) * 1.25 * box.w };
  const [w, h] = [Math.max(1, box.w / 2), Math.max(1, box.h / 2)];
  const createProbe = (centre: Point): Rect => {
    const { x, y } = clip.clampPoint(centre);
    return { x: x + 0.5 - w / 2, y: y + 0.5 - h / 2, w, h };
  };
  const probes: [Rect, Rect] = [
    createProbe(getCentrePixel(box)),
    createProbe(spot ?? getCentrePixel(secondObject ?? adjacentBox)),
  ];
  yield {
    probes,
    original: await clip.callWorker((api) => api.comparePatches(firstFrame, probes, DEFAULT_SETTINGS)),
    relit: await clip.callWorker((api) => api.comparePatches(firstFrame, probes, { kelvin, strength })),
    signatureMap: await clip.callWorker((api) =>
      api.renderSignatureMap(firstFrame, box, { kelvin, strength }),
    ),
  };
}

export interface BandClustersData extends BandStatistics {
  thumbnails: Map<number, ImageData>;
}

export async function* runBandClusters(
  { clip }: ExperimentContext,
  { k }: Settings,
): AsyncGenerator<BandClustersData> {
  const statistics = await clip.callCached(`clusters ${k}`, (api) =>
    api.computeBandStatistics(clip.firstFrame, k),
  );
  yield {
    ...statistics,
    thumbnails: await clip.renderThumbnails([...sampleBands(clip.info.bands), ...statistics.candidates]),
  };
}

export interface ScoringData {
  /** If the clip has no ground truth, this is a single row that holds the target's box. */
  groundTruth: (Rect | null)[];
  frame: number;
  image: ImageData;
  box: Rect;
  scores: Scores;
  /** The first ground-truth box shifted horizontally by half its width, and the resulting IoU. */
  halfShift: { box: Rect; iou: number };
}

export async function* runScoring(
  { clip }: ExperimentContext,
  settings: Settings,
): AsyncGenerator<ScoringData> {
  const groundTruth = clip.groundTruth ?? [clip.box];
  const firstBox = groundTruth[0] ?? clip.box;
  const box = settings.box ?? firstBox;
  const frame = Math.min(settings.frame, groundTruth.length);
  const shiftedBox = {
    ...firstBox,
    x: firstBox.x + (getInwardDirection(firstBox, clip.info.width) * firstBox.w) / 2,
  };
  const { ious } = await clip.callCached("half shift", (api) => api.scoreBoxes([shiftedBox], [firstBox]));
  const staticBoxes = groundTruth.map(() => box);
  yield {
    groundTruth,
    frame,
    image: await clip.renderFrame(frame),
    box,
    scores: await clip.callWorker((api) => api.scoreBoxes(staticBoxes, groundTruth)),
    halfShift: { box: shiftedBox, iou: ious[0] ?? 0 },
  };
}

export interface SandboxData {
  /** The scene with the settings applied. */
  variant: Clip;
  frame: number;
  image: ImageData;
  spectra: Spectra;
  signatureMap: ImageData | null;
}

export async function* runSandbox(
  { clip }: ExperimentContext,
  settings: Settings,
): AsyncGenerator<SandboxData> {
  const { target, ground, kelvin, strength, noise, motion, occluder, length } = settings;
  const variant = await clip.getVariant({
    frames: length,
    tweaks: {
      target: target || undefined,
      ground: ground || undefined,
      kelvin,
      strength,
      noise,
      motion,
      occluder,
    },
  });
  const frame = Math.min(settings.frame, length);
  yield {
    variant,
    frame,
    image: await variant.renderFrame(frame),
    spectra: await variant.callCached("spectra", (api) => api.readSpectra({ frame: 1, box: variant.box })),
    signatureMap: await variant.callCached("signature map", (api) =>
      api.renderSignatureMap(1, variant.box, DEFAULT_SETTINGS),
    ),
  };
}
