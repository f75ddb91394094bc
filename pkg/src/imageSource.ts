/** Reads the pixels of canvases, videos and images. */

export type ImageSource =
  HTMLCanvasElement | OffscreenCanvas | ImageBitmap | HTMLImageElement | HTMLVideoElement | VideoFrame;

/** `HTMLMediaElement.HAVE_CURRENT_DATA`, which a worker lacks. */
const HAVE_CURRENT_DATA = 2;

/** Reused between frames, because allocating a canvas takes longer than drawing on it. */
let idleContext: OffscreenCanvasRenderingContext2D | undefined;

/** Unlike `instanceof`, this works for an object from another window, and for a class that this thread lacks. */
function getTypeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Returns the intrinsic width and height of `source`. Throws if it is not an image, or has no pixels to read. */
function getImageSize(source: ImageSource): [width: number, height: number] {
  const typeName = getTypeName(source);
  const [width, height] = readSizeProperties(source, typeName);
  if (width === 0 || height === 0) throw new Error(`the ${typeName} is empty, closed or not yet loaded`);
  return [width, height];
}

function readSizeProperties(source: ImageSource, typeName: string): [number, number] {
  switch (typeName) {
    case "HTMLVideoElement": {
      const { readyState, videoWidth, videoHeight } = source as HTMLVideoElement;
      // In this state `drawImage` draws nothing, and does not throw.
      if (readyState < HAVE_CURRENT_DATA)
        throw new Error('the video has no current frame: wait for its "loadeddata" or "seeked" event');
      return [videoWidth, videoHeight];
    }
    case "HTMLImageElement": {
      const { complete, naturalWidth, naturalHeight } = source as HTMLImageElement;
      return complete ? [naturalWidth, naturalHeight] : [0, 0];
    }
    case "VideoFrame":
      return [(source as VideoFrame).displayWidth, (source as VideoFrame).displayHeight];
    case "HTMLCanvasElement":
    case "OffscreenCanvas":
    case "ImageBitmap":
      return [(source as ImageBitmap).width, (source as ImageBitmap).height];
    default:
      throw new TypeError(
        "a frame must be { values, width, height, bands }, ImageData, a canvas, an ImageBitmap, " +
          `an image or video element or a VideoFrame, got ${typeName}`,
      );
  }
}

/** Captures the current image of `source` as a transferable object, without reading back its pixels. */
export async function snapshotImage(source: ImageSource): Promise<ImageBitmap | VideoFrame> {
  // Its errors are more specific than the browser's.
  getImageSize(source);
  // `createImageBitmap` would convert a video frame from YUV on this thread, which takes over 10 ms at 1920 × 1080.
  const typeName = getTypeName(source);
  if (typeName === "VideoFrame") return (source as VideoFrame).clone();
  // A `VideoFrame` class with no `rotation` may ignore a video's orientation.
  if (typeName === "HTMLVideoElement" && "VideoFrame" in globalThis && "rotation" in VideoFrame.prototype)
    return new VideoFrame(source);
  return createImageBitmap(source);
}

/** Returns the current pixels of `source`, in sRGB at its intrinsic size. */
export function readImageData(source: ImageSource): ImageData {
  const [width, height] = getImageSize(source);
  const context =
    idleContext?.canvas.width === width && idleContext.canvas.height === height
      ? idleContext
      : createContext(width, height);
  // A cross-origin source taints the canvas permanently, so it is kept only after a successful read.
  idleContext = undefined;
  context.drawImage(source, 0, 0, width, height);
  const image = context.getImageData(0, 0, width, height);
  idleContext = context;
  return image;
}

function createContext(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`a canvas of ${width}×${height} pixels could not be allocated`);
  // Otherwise the previous frame would show through transparent pixels.
  context.globalCompositeOperation = "copy";
  return context;
}
