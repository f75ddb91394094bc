// Checks the contents of dist/. These tests need no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "./support/site.js";

const readDistFile = (file) => readFileSync(join(DIST, file), "utf8");

test("no file is over 25 MiB, the limit of some static hosts", () => {
  const files = readdirSync(DIST, { recursive: true });
  assert.equal(files.filter((file) => file.endsWith(".wasm")).length, 4);
  assert.deepEqual(
    files.filter((file) => statSync(join(DIST, file)).size > 25 * 2 ** 20),
    [],
  );
});

test("the licence file covers every shipped dependency, with no duplicate text", () => {
  const [list, ...texts] = readDistFile("THIRD-PARTY-LICENSES.txt").split(/^Text \[\d+\]\n=+\n/m);
  const entries = list.split("\n\n").filter((entry) => entry.includes("\n  Licence: "));
  const findEntry = (name) => entries.find((entry) => entry.split(/\s/)[0] === name);
  const getLicenceTexts = (entry) => entry.match(/(?<=\[)\d+(?=\])/g).map((number) => texts[number - 1]);

  for (const entry of entries) assert.ok(getLicenceTexts(entry).join("").length > 600, entry);
  assert.equal(new Set(texts.map((text) => text.trim())).size, texts.length);

  const directDependencies = ["../package.json", "../pkg/package.json"].flatMap((file) =>
    Object.keys(JSON.parse(readDistFile(file)).dependencies),
  );
  const transitiveDependencies = ["@preact/signals-core", "burn", "wgpu", "wasm-bindgen", "hdf5-pure"];
  for (const name of [...directDependencies, ...transitiveDependencies])
    assert.ok(findEntry(name), `${name} is missing`);
  for (const name of ["playwright-core", "clap", "ureq"])
    assert.ok(!findEntry(name), `${name} does not ship`);

  for (const name of [
    "facebook/sam2.1-hiera-tiny",
    "sentence-transformers/all-MiniLM-L6-v2",
    "google/owlvit-base-patch32",
  ]) {
    assert.match(findEntry(name), /Changed: /);
    assert.match(getLicenceTexts(findEntry(name))[0], /Apache License\s+Version 2\.0/);
  }
  assert.match(findEntry("mediabunny"), /Source: https:\S+mediabunny\S+\n.*source code is at that address/);
  assert.match(getLicenceTexts(findEntry("mediabunny"))[0], /Mozilla Public License/);
  assert.match(getLicenceTexts(findEntry("uplot"))[0], /Copyright .* Leon Sorokin/);
});
