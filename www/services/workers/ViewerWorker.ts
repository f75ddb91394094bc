import { transfer } from "comlink";
import { type Cube, lend, type Rect } from "vlhtrack";
import { type BandPair, type DisplayOptions, FALSE_COLOUR } from "../../model/display.ts";
import type { ProjectRecord } from "../../model/project.ts";
import type { CameraFrame, SequenceMetadata } from "../../model/source.ts";
import { createCameraCube } from "./cameraFrame.ts";
import type { OpenRequest, PackedCube, Spectra, SpectraRequest, SpectrumValues } from "./protocol.ts";
import { Renderer, renderImage } from "./Renderer.ts";
import { type LabelInput, readLabels } from "./readLabels.ts";
import { SequenceWorker } from "./SequenceWorker.ts";

/** The row of a box file for a frame that has no box. */
const EMPTY_BOX: Rect = { x: 0, y: 0, w: 0, h: 0 };

/** The result of `sampleSpectra` is part of the work key, so this must not change. */
const SAMPLED_PIXEL_COUNT = 64;

const LEGEND_WIDTH = 256;

/** Copies `cube` into `buffer`, if one is given. `startTime` is when its decoding began. */
function packCube(cube: Cube, startTime: number, buffer?: Float32Array): PackedCube {
  return { values: cube.values(buffer), layout: cube.layout(), decodeMs: performance.now() - startTime };
}

/** Applies `compute` to the spectra of the pixel and of the target, except to one that is missing or all zeros. */
function mapSpectra({ pixel, target }: Spectra, compute: (spectrum: Float32Array) => number): SpectrumValues {
  const computeValue = (spectrum?: Float32Array | number[]): number | undefined =>
    spectrum?.some(Boolean) ? compute(Float32Array.from(spectrum)) : undefined;
  return { pixel: computeValue(pixel), target: computeValue(target) };
}

/** Decodes and renders frames. It is separate from the tracker's worker so that neither delays the other. */
export class ViewerWorker extends SequenceWorker {
  #cachedRenderer?: { key: string; renderer: Renderer };
  /** Images of the frames most recently decoded for the tracker, which the page is about to show. */
  readonly #prerenderedImages = new Map<number, ImageData>();
  /** The frame that `readSpectra` last read. A moving cursor requests the same frame repeatedly. */
  #cachedCube?: { frame: number; cube: Cube };

  override open(request: OpenRequest): Promise<SequenceMetadata> {
    this.#freeRenderer();
    this.#freeCachedCube();
    return super.open(request);
  }

  async renderFrame(frame: number, display: DisplayOptions = FALSE_COLOUR): Promise<ImageData> {
    const renderer = await this.#getRenderer(display);
    const image =
      this.#prerenderedImages.get(frame) ??
      (await lend(await renderer.readCube(frame), (cube) => renderer.render(cube)));
    this.#prerenderedImages.delete(frame);
    return transfer(image, [image.data.buffer]);
  }

  /**
   * Decodes `frame` for a tracker that is up to `readAheadCount` frames behind, into `buffer` if one is given.
   * If `display` equals the options of the last `renderFrame` call, the frame is also prerendered.
   */
  decodeFrame(
    frame: number,
    readAheadCount = 0,
    buffer?: Float32Array,
    display?: DisplayOptions,
  ): Promise<PackedCube> {
    const startTime = performance.now();
    return this.withFrame(frame, (cube) => {
      const packed = packCube(cube, startTime, buffer);
      if (display && display.kind !== "mosaic" && this.#cachedRenderer?.key === JSON.stringify(display))
        this.#prerenderedImages.set(frame, this.#cachedRenderer.renderer.render(cube));
      for (const cachedFrame of this.#prerenderedImages.keys())
        if (Math.abs(cachedFrame - frame) > readAheadCount + 2) this.#prerenderedImages.delete(cachedFrame);
      return transfer(packed, [packed.values.buffer]);
    });
  }

  /** Decodes a camera's `frame` for a tracker, into `buffer` if one is given. */
  decodeCameraFrame(frame: CameraFrame, buffer?: Float32Array): Promise<PackedCube> {
    const startTime = performance.now();
    return lend(createCameraCube(this.wasm, frame), (cube) => {
      const packed = packCube(cube, startTime, buffer);
      return transfer(packed, [packed.values.buffer]);
    });
  }

  /** Renders a camera's `frame` in false colour, with its own contrast stretch, because a camera's exposure changes. */
  renderCameraFrame(frame: CameraFrame): Promise<ImageData> {
    return lend(createCameraCube(this.wasm, frame), (cube) =>
      lend(new this.wasm.FalseColour(cube, FALSE_COLOUR.clip), (view) => {
        const image = renderImage(view, cube);
        return transfer(image, [image.data.buffer]);
      }),
    );
  }

  /** Returns the spectrum at `pixel`, and the mean spectra inside and around `box`. */
  async readSpectra({ frame, pixel, box, reference, differenceBands }: SpectraRequest): Promise<Spectra> {
    if (this.#cachedCube?.frame !== frame) {
      this.#freeCachedCube();
      this.#cachedCube = { frame, cube: await this.frameSource.readCube(frame) };
    }
    const { cube } = this.#cachedCube;
    const spectra: Spectra = {
      pixel: pixel && cube.spectrum(pixel.x, pixel.y),
      ...(box && cube.spectra(box)),
    };
    const referenceValues = Float32Array.from(reference ?? []);
    if (referenceValues.some(Boolean))
      spectra.angles = mapSpectra(spectra, (spectrum) => this.wasm.spectralAngle(referenceValues, spectrum));
    if (differenceBands)
      spectra.differences = await lend(new this.wasm.NormalisedDifferenceView(...differenceBands), (view) =>
        mapSpectra(spectra, (spectrum) => view.computeValue(spectrum)),
      );
    return spectra;
  }

  /** Returns the colours of the normalised differences from −1 to 1, as one row. */
  renderDifferenceLegend(): ImageData {
    const rgba = this.wasm.NormalisedDifferenceView.renderLegend(LEGEND_WIDTH);
    return new ImageData(new Uint8ClampedArray(rgba), LEGEND_WIDTH);
  }

  /** Returns the near-infrared and the red band of the open sequence, or undefined if it lacks either. */
  findNdviBands(): BandPair | undefined {
    const wavelengths = Float32Array.from(this.frameSource.metadata.info.wavelengths_nm ?? []);
    const bands = this.wasm.findNdviBands(wavelengths);
    return bands && ([...bands] as BandPair);
  }

  /** Returns the spectra of `SAMPLED_PIXEL_COUNT` pixels on the diagonal of frame 1. */
  sampleSpectra(): Promise<number[][]> {
    return this.withFrame(1, (cube) =>
      Array.from({ length: SAMPLED_PIXEL_COUNT }, (_, index) => {
        const toCoordinate = (length: number): number => Math.floor((length * index) / SAMPLED_PIXEL_COUNT);
        return [...cube.spectrum(toCoordinate(cube.width), toCoordinate(cube.height))];
      }),
    );
  }

  /** Returns the IoU of each of `boxes`, which start at frame 1, with the ground truth. */
  computeIous(boxes: (Rect | null)[]): (number | null)[] {
    return this.wasm.overlaps(
      boxes,
      boxes.map((_, index) => this.frameSource.metadata.groundTruth[index] ?? null),
    );
  }

  /** Returns the text of a box file. */
  formatBoxes(boxes: (Rect | null)[]): string {
    return this.wasm.formatBoxes(boxes.map((box) => box ?? EMPTY_BOX));
  }

  listFrameNames(): string[] {
    return this.frameSource.listFrameNames?.() ?? [];
  }

  readLabels(project: ProjectRecord, input: LabelInput): Promise<string> {
    return readLabels(this.wasm, project, this.listFrameNames(), input);
  }

  async #getRenderer(display: DisplayOptions): Promise<Renderer> {
    const key = JSON.stringify(display);
    if (this.#cachedRenderer?.key !== key) {
      this.#freeRenderer();
      this.#cachedRenderer = { key, renderer: await Renderer.create(this.wasm, this.frameSource, display) };
    }
    return this.#cachedRenderer.renderer;
  }

  #freeRenderer(): void {
    this.#cachedRenderer?.renderer.free();
    this.#cachedRenderer = undefined;
    this.#prerenderedImages.clear();
  }

  #freeCachedCube(): void {
    this.#cachedCube?.cube.free();
    this.#cachedCube = undefined;
  }
}
