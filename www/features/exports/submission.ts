import type { Rect } from "vlhtrack";
import { createSubmissionBlob } from "../../services/files/submission.ts";
import type { ExportWriter, WriterContext } from "./writer.ts";

export function createSubmissionWriter({ info }: WriterContext): ExportWriter {
  const boxes: [number, Rect][] = [];
  return {
    addFrame({ frame, targets }) {
      for (const { result } of targets) boxes.push([frame, result.box]);
    },
    finish: () => ({
      suffix: "-submission.csv",
      contents: createSubmissionBlob([{ sequence: info, boxes }]),
    }),
  };
}
