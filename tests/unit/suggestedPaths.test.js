import assert from "node:assert/strict";
import { test } from "node:test";
import { listSuggestedPaths } from "../../www/features/workbench/panels/suggestedPaths.ts";

test("references are suggested, and the frames of a dark or white object are not", () => {
  const references = [
    "set/dark/0001.png",
    "set/white_02.png",
    "DARKREF_scan_1.raw",
    "flat.png",
    "CMV-15.1.xml",
  ];
  const others = [
    "dark_car/0001.png",
    "dark_car/groundtruth_rect.txt",
    "white_van_0001.png",
    "darkness/1.png",
  ];
  assert.deepEqual(listSuggestedPaths([...others, ...references]), references);
});
