import { batch, signal } from "@preact/signals";
import { messageOf } from "vlhtrack";
import type { Mosaic } from "../../model/source.ts";
import { type Phrase, t } from "../../ui/i18n/index.ts";
import { Camera } from "./Camera.ts";

/** The messages of the errors of `getUserMedia`, by name. */
const ERROR_PHRASES: Record<string, Phrase> = {
  NotAllowedError:
    "Access to the camera was denied. Allow it in the browser’s settings for this site, and start again.",
  NotFoundError: "No camera was found. Connect one, and start again.",
  OverconstrainedError: "The chosen camera is no longer connected. Start again to use another.",
  NotReadableError: "The camera cannot be read. Another program may be using it.",
};

function formatCameraError(error: unknown): string {
  if (!navigator.mediaDevices) return t("A camera needs HTTPS or localhost.");
  const phrase = error instanceof Error ? ERROR_PHRASES[error.name] : undefined;
  return phrase ? t(phrase) : t("The camera did not start: {cause}", { cause: messageOf(error) });
}

/** Chooses, opens and closes the camera. */
export class CameraStore {
  readonly state = signal<"off" | "starting" | "on">("off");
  /** Set while `state` is "on". */
  readonly camera = signal<Camera | undefined>(undefined);
  /** Returns why the camera is off, in the current language. */
  readonly getErrorText = signal<(() => string) | undefined>(undefined);
  /** The browser names the cameras only once the user has allowed one. */
  readonly devices = signal<MediaDeviceInfo[]>([]);
  readonly deviceId = signal<string | undefined>(undefined);
  /** Undefined for a colour camera. */
  readonly mosaic = signal<Mosaic | undefined>(undefined);
  #session = new AbortController();

  /** Asks for the camera. Call it only for a user's action. */
  async start(): Promise<void> {
    this.stop();
    this.#session = new AbortController();
    const { signal: closed } = this.#session;
    this.state.value = "starting";
    const options = { deviceId: this.deviceId.value, isMosaic: Boolean(this.mosaic.value) };
    const onEnded = (): void =>
      this.#fail(() => t("The camera was unplugged, or its permission was withdrawn."));
    try {
      const camera = await Camera.open(options, closed, onEnded);
      await this.#listDevices();
      if (closed.aborted) return;
      navigator.mediaDevices.addEventListener("devicechange", () => this.#listDevices(), { signal: closed });
      batch(() => {
        this.deviceId.value = camera.deviceId;
        this.camera.value = camera;
        this.state.value = "on";
      });
    } catch (error) {
      if (!closed.aborted) this.#fail(() => formatCameraError(error));
    }
  }

  stop(): void {
    this.#session.abort();
    batch(() => {
      this.camera.value = undefined;
      this.getErrorText.value = undefined;
      this.state.value = "off";
    });
  }

  selectDevice(deviceId: string): void {
    this.deviceId.value = deviceId;
    if (this.state.value !== "off") this.start();
  }

  selectMosaic(mosaic: Mosaic | undefined): void {
    const needsOtherResolution = Boolean(mosaic) !== Boolean(this.mosaic.value);
    this.mosaic.value = mosaic;
    if (needsOtherResolution && this.state.value !== "off") this.start();
  }

  #fail(getText: () => string): void {
    batch(() => {
      this.stop();
      this.getErrorText.value = getText;
    });
    this.#listDevices();
  }

  /** Updates `devices`, and forgets a `deviceId` that is not among them. */
  async #listDevices(): Promise<void> {
    const all = (await navigator.mediaDevices?.enumerateDevices().catch(() => undefined)) ?? [];
    const devices = all.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
    this.devices.value = devices;
    if (!devices.some(({ deviceId }) => deviceId === this.deviceId.value)) this.deviceId.value = undefined;
  }
}
