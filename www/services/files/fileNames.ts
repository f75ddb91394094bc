import type { SequenceInfo } from "vlhtrack";

export type NamedSequence = Pick<SequenceInfo, "name" | "sensor">;

/** File systems allow 255 bytes in a name, and a character takes up to four in UTF-8. */
const MAX_CHARACTERS = 60;
/** The characters before the ellipsis in a truncated name. */
const PREFIX_CHARACTERS = 35;

/**
 * Converts user text to a single file name. The result has no path separator, no bidirectional override that could
 * hide its extension and no markup, and it does not start a formula when pasted into a spreadsheet.
 */
export function sanitiseFileName(name: string): string {
  const sanitised = name
    .replace(/[/\\]/g, "-")
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, "_")
    .replace(/^[\s.=+@-]|[\s.]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/gi, "_");
  if (new TextEncoder().encode(sanitised).length <= 4 * MAX_CHARACTERS) return sanitised || "_";
  const characters = [...sanitised];
  const suffixLength = MAX_CHARACTERS - PREFIX_CHARACTERS - 1;
  return `${characters.slice(0, PREFIX_CHARACTERS).join("")}…${characters.slice(-suffixLength).join("")}`;
}

/**
 * Returns the HOT challenge's name for a sequence, such as `nir-bee2`. A name that occurs under several sensors
 * already has the prefix.
 */
export function getChallengeName({ name, sensor }: NamedSequence): string {
  return !sensor || name.startsWith(`${sensor}-`) ? name : `${sensor}-${name}`;
}
