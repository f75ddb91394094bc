// Trunk's post-build hook. Moves the code into a directory named after its content hash, so that no cache can mix
// files of two releases, and writes the file list and the service worker that offline use needs.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** The files outside the release's directory that offline use needs. Also defined in the service worker. */
const ROOT_FILES = ["icon.svg", "THIRD-PARTY-LICENSES.txt", "index.html"];

const computeSha256 = (contents) => createHash("sha256").update(contents).digest("hex");

/** The files that determine the tracker's boxes. Every site has this bundle, and the others have the same source. */
const TRACKER_FILES = ["wasm/cpu-relaxed/vlhtrack_bg.wasm", "weights/manifest.json"];

function listFiles(directory) {
  return readdirSync(directory, { recursive: true })
    .map((file) => join(directory, file))
    .filter((file) => statSync(file).isFile())
    .sort();
}

/** Converts the flat site in `siteDirectory` into a release. It lists whichever wasm bundles are present. */
export function createRelease(siteDirectory) {
  const digests = listFiles(siteDirectory).map((file) => [
    relative(siteDirectory, file),
    computeSha256(readFileSync(file)),
  ]);
  const releaseName = `release-${computeSha256(JSON.stringify(digests)).slice(0, 12)}`;
  const trackerDigests = digests.filter(([path]) => TRACKER_FILES.includes(path));
  const trackerBuild = computeSha256(JSON.stringify(trackerDigests)).slice(0, 8);
  const releaseDirectory = join(siteDirectory, releaseName);
  const codeEntries = readdirSync(siteDirectory).filter((entry) =>
    /\.(js|css)$|^wasm$|^(?!index).*\.html$/.test(entry),
  );
  mkdirSync(join(releaseDirectory, "weights"), { recursive: true });
  for (const entry of codeEntries) renameSync(join(siteDirectory, entry), join(releaseDirectory, entry));

  // Shards have content-hashed names and stay outside the release, so a release with the same weights reuses them.
  const manifest = JSON.parse(readFileSync(join(siteDirectory, "weights/manifest.json"), "utf8"));
  for (const { shards } of Object.values(manifest))
    for (const shard of shards) shard.file = `../../weights/${shard.file}`;
  writeFileSync(join(releaseDirectory, "weights/manifest.json"), JSON.stringify(manifest));

  const indexPath = join(siteDirectory, "index.html");
  const indexHtml = readFileSync(indexPath, "utf8")
    .replace(/"(page\.\w+)"/g, `"${releaseName}/$1"`)
    .replace("TRACKER_BUILD", trackerBuild);
  writeFileSync(indexPath, indexHtml);

  const fileList = [...listFiles(releaseDirectory), ...ROOT_FILES.map((file) => join(siteDirectory, file))]
    .filter((file) => !file.endsWith(".d.ts"))
    .map((file) => {
      const contents = readFileSync(file);
      // Markup is inlined: some hosts rewrite HTML as they serve it, and the served index.html may be a later release's.
      const textOrDigest = /\.(html|svg)$/.test(file)
        ? { text: `${contents}` }
        : { sha256: computeSha256(contents) };
      return { path: relative(releaseDirectory, file), bytes: contents.length, ...textOrDigest };
    });
  writeFileSync(join(releaseDirectory, "files.json"), JSON.stringify(fileList));

  buildSync({
    entryPoints: [fileURLToPath(new URL("serviceWorker.ts", import.meta.url))],
    outfile: join(siteDirectory, "sw.js"),
    bundle: true,
    minify: true,
    define: {
      ROOT_FILES: JSON.stringify(ROOT_FILES),
      CONTENT_SECURITY_POLICY: JSON.stringify(indexHtml.match(/content="(default-src[^"]+)"/)[1]),
    },
  });
}

if (import.meta.main) createRelease(process.env.TRUNK_STAGING_DIR);
