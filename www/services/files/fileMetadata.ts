const TIME_SLICE_MS = 30;

/**
 * Makes the browser cache the metadata of each of `files`, in short tasks. Chromium otherwise reads it synchronously
 * when the files are first posted to a worker, which freezes the page for seconds on a large directory.
 */
export async function preloadFileMetadata(files: readonly File[]): Promise<void> {
  let deadline = performance.now() + TIME_SLICE_MS;
  for (const file of files) {
    void file.size;
    if (performance.now() < deadline) continue;
    await yieldToEventLoop();
    deadline = performance.now() + TIME_SLICE_MS;
  }
}

/** A timer would be throttled in a background tab. */
function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
