// Appended to the script of the `cpu-threads` bundle, which is then also the entry point of each worker in threads.ts.
// biome-ignore-all lint/correctness/noUndeclaredVariables: that script declares them.
if (globalThis.name === "vlhtrack-thread")
  addEventListener("message", ({ data }) => {
    initSync(data);
    postMessage("ready");
    runPoolThread();
  });
