import { after, before, test } from "node:test";
import { launchChromium, SOFTWARE_WEBGPU_ARGS } from "./support/chromium.js";
import { ISOLATION_HEADERS, serveSite } from "./support/site.js";

let browser;
let site;
before(async () => {
  [browser, site] = await Promise.all([launchChromium(SOFTWARE_WEBGPU_ARGS), serveSite(ISOLATION_HEADERS)]);
});
after(() => browser?.close().finally(site.close));

// A GPU compiles a shader for each case, so it runs fewer cases.
for (const [bundle, device, caseCount] of [
  ["cpu", "cpu", 300],
  ["cpu-relaxed", "cpu", 300],
  ["cpu-threads", "cpu", 30],
  ["webgpu", "webgpu", 20],
]) {
  test(`each kernel of the ${bundle} bundle matches burn on ${caseCount} seeded cases`, async () => {
    const page = await browser.newPage();
    await page.goto(`${site.url}icon.svg`);
    await page.evaluate(
      async ({ script, device, caseCount }) => {
        const wasm = await import(script);
        await wasm.default();
        const deviceHandle = await wasm.Device[device]();
        for (let seed = 0; seed < caseCount; seed++) await deviceHandle.check(seed);
      },
      { script: `${site.releaseUrl}wasm/${bundle}/vlhtrack.js`, device, caseCount },
    );
    await page.close();
  });
}
