/** A mosaic is only valid at the sensor's own resolution, which is taken to be the camera's largest. */
const MOSAIC_SIZE = { width: 16_384, height: 16_384 };
/** The tracker crops the frame to 224 px, so more pixels would only cost time. */
const COLOUR_SIZE = { width: 1280, height: 720 };

export interface CameraOptions {
  /** Undefined for the browser's default camera. */
  deviceId: string | undefined;
  isMosaic: boolean;
}

/** An open camera. It holds only its latest frame, so a slow reader skips frames and never falls behind. */
export class Camera {
  readonly deviceId: string | undefined;
  /** The number of the latest frame, from 1. It counts the frames that were not read too. */
  frameNumber = 0;
  readonly #video = document.createElement("video");
  readonly #context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  #onFrame?: () => void;

  private constructor(stream: MediaStream) {
    this.deviceId = stream.getVideoTracks()[0]?.getSettings().deviceId;
    Object.assign(this.#video, { muted: true, playsInline: true, srcObject: stream });
    const countFrames: VideoFrameRequestCallback = (_, { presentedFrames }) => {
      this.frameNumber = presentedFrames;
      this.#onFrame?.();
      this.#video.requestVideoFrameCallback(countFrames);
    };
    this.#video.requestVideoFrameCallback(countFrames);
  }

  /**
   * Asks the browser for a camera, which stays open until `closed` is aborted. `onEnded` is called if the camera is
   * unplugged, or its permission is revoked. Rejects with the `DOMException` of `getUserMedia`.
   */
  static async open(
    { deviceId, isMosaic }: CameraOptions,
    closed: AbortSignal,
    onEnded: () => void,
  ): Promise<Camera> {
    // TypeScript's DOM library lacks `resizeMode`.
    const video: MediaTrackConstraints & { resizeMode: string } = {
      ...(isMosaic ? MOSAIC_SIZE : COLOUR_SIZE),
      resizeMode: "none",
      deviceId: deviceId ? { exact: deviceId } : undefined,
    };
    const stream = await navigator.mediaDevices.getUserMedia({ video });
    const camera = new Camera(stream);
    const close = (): void => {
      for (const track of stream.getTracks()) track.stop();
      camera.#video.srcObject = null;
      camera.#onFrame?.();
    };
    // The user may have left while the browser was asking for permission.
    if (closed.aborted) close();
    closed.throwIfAborted();
    closed.addEventListener("abort", close, { once: true });
    for (const track of stream.getTracks()) track.addEventListener("ended", onEnded, { signal: closed });
    await camera.#video.play();
    return camera;
  }

  /** Resolves to true once there is a frame after `frameNumber`, or to false once the camera is closed. */
  async waitForFrameAfter(frameNumber: number): Promise<boolean> {
    while (this.#video.srcObject && this.frameNumber <= frameNumber)
      await new Promise<void>((resolve) => {
        this.#onFrame = resolve;
      });
    return Boolean(this.#video.srcObject);
  }

  /** Returns the pixels of the latest frame. */
  readImage(): ImageData {
    if (!this.#context) throw new Error("The browser has no 2D canvas context.");
    const { videoWidth: width, videoHeight: height } = this.#video;
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.drawImage(this.#video, 0, 0);
    return this.#context.getImageData(0, 0, width, height);
  }
}
