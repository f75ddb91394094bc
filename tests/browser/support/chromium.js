import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const SOFTWARE_WEBGPU_ARGS = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

function findExecutable() {
  const pathMatch = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
    .find(existsSync);
  const executable = process.env.CHROMIUM || pathMatch;
  if (!executable) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM to its executable");
  return executable;
}

export function launchChromium(args = []) {
  return chromium.launch({ executablePath: findExecutable(), args: ["--disable-quic", ...args] });
}
