import type { ComponentChildren, VNode } from "preact";

interface Props {
  title?: string;
  /** Right-aligned on the title's line. */
  value?: string;
  note?: string;
  /** Width in columns of the figure's 12-column grid. */
  span: number;
  /** `span` on a narrow screen. Defaults to 12. */
  narrowSpan?: number;
  testId?: string;
  children: ComponentChildren;
}

export function Tile({ title, value, note, span, narrowSpan = 12, testId, children }: Props): VNode {
  return (
    <div
      class="lesson-tile"
      data-partial-row={narrowSpan < 12}
      data-testid={testId}
      style={{ "--span": span, "--narrow-span": narrowSpan }}
    >
      {title && (
        <p class="lesson-caption">
          <strong>{title}</strong> {value && <span>{value}</span>}
        </p>
      )}
      {children}
      {note && <p class="hint">{note}</p>}
    </div>
  );
}
