// Prints the Rust crates of the three wasm bundles as JSON, for write.js.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { getStandardText, readLicenceTexts } from "./parts.js";

const TARGET = "wasm32-unknown-unknown";
const BUNDLE_FEATURES = ["--locked", "--manifest-path", "crates/wasm/Cargo.toml", "--all-features"];

const runCargo = (...args) =>
  execFileSync("cargo", [...args, ...BUNDLE_FEATURES], { encoding: "utf8", maxBuffer: 2 ** 28 });

// `cargo metadata` gives each crate's path, but also lists the crates of disabled features.
const { packages } = JSON.parse(runCargo("metadata", "--format-version", "1", "--filter-platform", TARGET));
const tree = runCargo(
  "tree",
  "--offline",
  "--target",
  TARGET,
  "--edges",
  "normal,no-proc-macro",
  "--prefix",
  "none",
);
const linked = new Set(tree.match(/^\S+ v\S+/gm));

const crates = packages
  .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
  .map(({ name, version, license, authors, manifest_path }) => ({
    name: `${name} ${version}`,
    licence: license,
    source: `https://crates.io/crates/${name}/${version}`,
    by: authors.map((author) => author.replace(/\s*<.*/, "")).join(", "),
    texts: readLicenceTexts(dirname(manifest_path), license),
  }));

const standardLibrary = {
  name: "The Rust standard library",
  licence: "MIT OR Apache-2.0",
  source: "https://github.com/rust-lang/rust",
  by: "The Rust Project Developers",
  texts: [getStandardText("Apache-2.0")],
};

console.log(JSON.stringify([standardLibrary, ...crates]));
