import type { VNode } from "preact";
import { FilePickerButton, type FilePickerProps } from "../../ui/components/FilePickerButton.tsx";
import { useBenchmarks } from "./context.ts";

/** A `FilePickerButton` that shows a rejection of `onPicked` as the page's error. */
export function BenchmarkFilePicker({ onPicked, ...props }: FilePickerProps): VNode {
  const { runAction } = useBenchmarks();
  return <FilePickerButton {...props} onPicked={(picked) => runAction(async () => onPicked(picked))} />;
}
