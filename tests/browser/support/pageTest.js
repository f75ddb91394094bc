import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchChromium } from "./chromium.js";
import { serveSite } from "./site.js";
import { Workbench } from "./workbench.js";

/**
 * Launches one browser for the calling file and returns `pageTest(name, [options], body)`. Each test gets its own
 * server and browser context. It fails on an uncaught error, a Content-Security-Policy violation, or any request
 * from the page or its workers other than a GET of the site's files.
 */
export function createPageTest({ args, timeoutMs = 120_000 } = {}) {
  let browser;
  before(async () => {
    browser = await launchChromium(args);
  });
  after(() => browser?.close());

  return (name, ...rest) => {
    const body = rest.pop();
    const { skip, ...contextOptions } = rest[0] ?? {};
    test(name, { skip, timeout: 3 * timeoutMs }, async (t) => {
      const site = await serveSite();
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        serviceWorkers: "block",
        ...contextOptions,
      });
      t.after(() => context.close().finally(site.close));
      context.setDefaultTimeout(timeoutMs);
      const { requests, violations } = monitorContext(context, site.url);
      const page = await context.newPage();
      const visit = (query = "?device=cpu") => page.goto(site.url + query);
      await body({ t, site, page, requests, violations, visit, workbench: new Workbench(page) });
      assert.deepEqual(violations, []);
    });
  };
}

function monitorContext(context, siteUrl) {
  const requests = [];
  const violations = [];
  context.on("request", (request) => {
    const requestLine = `${request.method()} ${request.url()}`;
    requests.push(requestLine);
    if (!requestLine.startsWith(`GET ${siteUrl}`)) violations.push(requestLine);
  });
  context.on("weberror", (report) => violations.push(report.error().message));
  context.on("console", (message) => {
    if (/Content.Security.Policy/.test(message.text())) violations.push(message.text());
  });
  return { requests, violations };
}
