/** Joins the first `maxCount` of `items`, followed by the number omitted. */
export function formatTruncatedList(items: string[], maxCount = 5, separator = ", "): string {
  const remainder = items.length > maxCount ? ` … (+${items.length - maxCount})` : "";
  return items.slice(0, maxCount).join(separator) + remainder;
}
