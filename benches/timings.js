// Tracks a sequence in the built page and prints the page's own timings as Markdown tables.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium, SOFTWARE_WEBGPU_ARGS } from "../tests/browser/support/chromium.js";
import { serveSite } from "../tests/browser/support/site.js";
import { Workbench } from "../tests/browser/support/workbench.js";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { device: { type: "string" }, mode: { type: "string" }, "software-webgpu": { type: "boolean" } },
});
if (positionals.length !== 1) {
  console.error(
    "usage: npm run timings -- DIRECTORY [--device cpu|webgpu] [--mode full|fast] [--software-webgpu]",
  );
  process.exit(2);
}
const { "software-webgpu": useSoftwareWebgpu, ...query } = values;

/** Returns the resident set size, in MB, of the largest renderer process, which hosts the page and its workers. */
async function measureTabMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const processIds = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return (
    Math.max(
      ...execFileSync("ps", ["-o", "rss=", "-p", processIds.join()], { encoding: "utf8" }).split(/\s+/),
    ) / 1000
  );
}

const site = await serveSite();
const browser = await launchChromium(useSoftwareWebgpu ? SOFTWARE_WEBGPU_ARGS : []);
try {
  const page = await browser.newPage({ serviceWorkers: "block" });
  page.setDefaultTimeout(0);
  const workbench = new Workbench(page);
  await page.goto(`${site.url}?${new URLSearchParams(query)}`);
  await workbench.waitForModel();
  const readyMs = await page.evaluate(() => performance.now());
  await workbench.openDirectory(resolve(process.env.INIT_CWD ?? ".", positionals[0]));
  await workbench.getByTestId("track").click();
  const frameCount = Number(await workbench.getByTestId("scrubber").getAttribute("max"));
  for (const frame of new Set([150, 1000, frameCount].map((frame) => Math.min(frame, frameCount)))) {
    await page.waitForFunction(
      (frame) => document.querySelector("[data-testid=tracked]")?.dataset.frames >= frame,
      frame,
      { polling: 200 },
    );
    console.log(
      `${await workbench.getText("tracked")}, in ${(await measureTabMemory(browser)).toFixed(0)} MB`,
    );
  }
  await workbench.waitForState("done");
  await page.getByText("Time per stage").click();
  await page.getByRole("table").first().waitFor();

  console.log(`Chromium ${browser.version()}, empty caches. ${await workbench.getText("device")}`);
  console.log(`${await workbench.getText("facts")}. Model ready ${readyMs.toFixed(0)} ms after navigation.`);
  console.log(await workbench.getText("status"));
  for (const table of await page.getByRole("table").all()) {
    console.log(`\n| ${await table.locator("caption").textContent()} | Time |\n|---|--:|`);
    for (const row of await table.locator("tr").all()) {
      console.log(`| ${(await row.locator("th, td").allTextContents()).join(" | ")} |`);
    }
  }
} finally {
  await browser.close();
  site.close();
}
