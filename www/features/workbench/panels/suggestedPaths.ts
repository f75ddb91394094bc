const MAX_SUGGESTIONS = 100;

/** A file or directory name such as `dark`, `white_02.png` or `DARKREF_scan_1.raw`, but not `dark_car`. */
const REFERENCE_NAME =
  /^(dark|white)[ _-]?\d*(\.\w+)?$|(?<![a-z])(dark|white)[ _-]?(ref(erence)?|frame|current|field)s?(?![a-z])/i;

/** Lists candidate calibration files. A name that ends in a number is nearly always a frame, and is left out. */
export function listSuggestedPaths(paths: string[]): string[] {
  const isReference = (path: string): boolean =>
    path
      .split("/")
      .slice(-2)
      .some((name) => REFERENCE_NAME.test(name));
  return paths
    .filter((path) => /\.xml$/i.test(path) || !/(\d\.\w+|\.txt)$/.test(path) || isReference(path))
    .slice(0, MAX_SUGGESTIONS);
}
