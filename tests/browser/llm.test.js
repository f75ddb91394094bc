import assert from "node:assert/strict";
import { decode } from "fast-png";
import { assertAccessible } from "./support/axe.js";
import { startMockLlmServer } from "./support/llm.js";
import { createPageTest } from "./support/pageTest.js";
import { generateSequence } from "./support/sequences.js";

const pageTest = createPageTest();
const SENTENCE = "A <b>red</b> disc with a rippled face.";
const API_KEY = "key-of-the-test";

pageTest("a vision LLM's description", async ({ t, workbench, violations, page, site, visit }) => {
  const [server, redirectTarget] = [await startMockLlmServer(t), await startMockLlmServer(t)];
  const endpoint = `${server.url}/v1/chat/completions`;
  const listPosts = () => server.requests.filter(({ method }) => method === "POST");
  const respondWithSentence = (response) =>
    response.end(JSON.stringify({ choices: [{ message: { content: SENTENCE } }] }));
  const clickSend = () => page.locator("[data-testid=llm-send][aria-disabled=false]").click();
  // Cookies are scoped by host, not by port, so this one applies to both the site and the mock.
  await page.context().addCookies([{ name: "session", value: "private", url: server.url }]);
  await visit();
  await workbench.openDirectory(generateSequence(2, { name: "private-name" }).directory);

  await t.test("nothing is sent until the user has seen the crop and the address", async () => {
    assert.ok(!site.requestedPaths.some((file) => /llm|vision|requestFrame/i.test(file)));
    await workbench.getByTestId("ask-llm").click();
    await workbench.getByTestId("llm-crop").locator("canvas").waitFor();
    assert.equal(await workbench.getByTestId("llm-address").inputValue(), "");
    assert.equal(await workbench.getByTestId("llm-send").getAttribute("aria-disabled"), "true");
    await workbench.getByTestId("llm-address").fill("not an address");
    assert.match(await workbench.getText("llm-failure"), /is not a server's address/);
    await workbench.getByTestId("llm-model").fill("tiny");
    await workbench.getByTestId("llm-key").fill(API_KEY);
    await workbench.getByTestId("llm-address").fill(server.url.replace("http://", ""));
    assert.equal(await workbench.getText("llm-url"), endpoint);
    assert.equal(await workbench.getByTestId("llm-leaves").count(), 0);
    assert.deepEqual(server.requests, []);
  });

  await t.test("only what was shown is sent, with no cookie and no referrer", async () => {
    // The answer waits for both clicks: the second must not cancel the request.
    const requestReceived = new Promise((resolve) => Object.assign(server, { respond: resolve }));
    await page.locator("[data-testid=llm-send][aria-disabled=false]").dblclick();
    assert.equal(await workbench.getText("llm-send"), "Stop waiting");
    respondWithSentence(await requestReceived);
    assert.equal(await workbench.getText("llm-sentence"), SENTENCE);
    const [{ headers, body }, ...extraPosts] = listPosts();
    assert.deepEqual([extraPosts, headers.cookie, headers.referer], [[], undefined, undefined]);
    assert.equal(headers.authorization, `Bearer ${API_KEY}`);
    assert.equal(body, await workbench.getByTestId("llm-body").inputValue());
    assert.ok(!body.includes("private-name"));
    const { model, messages } = JSON.parse(body);
    const images = messages.flatMap(({ content }) => content).filter(({ type }) => type === "image_url");
    assert.deepEqual([model, images.length], ["tiny", 1]);
    const sentImage = decode(Buffer.from(images[0].image_url.url.split(",")[1], "base64"));
    const previewUrl = await workbench
      .getByTestId("llm-crop")
      .locator("canvas")
      .evaluate((canvas) => canvas.toDataURL());
    assert.ok(
      Buffer.from(sentImage.data).equals(decode(Buffer.from(previewUrl.split(",")[1], "base64")).data),
    );
    assert.equal(await page.locator("iframe").count(), 0);
  });

  await t.test("each failure mode is reported, and a redirect is not followed", async () => {
    const failures = [
      [
        /points to another address/,
        (response) => response.writeHead(307, { location: redirectTarget.url }).end(),
      ],
      [/refused the request \(401\)/, (response) => response.writeHead(401).end()],
      [
        /model 'tiny' not found/,
        (response) => response.writeHead(404).end(`{"error":"model 'tiny' not found"}`),
      ],
      [/429/, (response) => response.writeHead(429).end()],
      [/^[^<]*502[^<]*$/, (response) => response.writeHead(502).end("<html><body>Bad gateway</body></html>")],
      [/No answer from 127.*not running/, (response) => response.destroy()],
      [/CORS.*OLLAMA_ORIGINS=http:\/\/127/, respondWithSentence, {}],
    ];
    const { headers } = server;
    for (const [message, respond, headerOverride] of failures) {
      Object.assign(server, { respond, headers: headerOverride ?? headers });
      await clickSend();
      assert.match(await workbench.getText("llm-failure"), message);
    }
    server.headers = headers;
  });

  await t.test("the crop is resent without the parameters that a reasoning model rejects", async () => {
    const earlierCount = listPosts().length;
    server.respond = (response) => {
      const request = JSON.parse(listPosts().at(-1).body);
      const name = ["max_tokens", "temperature"].find((parameter) => parameter in request);
      if (!name) return respondWithSentence(response);
      response.writeHead(400).end(JSON.stringify({ error: { message: `Unsupported parameter: '${name}'` } }));
    };
    await clickSend();
    assert.equal(await workbench.getText("llm-sentence"), SENTENCE);
    const [first, ...resent] = listPosts()
      .slice(earlierCount)
      .map(({ body }) => JSON.parse(body).messages);
    assert.deepEqual(resent, [first, first]);
  });

  await t.test("a pending request can be aborted", async () => {
    const requestReceived = new Promise((resolve) => Object.assign(server, { respond: resolve }));
    await clickSend();
    const response = await requestReceived;
    const closed = new Promise((resolve) => response.on("close", resolve));
    await page.getByRole("button", { name: "Stop waiting" }).click();
    await closed;
  });

  await t.test("the sentence becomes the description, and the API key is not stored", async () => {
    server.respond = respondWithSentence;
    await clickSend();
    await workbench.getByTestId("llm-use").click();
    await page.locator("dialog.llm").waitFor({ state: "detached" });
    assert.equal(await workbench.getByTestId("description").inputValue(), SENTENCE);
    await workbench.waitForSave();
    const storageJson = JSON.stringify(await page.context().storageState({ indexedDB: true }));
    assert.ok(
      storageJson.includes("rippled face") &&
        !storageJson.includes(API_KEY) &&
        !storageJson.includes(server.url),
    );
    await workbench.getByTestId("ask-llm").click();
    assert.equal(await workbench.getByTestId("llm-key").inputValue(), "");
    const requestCount = server.requests.length;
    // These addresses are only typed: nothing is sent to them.
    await workbench.getByTestId("llm-address").fill("llm.invalid");
    assert.equal(await workbench.getText("llm-url"), "https://llm.invalid/v1/chat/completions");
    await workbench.getByTestId("llm-address").fill("http://llm.invalid");
    assert.match(await workbench.getText("llm-leaves"), /will leave this device, unencrypted/);
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    assert.equal(server.requests.length, requestCount);
  });

  // DevTools reports a redirect's target even if it is not followed, so check that server's request log.
  assert.deepEqual(redirectTarget.requests, []);
  const externalRequests = violations.splice(0).filter((line) => line !== `POST ${redirectTarget.url}/`);
  assert.deepEqual(new Set(externalRequests), new Set([`POST ${endpoint}`]));
});
