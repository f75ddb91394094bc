import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Signal } from "@preact/signals";
import { transformSync } from "esbuild";

const WWW_DIRECTORY = join(import.meta.dirname, "../../www");
const WWW_URL = pathToFileURL(WWW_DIRECTORY).href;

/** The modules that are meant to run when they are loaded. */
const ENTRY_POINTS = [
  "app/main.tsx",
  "workers/*",
  "features/llm/requestFrame.ts",
  "features/offline/serviceWorker.ts",
];

/** Globals that Node shares with browsers. A use of any other browser global throws a ReferenceError. */
const SHARED_GLOBALS = ["setTimeout", "setInterval", "queueMicrotask", "fetch", "navigator", "localStorage"];

/** Replaces @preact/signals for the page's modules. */
const SIGNALS_WITHOUT_EFFECT = `
  export * from "${import.meta.resolve("@preact/signals")}";
  export function effect() { throw new Error("effect() was called at import time"); }`;

function forbidSideEffects() {
  for (const name of SHARED_GLOBALS) {
    const value = name === "localStorage" ? undefined : globalThis[name];
    Object.defineProperty(globalThis, name, {
      get() {
        // Only the direct caller counts: Node and third-party packages may use these while they load.
        const caller = new Error().stack.split("\n")[2];
        assert.ok(!caller?.includes(WWW_URL), `${name} was used at import time ${caller}`);
        return value;
      },
    });
  }
  Signal.prototype.subscribe = () => assert.fail("subscribe() was called at import time");
  registerHooks({
    resolve(specifier, context, nextResolve) {
      if (specifier !== "@preact/signals" || !context.parentURL?.startsWith(WWW_URL))
        return nextResolve(specifier, context);
      return {
        url: `data:text/javascript,${encodeURIComponent(SIGNALS_WITHOUT_EFFECT)}`,
        shortCircuit: true,
      };
    },
  });
}

/** Node strips types, but does not compile JSX. */
function registerTsxLoader() {
  registerHooks({
    load(url, context, nextLoad) {
      if (!url.endsWith(".tsx")) return nextLoad(url, context);
      const options = { loader: "tsx", jsx: "automatic", jsxImportSource: "preact" };
      const { code } = transformSync(readFileSync(new URL(url), "utf8"), options);
      return { format: "module", source: code, shortCircuit: true };
    },
  });
}

test("only the entry points have side effects at import time", async () => {
  const exclude = ["generated", "**/*.d.ts", ...ENTRY_POINTS];
  const paths = globSync("**/*.{ts,tsx}", { cwd: WWW_DIRECTORY, exclude });
  assert.ok(paths.includes(join("app", "createApp.tsx")), `the glob found only ${paths}`);
  registerTsxLoader();
  forbidSideEffects();
  for (const path of paths) await import(pathToFileURL(join(WWW_DIRECTORY, path)));
});
