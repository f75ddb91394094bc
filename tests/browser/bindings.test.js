// Checks the contract of the wasm bindings directly, without the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "./support/site.js";

const bundleDirectory = join(ROOT, "pkg/wasm/cpu-relaxed");
const wasm = await import(pathToFileURL(join(bundleDirectory, "vlhtrack.js")));
await wasm.default({ module_or_path: readFileSync(join(bundleDirectory, "vlhtrack_bg.wasm")) });

const BOX = { x: 1, y: 1, w: 6, h: 6 };
const createCube = () => new wasm.Cube(new Float32Array(16 * 16 * 4).fill(2), 16, 16, 4);

test("a thrown error has its typed cause in detail", () => {
  const rect = { ...BOX, x: 100 };
  assert.throws(() => new wasm.SignatureView(createCube(), rect), {
    message: /outside the 16×16 frame/,
    detail: { kind: "boxOutside", data: { rect, width: 16, height: 16 } },
  });
  assert.throws(
    () => wasm.parseBoxes("boxes.txt", Buffer.from("not a box\n")),
    ({ detail }) => detail.kind === "file" && detail.data.path === "boxes.txt" && "code" in detail.data.cause,
  );
});

test("an argument of the wrong type throws, and does not leave the receiver borrowed", () => {
  const cube = createCube();
  assert.throws(
    () => cube.spectra("a box"),
    (error) => error instanceof Error && error.detail.kind === "invalid",
  );
  assert.deepEqual(cube.spectra(BOX).target, [2, 2, 2, 2]);
  cube.free();
});

test("absent values are null and bytes are a Uint8Array, as the generated types declare", () => {
  assert.deepEqual(wasm.overlaps([BOX, BOX], [BOX, null]), [1, null]);
  assert.ok(wasm.buildLlmRequest(createCube(), BOX, "127.0.0.1:1", "model").png instanceof Uint8Array);
  const declarations = readFileSync(join(bundleDirectory, "vlhtrack.d.ts"), "utf8");
  assert.match(declarations, /type IouRows = \(number \| null\)\[\]/);
  assert.match(declarations, /png: Uint8Array/);
  // tsify declares an Option as `| undefined` unless its type has missing_as_null. Only optional inputs may.
  assert.deepEqual(declarations.match(/^ +\w+: .*\| undefined.*$/gm), null);
});
