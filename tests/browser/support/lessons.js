import assert from "node:assert/strict";
import { Workbench } from "./workbench.js";

/** Page object for the lessons. */
export class LessonsPage extends Workbench {
  /** Waits until lesson `id` has no pending computation, and asserts that none failed. */
  async waitForLesson(id) {
    await this.page.locator(`[data-testid=lesson][data-lesson="${id}"][data-busy=false]`).waitFor();
    assert.deepEqual(await this.getByTestId("lesson-failure").allTextContents(), []);
    this.lessonId = id;
  }

  async openLesson(id) {
    await this.getByTestId(`lesson-step-${id}`).click();
    await this.waitForLesson(id);
  }

  async openNextLesson(expectedId) {
    await this.getByTestId("lesson-next").click();
    await this.waitForLesson(expectedId);
  }

  selectPrediction(answer = "No idea") {
    return this.page.getByRole("radio", { name: answer }).check();
  }

  async setParameter(name, value) {
    await this.getByTestId(`set-${name}`).fill(String(value));
    if (name === "text") await this.getByTestId("set-text").blur();
    await this.waitForLesson(this.lessonId);
  }

  async clickButton(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.waitForLesson(this.lessonId);
  }

  async selectScene(value) {
    await this.getByTestId("lesson-scene").selectOption(value);
    await this.waitForLesson(this.lessonId);
  }

  /** Selects a prediction, clicks "Do it for me" and returns the result text. */
  async runInstruction() {
    await this.selectPrediction();
    await this.clickButton("Do it for me");
    return this.getText("lesson-result");
  }

  /** Returns the numbers that `pattern` captures in the result text. */
  async parseResult(pattern) {
    const result = await this.getText("lesson-result");
    assert.match(result, pattern);
    return result.match(pattern).slice(1).map(Number);
  }

  /** Returns the first canvas inside `testId` as a data URL. */
  readCanvas(testId) {
    return this.getByTestId(testId)
      .locator("canvas")
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  }

  async copyLink() {
    await this.getByTestId("lesson-link").click();
    await this.page.getByText("Copied.").waitFor();
    return new URL(await this.page.evaluate(() => navigator.clipboard.readText()));
  }
}
