import { accessSync, constants, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { initSync, listModelFiles, packWeights } from "../wasm/cpu-relaxed/vlhtrack.js";
import { writeAtomically } from "./atomicFile.js";
import { prepareModels } from "./models.js";
import { formatMegabytes } from "./progress.js";

/** Packs the pretrained models into `outputDirectory`, with the same Rust code as `vlhtrack pack`. */
export async function writeWeights(outputDirectory, includesGrounding) {
  // An unusable directory is reported before the download.
  mkdirSync(outputDirectory, { recursive: true });
  accessSync(outputDirectory, constants.W_OK);
  initSync({ module: readFileSync(new URL("../wasm/cpu-relaxed/vlhtrack_bg.wasm", import.meta.url)) });
  const modelsDirectory = await prepareModels(listModelFiles(includesGrounding), process.env);

  console.error("Packing the weights");
  let byteCount = 0;
  packWeights(
    includesGrounding,
    (cachePath) => readFileSync(join(modelsDirectory, cachePath)),
    (name, bytes) => {
      writeAtomically(join(outputDirectory, name), bytes);
      byteCount += bytes.length;
    },
  );
  console.error(`Wrote ${formatMegabytes(byteCount)} to ${outputDirectory}`);
}
