import { sanitiseFileName } from "./fileNames.ts";

/** Safari reads the blob only after the user has confirmed the download. */
const REVOKE_DELAY_MS = 60_000;

/** Starts a browser download of `contents`. `name` may be any text: it is sanitised. */
export function downloadFile(name: string, contents: Blob | string): void {
  const link = document.createElement("a");
  link.download = sanitiseFileName(name);
  link.href = URL.createObjectURL(
    typeof contents === "string" ? new Blob([contents], { type: "text/plain" }) : contents,
  );
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_DELAY_MS);
}
