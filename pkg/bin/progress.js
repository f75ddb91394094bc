export const formatMegabytes = (byteCount) => `${(byteCount / 1e6).toFixed(1)} MB`;

/** Runs `task(onBytes)`, and meanwhile shows the percentage of `totalBytes` if standard error is a terminal. */
export async function showProgress(totalBytes, task) {
  const { stderr } = process;
  if (!stderr.isTTY) return task(() => {});
  let shownPercent;
  try {
    return await task((loadedBytes) => {
      const percent = Math.floor((100 * loadedBytes) / totalBytes);
      if (percent !== shownPercent) stderr.write(`${percent} %  \r`);
      shownPercent = percent;
    });
  } finally {
    stderr.clearLine(0);
  }
}
