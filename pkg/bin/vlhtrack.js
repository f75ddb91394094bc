#!/usr/bin/env node
import { setGlobalProxyFromEnv } from "node:http";
import { parseArgs } from "node:util";
import { writeWeights } from "./writeWeights.js";

const USAGE = `Usage: npx vlhtrack weights DIRECTORY [--grounding]

Downloads the pretrained models, and writes them to DIRECTORY as the weights that a page loads.

Options:
  --grounding      Include the model that finds objects from words (a further 615 MB to download)

Environment:
  VLHTRACK_MODELS  Read the models from this directory and download nothing
  VLHTRACK_CACHE   The directory for downloads
  HF_ENDPOINT      The base URL of the model hub
  HF_TOKEN         An access token for it`;

const USAGE_EXIT_CODE = 2;

/** Throws if the arguments do not match `USAGE`. */
function parseCommandLine() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { grounding: { type: "boolean", default: false }, help: { type: "boolean", short: "h" } },
  });
  const [command, outputDirectory, ...extraArguments] = positionals;
  if (values.help) return values;
  if (command !== "weights")
    throw new Error(`expected the command "weights", got ${JSON.stringify(command ?? "")}`);
  if (!outputDirectory || extraArguments.length > 0) throw new Error("expected exactly one DIRECTORY");
  return { ...values, outputDirectory };
}

let options;
try {
  options = parseCommandLine();
} catch (error) {
  console.error(`error: ${error.message}\n\n${USAGE}`);
  process.exit(USAGE_EXIT_CODE);
}

try {
  if (options.help) {
    console.log(USAGE);
  } else {
    setGlobalProxyFromEnv();
    await writeWeights(options.outputDirectory, options.grounding);
  }
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
