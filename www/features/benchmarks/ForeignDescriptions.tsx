import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../ui/i18n/index.ts";
import { useBenchmarks } from "./context.ts";
import type { TextFile } from "./records.ts";

/** Warns of the included sequences whose description in `file` is probably not in English. */
export function ForeignDescriptions({ file }: { file: TextFile }): VNode | null {
  const { records, dataset } = useBenchmarks();
  const names = useSignal<string[]>([]);
  useEffect(() => {
    let isCurrent = true;
    dataset
      .listForeignSequences(file)
      // Starting the queue reports a file that lacks a description.
      .catch(() => [])
      .then((result) => {
        if (isCurrent) names.value = result;
      });
    return () => {
      isCurrent = false;
    };
  }, [file, records.includedSequences.value]);
  const [first] = names.value;
  if (first === undefined) return null;
  return (
    <p class="warning" role="alert" data-testid="foreign-text">
      {t(
        "Descriptions that do not look like English: {count}, such as that of {name}. Their effect is arbitrary.",
        { count: names.value.length, name: first },
      )}
    </p>
  );
}
