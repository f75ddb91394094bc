// The details here have the form that crates/formats/tests/formats/errors.rs asserts on the Rust side.
import assert from "node:assert/strict";
import { test } from "node:test";
import { translateChoiceLabels, translateFileError } from "../../www/ui/i18n/fileErrors.ts";

const translateCause = (path, cause, frame) =>
  translateFileError({ kind: "file", data: { path, frame, cause } });

test("a file error names its path and its values", () => {
  assert.equal(translateCause("car/0003.png", { code: "empty" }), "car/0003.png：文件为空");
  const cause = {
    code: "shapeMismatch",
    actual: { width: 64, height: 48, bands: 1 },
    expected: { width: 768, height: 512, bands: 1 },
    reference: "firstFrame",
  };
  assert.equal(translateCause("3.png", cause), "3.png：尺寸不符：图像为 64×48×1，而第一帧为 768×512×1");
});

test("the frame number and the data file appear only if the detail has them", () => {
  assert.equal(translateCause("v.npy", { code: "truncated" }, 2), "v.npy，第 2 帧：文件已被截断");
  const cause = { code: "dataTruncated", dimensions: [2, 3], requiredBytes: 12, storedBytes: 5 };
  const message = "数据已被截断：文件头声明的 2×3 个值需要 12 字节，实际只有 5 字节";
  assert.equal(translateCause("x.npy", cause), `x.npy：${message}`);
  assert.equal(translateCause("x.hdr", { ...cause, dataFile: "x.raw" }), `x.hdr：x.raw：${message}`);
});

test("a nested cause is translated", () => {
  assert.equal(
    translateCause("gt.txt", { code: "invalidLine", line: 7, cause: { code: "invalidBox", text: "1,2,3" } }),
    "gt.txt：第 7 行：“1,2,3”不是 x, y, w, h 四个数",
  );
  assert.equal(
    translateCause("a.zip", { code: "unsupported", input: { code: "zipNesting", maxDepth: 2 } }),
    "a.zip：ZIP 嵌套超过 2 层：请先解压最外层",
  );
});

test("an ambiguity has a message and a label for each choice", () => {
  const labels = [
    { code: "mosaic", period: 3, bandCount: 9 },
    { code: "mosaic", sensor: "rednir", period: 4, bandCount: 15 },
    { code: "notMosaic" },
  ];
  const cause = { code: "unknownPeriod", period: 3 };
  const detail = {
    kind: "ambiguous",
    data: { path: "1.png", topic: "sensor", cause, choices: labels.map((label) => ({ label })) },
  };
  assert.equal(
    translateFileError(detail),
    "1.png：无法确定传感器：图像的周期为 3 像素，与任何 HOT 传感器都不符",
  );
  assert.deepEqual(translateChoiceLabels(detail), [
    "3×3 马赛克，9 个波段",
    "RedNIR：4×4 马赛克，15 个波段",
    "不是马赛克",
  ]);
});

test("any other error has no translation", () => {
  for (const detail of [undefined, { kind: "device", data: "out of memory" }]) {
    assert.equal(translateFileError(detail), undefined);
    assert.equal(translateChoiceLabels(detail), undefined);
  }
});
