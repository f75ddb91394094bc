import type { Wasm } from "./wasm.ts";

/** Logs a warning if `text` is probably not in English, the only language that the text encoders know. */
export function warnIfForeign(wasm: Wasm, text: string): void {
  if (wasm.isProbablyForeign(text))
    console.warn(`vlhtrack: ${JSON.stringify(text)} is probably not in English, so its effect is arbitrary`);
}
