import { type Cube, lend, type Wasm } from "vlhtrack";
import type { DisplayOptions } from "../../model/display.ts";
import type { FrameSource } from "./frameSource.ts";

interface View {
  renderRgba(cube: Cube): Uint8Array;
  free(): void;
}

export function renderImage(view: View, cube: Cube): ImageData {
  return new ImageData(new Uint8ClampedArray(view.renderRgba(cube)), cube.width, cube.height);
}

/** Renders one sequence with fixed display options. The contrast stretch is computed once, so frames are comparable. */
export class Renderer {
  /** Reads the cube that `render` expects: the raw mosaic in the mosaic view, and the decoded cube otherwise. */
  readonly readCube: FrameSource["readCube"];
  readonly #view: View;

  private constructor(view: View, readCube: FrameSource["readCube"]) {
    this.#view = view;
    this.readCube = readCube;
  }

  static async create(wasm: Wasm, frameSource: FrameSource, display: DisplayOptions): Promise<Renderer> {
    const readCube = (display.kind === "mosaic" && frameSource.readMosaic) || frameSource.readCube;
    const referenceFrame = display.kind === "signature" ? display.frame : 1;
    const view = await lend(await readCube(referenceFrame), (cube): View => {
      switch (display.kind) {
        case "colour":
          return new wasm.FalseColour(cube, display.clip);
        case "bands":
          return new wasm.BandView(cube, display.bands, display.clip);
        case "difference":
          return new wasm.NormalisedDifferenceView(...display.bands);
        case "mosaic":
          return new wasm.BandView(cube, [0], display.clip);
        case "signature":
          return new wasm.SignatureView(cube, display.box);
      }
    });
    return new Renderer(view, readCube);
  }

  render(cube: Cube): ImageData {
    return renderImage(this.#view, cube);
  }

  free(): void {
    this.#view.free();
  }
}
