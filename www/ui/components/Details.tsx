import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";

interface Props {
  summary: string;
  testId?: string;
  open?: boolean;
  children: ComponentChildren;
}

/** A `<details>` element that renders `children` only while it is expanded. */
export function Details({ summary, testId, open = false, children }: Props): VNode {
  const expanded = useSignal(open);
  return (
    <details
      class="details"
      data-testid={testId}
      open={expanded.value}
      onToggle={(event) => {
        expanded.value = event.currentTarget.open;
      }}
    >
      <summary>{summary}</summary>
      {expanded.value && <div>{children}</div>}
    </details>
  );
}
