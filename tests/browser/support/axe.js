import assert from "node:assert/strict";
import axe from "axe-core";

/** Asserts that axe reports no violation in the current DOM, in both colour schemes. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    const messages = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`),
    );
    assert.deepEqual(messages, []);
  }
}
