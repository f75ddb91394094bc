import assert from "node:assert/strict";
import { parseBoxes } from "./boxes.js";
import { captureDownload } from "./downloads.js";

const BOX_FIELDS = ["x", "y", "w", "h"];

/** Page object for the workbench. It uses only the controls that a user has. */
export class Workbench {
  constructor(page) {
    this.page = page;
  }

  getByTestId(testId) {
    return this.page.getByTestId(testId);
  }

  getText(testId) {
    return this.getByTestId(testId).textContent();
  }

  /** Waits until the status is neither loading nor tracking, and asserts that it is `expectedState`. */
  async waitForState(expectedState) {
    const status = this.page.locator("[data-testid=status]:not([data-state=loading], [data-state=tracking])");
    assert.equal(await status.getAttribute("data-state"), expectedState, await status.textContent());
  }

  /** Waits until the model has loaded or failed to load. */
  async waitForModel() {
    await this.getByTestId("status").waitFor();
    await this.getByTestId("activity").waitFor({ state: "detached" });
  }

  async openDirectory(directory, expectedState = "ready") {
    await this.getByTestId("open-folder").setInputFiles(directory);
    await this.waitForState(expectedState);
  }

  async runTracking(expectedState = "done") {
    await this.getByTestId("track").click();
    await this.waitForState(expectedState);
  }

  async typeBox(box) {
    for (const [index, field] of BOX_FIELDS.entries())
      await this.getByTestId(`box-${field}`).fill(String(box[index]));
  }

  readBox() {
    return Promise.all(
      BOX_FIELDS.map(async (field) => Number(await this.getByTestId(`box-${field}`).inputValue())),
    );
  }

  async seekToFrame(frame) {
    await this.getByTestId("scrubber").fill(String(frame));
    await this.waitForFrame(frame);
  }

  waitForFrame(frame) {
    return this.page.locator(`[data-testid=frame][data-frame="${frame}"]`).waitFor();
  }

  /** Converts a point from cube pixels to viewport coordinates. */
  async getViewportPoint(x, y) {
    await this.getByTestId("frame").scrollIntoViewIfNeeded();
    const bounds = await this.getByTestId("frame").boundingBox();
    const [width, height] = (await this.getText("facts")).match(/(\d+) × (\d+)/).slice(1);
    return { x: bounds.x + (x * bounds.width) / width, y: bounds.y + (y * bounds.height) / height };
  }

  async dragBox([x, y, w, h]) {
    const [start, end] = [await this.getViewportPoint(x + w, y + h), await this.getViewportPoint(x, y)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Runs `action` inside the page once `frameCount` frames have boxes, independently of the frame rate. */
  runAfterFrames(frameCount, action) {
    return this.page.evaluate(`{
      const observer = new MutationObserver(() => {
        if (!(document.querySelector("[data-testid=tracked]")?.dataset.frames >= ${frameCount})) return;
        observer.disconnect();
        (${action})();
      });
      observer.observe(document.body, { subtree: true, attributes: true, childList: true });
    }`);
  }

  /** Tracks until `frameCount` frames have boxes, then pauses. The frame in flight may still complete. */
  async trackAndPause(frameCount) {
    await this.runAfterFrames(frameCount, () => document.querySelector("[data-testid=pause]").click());
    await this.runTracking("paused");
  }

  waitForSave() {
    return this.page.locator("[data-testid=saved][data-state=saved]").waitFor();
  }

  async exportProject() {
    return JSON.parse(await this.exportText(this.getByTestId("export-project")));
  }

  async exportText(button = this.getByTestId("export-boxes")) {
    return (await captureDownload(button)).bytes.toString();
  }

  async exportBoxes(button) {
    return parseBoxes(await this.exportText(button));
  }

  /** Opens `directory`, tracks to the last frame and returns the exported boxes. */
  async trackDirectory(directory) {
    await this.openDirectory(directory);
    await this.runTracking();
    return this.exportBoxes();
  }
}
