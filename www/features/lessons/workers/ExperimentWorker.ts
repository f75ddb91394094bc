import {
  type BandStatistics,
  type Cube,
  type Curves,
  type FalseColour,
  isCrash,
  lend,
  type Rect,
  type SceneConfig,
} from "vlhtrack";
import type { SequenceMetadata } from "../../../model/source.ts";
import { ZipWriter } from "../../../services/files/zip.ts";
import type { OpenRequest } from "../../../services/workers/protocol.ts";
import { ViewerWorker } from "../../../services/workers/ViewerWorker.ts";
import { createImage, createThumbnail } from "../images.ts";

/** The percentage of a band's values that is clipped at each end of its range. */
const CLIP_PERCENT = 1;

export interface Illuminant {
  kelvin: number;
  strength: number;
}

/** The mean over a region: its white-balanced spectrum, and its false colour from 0 to 255. */
export interface PatchMean {
  spectrum: number[];
  rgb: number[];
}

export interface PatchComparison {
  image: ImageData;
  patches: [PatchMean, PatchMean];
  /** The spectral angle between the patches, in degrees. */
  angle: number;
}

export interface Scores extends Curves {
  ious: (number | null)[];
}

interface CachedFrame {
  frame: number;
  cube: Cube;
  falseColour: FalseColour;
}

/** Computes all that the lessons need without the model. */
export class ExperimentWorker extends ViewerWorker {
  /** The clip's first frame is cached, as every move of a slider reads it. */
  #cachedFrame?: CachedFrame;

  override open(request: OpenRequest): Promise<SequenceMetadata> {
    this.#freeCachedFrame();
    return super.open(request);
  }

  async renderBands(frame: number, bands: number[]): Promise<ImageData> {
    return this.#renderCubeBands((await this.#loadFrame(frame)).cube, bands);
  }

  async renderThumbnail(frame: number, band: number): Promise<ImageData> {
    return createThumbnail(await this.renderBands(frame, [band]));
  }

  async renderMosaic(frame: number, period: number): Promise<ImageData> {
    return lend((await this.#loadFrame(frame)).cube.mosaic(period), (cube) =>
      this.#renderCubeBands(cube, [0]),
    );
  }

  async readSpectrum(frame: number, x: number, y: number): Promise<number[]> {
    return Array.from((await this.#loadFrame(frame)).cube.spectrum(x, y));
  }

  /** Returns the white-balanced mean spectra of `box` and of its surround. */
  async readBalancedSpectra(frame: number, box: Rect): Promise<{ target: number[]; surround: number[] }> {
    const { cube, falseColour } = await this.#loadFrame(frame);
    const { target, surround } = cube.spectra(box);
    return {
      target: balancePatch(falseColour, target).spectrum,
      surround: balancePatch(falseColour, surround).spectrum,
    };
  }

  /** Compares two regions under `illuminant`, with the white balance of the frame as it was recorded. */
  async comparePatches(
    frame: number,
    [a, b]: [Rect, Rect],
    illuminant: Illuminant,
  ): Promise<PatchComparison> {
    const { cube, falseColour } = await this.#loadFrame(frame);
    return lend(this.wasm.relightCube(cube, illuminant.kelvin, illuminant.strength), (relit) => {
      const patchA = balancePatch(falseColour, relit.spectra(a).target);
      const patchB = balancePatch(falseColour, relit.spectra(b).target);
      return {
        image: renderView(falseColour, relit),
        patches: [patchA, patchB],
        angle: this.wasm.spectralAngle(
          Float32Array.from(patchA.spectrum),
          Float32Array.from(patchB.spectrum),
        ),
      };
    });
  }

  /** Renders the signature map of `box` under `illuminant`. Returns null if the cube has too few bands. */
  async renderSignatureMap(frame: number, box: Rect, illuminant: Illuminant): Promise<ImageData | null> {
    const { cube } = await this.#loadFrame(frame);
    return lend(this.wasm.relightCube(cube, illuminant.kelvin, illuminant.strength), async (relit) => {
      try {
        return await lend(new this.wasm.SignatureView(cube, box), (view) => renderView(view, relit));
      } catch (error) {
        if (isCrash(error)) throw error;
        return null;
      }
    });
  }

  async computeBandStatistics(frame: number, clusterCount: number): Promise<BandStatistics> {
    return this.wasm.computeBandStatistics((await this.#loadFrame(frame)).cube, clusterCount);
  }

  scoreBoxes(boxes: (Rect | null)[], groundTruth: (Rect | null)[]): Scores {
    return { ...this.wasm.score(boxes, groundTruth), ious: this.wasm.overlaps(boxes, groundTruth) };
  }

  /** Returns the box on frame 1 of a simulated scene's second object: its distractor, companion or occluder. */
  findSecondObject(config: SceneConfig): Promise<Rect | null> {
    return lend(new this.wasm.Scene(config), (scene) => scene.other(1));
  }

  /** Returns a ZIP that holds the open scene under `directory`, as `vlhtrack simulate` writes it. */
  async exportZip(directory: string): Promise<Blob> {
    const { info, groundTruth } = this.frameSource.metadata;
    const zip = new ZipWriter();
    await zip.add(
      `${directory}/groundtruth_rect.txt`,
      new TextEncoder().encode(this.formatBoxes(groundTruth)),
    );
    for (let frame = 1; frame <= info.frames; frame++) {
      const png = await this.withFrame(frame, (cube) => cube.mosaicPng(info.mosaic ?? 1));
      await zip.add(`${directory}/${String(frame).padStart(4, "0")}.png`, png as Uint8Array<ArrayBuffer>);
    }
    return zip.finish();
  }

  #renderCubeBands(cube: Cube, bands: number[]): Promise<ImageData> {
    return lend(new this.wasm.BandView(cube, bands, CLIP_PERCENT), (view) => renderView(view, cube));
  }

  async #loadFrame(frame: number): Promise<CachedFrame> {
    if (this.#cachedFrame?.frame !== frame) {
      this.#freeCachedFrame();
      const cube = await this.frameSource.readCube(frame);
      this.#cachedFrame = { frame, cube, falseColour: new this.wasm.FalseColour(cube) };
    }
    return this.#cachedFrame;
  }

  #freeCachedFrame(): void {
    this.#cachedFrame?.cube.free();
    this.#cachedFrame?.falseColour.free();
    this.#cachedFrame = undefined;
  }
}

function renderView(view: { renderRgba(cube: Cube): Uint8Array }, cube: Cube): ImageData {
  return createImage(view.renderRgba(cube), cube.width, cube.height);
}

/** Each band has its own gain, so a spectrum of raw `counts` would be jagged without white balance. */
function balancePatch(falseColour: FalseColour, counts: number[]): PatchMean {
  const values = Float32Array.from(counts);
  return {
    spectrum: Array.from(falseColour.balanceSpectrum(values)),
    rgb: Array.from(falseColour.computeRgb(values), (level) => Math.round(255 * level)),
  };
}
