import type { ReadOptions, SequenceInfo } from "vlhtrack";
import { t } from "./i18n/index.ts";

/** Formats the frame count, frame size and band count of a sequence. */
export function formatDimensions({ frames, width, height, bands }: SequenceInfo): string {
  return [
    t(frames === 1 ? "1 frame" : "{frames} frames", { frames }),
    `${width} × ${height} px`,
    t(bands === 1 ? "1 band" : "{bands} bands", { bands }),
  ].join(" · ");
}

/** Formats the nominal wavelength of `band`. Returns an empty string if the wavelengths are unknown. */
export function formatWavelength(info: SequenceInfo, band: number): string {
  const nanometres = info.wavelengths_nm?.[band];
  return nanometres === undefined ? "" : `≈${Math.round(nanometres)} nm`;
}

/** Formats the name and the wavelength of `band`, each if it is known. */
export function formatBandDetails(info: SequenceInfo, band: number): string {
  return [info.band_names?.[band], formatWavelength(info, band)].filter(Boolean).join(" ");
}

/** Formats the index of `band`, followed by its name and its wavelength if they are known. */
export function formatBandLabel(info: SequenceInfo, band: number): string {
  return `${t("Band")} ${band} ${formatBandDetails(info, band)}`.trim();
}

/** Returns the label of an axis or a column of wavelengths. A HOT sensor's are nominal, unless `options` sets them. */
export function getWavelengthLabel({ sensor }: SequenceInfo, options: ReadOptions): string {
  return t(sensor && !options.wavelengths ? "Nominal wavelength, nm" : "Wavelength, nm");
}
