// Usage: node write.js METAFILE OUT. Writes the licences of the models, of the crates in build/crates.json, and of
// the npm packages that esbuild's metafile shows in its output. Run it in the directory where esbuild ran.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getStandardText, readLicenceTexts } from "./parts.js";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

// No model comes with a NOTICE file. Apache-2.0 asks that changes be stated.
const describeModel = (name, by) => ({
  name,
  licence: "Apache-2.0",
  source: `https://huggingface.co/${name}`,
  by,
  note: "Changed: unused tensors are dropped, and large matrices are rounded to a byte a weight.",
  texts: [getStandardText("Apache-2.0")],
});

const MODELS = [
  describeModel("facebook/sam2.1-hiera-tiny", "Meta Platforms, Inc. and affiliates"),
  describeModel("sentence-transformers/all-MiniLM-L6-v2", "Sentence Transformers, from Microsoft's MiniLM"),
  describeModel("google/owlvit-base-patch32", "Google LLC"),
];

function listNpmPackages({ outputs }) {
  const directories = Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(directories)].sort().map((directory) => {
    const { name, version, license } = readJson(join(directory, "package.json"));
    const source = `https://www.npmjs.com/package/${name}/v/${version}`;
    return {
      name: `${name} ${version}`,
      licence: license,
      source,
      texts: readLicenceTexts(directory, license),
    };
  });
}

function formatDocument(sections) {
  const numbered = new Map();
  const getTextNumber = (text) => {
    const words = text.trim().replace(/\s+/g, " ");
    if (!numbered.has(words)) numbered.set(words, { number: numbered.size + 1, text });
    return numbered.get(words).number;
  };
  const formatEntry = ({ name, licence, source, by, note, texts }) =>
    [
      name,
      `Licence: ${licence}, text ${[...new Set(texts.map(getTextNumber))].map((number) => `[${number}]`).join(" ")}`,
      by && `By: ${by}`,
      `Source: ${source}`,
      licence.includes("MPL") &&
        "It is used unchanged. Its source code is at that address, under that licence.",
      note,
    ]
      .filter(Boolean)
      .join("\n  ");
  const formatHeading = (title) => `${title}\n${"=".repeat(title.length)}`;
  const lists = Object.entries(sections).flatMap(([title, parts]) => [
    formatHeading(title),
    ...parts.map(formatEntry),
  ]);
  return [
    formatHeading("Third-party licences"),
    "vlhtrack is under Apache-2.0. It includes or loads the work below. Each licence text is given once, at the end.",
    ...lists,
    ...[...numbered.values()].flatMap(({ number, text }) => [
      formatHeading(`Text [${number}]`),
      text.replaceAll("\r\n", "\n").trimEnd(),
    ]),
  ].join("\n\n");
}

const [metafile, outputPath] = process.argv.slice(2);
const text = formatDocument({
  "Pretrained models": MODELS,
  "npm packages": listNpmPackages(readJson(metafile)),
  "Rust crates": readJson(new URL("../../build/crates.json", import.meta.url)),
});
// Without the byte-order mark, a browser guesses the encoding where a host names none.
writeFileSync(outputPath, `\uFEFF${text}\n`);
