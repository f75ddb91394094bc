import type { SequenceInfo } from "vlhtrack";
import { t } from "../../../ui/i18n/index.ts";
import type { Clip } from "../Clip.ts";

/** Returns undefined if every band has a thumbnail. */
export function formatThumbnailCount(
  { bands }: SequenceInfo,
  { size }: Map<number, ImageData>,
): string | undefined {
  return size < bands ? t("{shown} of {bands} bands", { shown: size, bands }) : undefined;
}

export function getIouChartTitle({ groundTruth }: Clip): string {
  return groundTruth ? t("Overlap with the truth") : t("Overlap with the whole tracker’s box");
}
