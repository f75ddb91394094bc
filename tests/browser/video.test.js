import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertBoxesClose, assertMatchesGroundTruth } from "./support/boxes.js";
import { createPageTest } from "./support/pageTest.js";
import { createTempDirectory } from "./support/sequences.js";
import { getDiscBox, VIDEO, writeVideo } from "./support/video.js";

const pageTest = createPageTest();

/** Returns the size of the displayed image and the centroid of its red pixels. */
function measureDisplayedFrame(page) {
  return page
    .locator("[data-testid=frame] canvas")
    .first()
    .evaluate((canvas) => {
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const redPixels = Array.from({ length: width * height }, (_, index) => index).filter(
        (index) => data[4 * index] > data[4 * index + 1] + 60,
      );
      const computeMean = (getCoordinate) =>
        redPixels.reduce((sum, index) => sum + getCoordinate(index), 0) / redPixels.length + 0.5;
      return {
        size: [width, height],
        centre: [computeMean((index) => index % width), computeMean((index) => Math.floor(index / width))],
      };
    });
}

const getCentre = ([x, y, w, h]) => [x + w / 2, y + h / 2];

pageTest("ordinary videos", async (testContext) => {
  const { t, workbench, page, visit } = testContext;
  const directory = createTempDirectory();
  const resolvePath = (name) => join(directory, name);
  const openFiles = async (names, expectedState = "ready") => {
    await workbench.getByTestId("open-files").setInputFiles(names.map(resolvePath));
    await workbench.waitForState(expectedState);
  };
  await visit();

  await t.test("an MP4 is tracked from the box file selected with it", async () => {
    const groundTruth = await writeVideo(testContext, resolvePath("clip.mp4"), { frameCount: 4 });
    writeFileSync(resolvePath("boxes.txt"), groundTruth.join("\r\n"));
    await openFiles(["clip.mp4", "boxes.txt"]);
    await workbench.runTracking();
    assertMatchesGroundTruth(await workbench.exportBoxes(), groundTruth);
  });

  await t.test("a WebM displays the correct frame after random seeks", async () => {
    await writeVideo(testContext, resolvePath("long.webm"), { frameCount: 60 });
    await openFiles(["long.webm"]);
    assert.equal(await workbench.getByTestId("scrubber").getAttribute("max"), "60");
    for (const frame of [60, 59, 2, 3, 14, 50, 1]) {
      await workbench.seekToFrame(frame);
      assertBoxesClose([(await measureDisplayedFrame(page)).centre], [getCentre(getDiscBox(frame))], 1.5);
    }
  });

  await t.test("a phone's video is displayed with its rotation applied", async () => {
    await writeVideo(testContext, resolvePath("phone.mov"), { frameCount: 2, rotation: 90 });
    await openFiles(["phone.mov"]);
    await workbench.waitForFrame(1);
    const { size, centre } = await measureDisplayedFrame(page);
    const [x, y] = getCentre(getDiscBox(1));
    assert.deepEqual(size, [VIDEO.height, VIDEO.width]);
    assertBoxesClose([centre], [[VIDEO.height - y, x]], 1.5);
  });

  await t.test("a file that cannot be decoded is named, with the cause", async () => {
    const mp4 = readFileSync(resolvePath("clip.mp4"));
    const invalidVideos = [
      [
        "old.mp4",
        Buffer.from(mp4.toString("latin1").replace("vp09", "cvid"), "latin1"),
        /old\.mp4: this browser cannot decode its codec \(cvid\).*ffmpeg/,
      ],
      ["cut.mp4", mp4.subarray(0, 200), /cut\.mp4: it holds no video, or is cut short/],
      ["camera.avi", Buffer.from("RIFF\0\0\0\0AVI LIST".padEnd(99)), /camera\.avi: it is not an MP4.*ffmpeg/],
    ];
    for (const [name, bytes, message] of invalidVideos) {
      writeFileSync(resolvePath(name), bytes);
      await openFiles([name], "error");
      assert.match(await workbench.getText("status"), message);
    }
  });
});
