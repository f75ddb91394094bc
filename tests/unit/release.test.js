import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createRelease } from "../../www/features/offline/release.js";

/** Creates a release of a minimal site that has only `bundles`. `changedFiles` replaces files by path. */
function buildRelease(t, bundles, changedFiles = {}) {
  const siteDirectory = mkdtempSync(join(tmpdir(), "vlhtrack-release-"));
  t.after(() => rmSync(siteDirectory, { recursive: true }));
  const files = {
    "index.html": readFileSync(new URL("../../www/index.html", import.meta.url)),
    "page.js": "script",
    "page.css": "styles",
    "icon.svg": "<svg/>",
    "THIRD-PARTY-LICENSES.txt": "licences",
    "weights/manifest.json": JSON.stringify({ tracker: { shards: [{ file: "tracker-0.bin" }] } }),
    ...Object.fromEntries(bundles.map((bundle) => [`wasm/${bundle}/vlhtrack_bg.wasm`, bundle])),
    ...changedFiles,
  };
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(siteDirectory, path)), { recursive: true });
    writeFileSync(join(siteDirectory, path), contents);
  }
  createRelease(siteDirectory);
  const name = readdirSync(siteDirectory).find((entry) => entry.startsWith("release-"));
  return { name, readFile: (path) => readFileSync(join(siteDirectory, name, path), "utf8") };
}

test("a release lists the bundles that the site has, with their digests", (t) => {
  const { name, readFile } = buildRelease(t, ["cpu-relaxed"]);
  assert.deepEqual(
    JSON.parse(readFile("files.json")).filter(({ path }) => path.startsWith("wasm/")),
    [
      {
        path: "wasm/cpu-relaxed/vlhtrack_bg.wasm",
        bytes: 11,
        sha256: createHash("sha256").update("cpu-relaxed").digest("hex"),
      },
    ],
  );
  assert.ok(readFile("../index.html").includes(`"${name}/page.js"`));
});

test("adding bundles makes a new release that uses the same weight shards", (t) => {
  const releases = [buildRelease(t, ["cpu-relaxed"]), buildRelease(t, ["cpu", "cpu-relaxed", "webgpu"])];
  assert.notEqual(releases[0].name, releases[1].name);
  for (const { readFile } of releases)
    assert.equal(
      JSON.parse(readFile("weights/manifest.json")).tracker.shards[0].file,
      "../../weights/tracker-0.bin",
    );
});

test("the tracker's build changes with its code or weights, and with nothing else", (t) => {
  const getBuild = (bundles, changedFiles) =>
    buildRelease(t, bundles, changedFiles)
      .readFile("../index.html")
      .match(/"tracker-build" content="([0-9a-f]{8})"/)[1];
  const build = getBuild(["cpu-relaxed"]);
  assert.equal(getBuild(["cpu-relaxed", "webgpu"], { "page.js": "another script" }), build);
  assert.notEqual(getBuild([], { "wasm/cpu-relaxed/vlhtrack_bg.wasm": "another tracker" }), build);
  assert.notEqual(getBuild(["cpu-relaxed"], { "weights/manifest.json": "{}" }), build);
});
