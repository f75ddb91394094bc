// Obtains the published model files. It shares its cache and its variables with the Rust command line.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { writeAtomically } from "./atomicFile.js";
import { downloadBytes } from "./download.js";
import { formatMegabytes, showProgress } from "./progress.js";

const DEFAULT_ENDPOINT = "https://huggingface.co";

/** Returns the directory that holds each of `files` at its `cachePath`, after downloading those that it lacks. */
export async function prepareModels(files, environment) {
  const modelsDirectory = getModelsDirectory(environment);
  for (const file of files) {
    const path = join(modelsDirectory, file.cachePath);
    if (environment.VLHTRACK_MODELS) {
      if (!existsSync(path)) throw new Error(`VLHTRACK_MODELS is set, and ${path} does not exist`);
    } else if (!existsSync(path) || (await computeSha256(createReadStream(path))) !== file.sha256) {
      writeAtomically(path, await downloadModelFile(file, environment));
    }
  }
  return modelsDirectory;
}

export function getModelsDirectory(environment) {
  const { VLHTRACK_MODELS, VLHTRACK_CACHE } = environment;
  return (
    VLHTRACK_MODELS || join(VLHTRACK_CACHE || join(getUserCacheDirectory(environment), "vlhtrack"), "models")
  );
}

/** Returns the same directory as Rust's `dirs::cache_dir`. */
function getUserCacheDirectory({ LOCALAPPDATA, XDG_CACHE_HOME = "" }) {
  if (process.platform === "win32") return LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  return isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(homedir(), ".cache");
}

async function downloadModelFile({ urlPath, cachePath, byteCount, sha256 }, { HF_ENDPOINT, HF_TOKEN }) {
  const url = `${(HF_ENDPOINT?.trim() || DEFAULT_ENDPOINT).replace(/\/+$/, "")}/${urlPath}`;
  console.error(`Downloading ${cachePath} (${formatMegabytes(byteCount)}), once`);
  try {
    const bytes = await showProgress(byteCount, (onBytes) =>
      downloadBytes(url, byteCount, { token: HF_TOKEN?.trim(), onBytes }),
    );
    const actualSha256 = await computeSha256([bytes]);
    if (actualSha256 !== sha256) throw new Error(`its SHA-256 is ${actualSha256}, expected ${sha256}`);
    return bytes;
  } catch (error) {
    const advice = "HF_ENDPOINT names a mirror, and VLHTRACK_MODELS a local copy.";
    throw new Error(`${url} could not be downloaded: ${error.message}\n${advice}`, { cause: error });
  }
}

async function computeSha256(chunks) {
  const hash = createHash("sha256");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
