import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { PickedFiles } from "../../model/source.ts";
import { createFileChangeHandler, toPickedFiles } from "../fileInput.ts";

export interface FilePickerProps {
  kind: "directory" | "files" | "file";
  onPicked: (picked: PickedFiles) => unknown;
  /** The test ID of the hidden file input. */
  testId: string;
  class?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

export function FilePickerButton({ kind, onPicked, testId, ...buttonProps }: FilePickerProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" {...buttonProps} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        data-testid={testId}
        hidden
        multiple={kind === "files"}
        onChange={createFileChangeHandler((files) => onPicked(toPickedFiles(files)))}
        {...{ webkitdirectory: kind === "directory" }}
      />
    </>
  );
}
