import assert from "node:assert/strict";
import { listTrackStates, recordCameraTracks, startCamera, waitForStatus } from "./support/camera.js";
import { createPageTest } from "./support/pageTest.js";

const pageTest = createPageTest({
  args: ["--use-fake-device-for-media-stream=device-count=2", "--use-fake-ui-for-media-stream"],
});

pageTest("choosing a camera", async ({ t, page, visit }) => {
  await recordCameraTracks(page);
  await visit("?device=cpu&live");
  await startCamera(page);
  const waitForTrack = async (index) => {
    await page.waitForFunction((index) => globalThis.cameraTracks[index], index);
    await waitForStatus(page, "ready");
    return page.evaluate((index) => {
      const track = globalThis.cameraTracks[index];
      return { ...track.getSettings(), maxWidth: track.getCapabilities().width.max };
    }, index);
  };

  await t.test("another camera replaces the first", async () => {
    const [deviceId] = await page.getByTestId("camera-device").selectOption({ index: 1 });
    const settings = await waitForTrack(1);
    assert.deepEqual([settings.deviceId, settings.width, settings.resizeMode], [deviceId, 1280, "none"]);
    assert.deepEqual(await listTrackStates(page), ["ended", "live"]);
  });

  await t.test("a mosaic is read at the camera's largest resolution, with no resizing", async () => {
    await page.getByTestId("camera-format").selectOption("nir");
    const { width, height, maxWidth, resizeMode } = await waitForTrack(2);
    assert.deepEqual([width, resizeMode], [maxWidth, "none"]);
    assert.equal(
      await page.getByTestId("facts").textContent(),
      `${Math.floor(width / 5)} × ${Math.floor(height / 5)} px`,
    );
    assert.deepEqual(await listTrackStates(page), ["ended", "ended", "live"]);
  });
});

pageTest("camera failures", async ({ t, page, workbench, visit }) => {
  await recordCameraTracks(page);
  await visit("?device=cpu&live");

  // The fake camera cannot be denied or unplugged, so these tests raise the errors and the event that a real one does.
  for (const [name, message] of [
    ["NotAllowedError", /was denied/],
    ["NotFoundError", /No camera was found/],
    ["NotReadableError", /Another program/],
  ])
    await t.test(`${name} is explained`, async () => {
      await page.evaluate((name) => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", name));
      }, name);
      await page.getByTestId("camera-start").click();
      await workbench.waitForState("error");
      assert.match(await workbench.getText("status"), message);
      await page.evaluate(() => delete navigator.mediaDevices.getUserMedia);
    });

  await t.test("an unplugged camera is reported, and can be started again", async () => {
    await startCamera(page);
    await page.evaluate(() => globalThis.cameraTracks[0].dispatchEvent(new Event("ended")));
    await page.getByRole("status").getByText("The camera was unplugged").waitFor();
    await startCamera(page);
    assert.deepEqual(await listTrackStates(page), ["ended", "live"]);
  });

  await t.test("a camera that is granted after the user has left is closed", async () => {
    await page.getByTestId("camera-stop").click();
    await page.getByTestId("camera-start").evaluate((button) => {
      button.click();
      document.querySelector("[data-testid=place-workbench]").click();
    });
    await page.waitForFunction(() => globalThis.cameraTracks[2]?.readyState === "ended");
  });
});
