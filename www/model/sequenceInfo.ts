import type { SequenceInfo } from "vlhtrack";

type RequiredField = "name" | "format" | "frames" | "width" | "height" | "bands";

/** Returns the metadata of a sequence that Rust's readers do not open. Each omitted field is null or empty. */
export function createSequenceInfo(
  fields: Pick<SequenceInfo, RequiredField> & Partial<SequenceInfo>,
): SequenceInfo {
  return {
    sensor: null,
    mosaic: null,
    wavelengths_nm: null,
    band_names: null,
    attributes: [],
    inferred: [],
    warnings: [],
    ...fields,
  };
}
