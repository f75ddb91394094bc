import type { ComponentChildren, VNode } from "preact";

interface Props {
  title: string;
  /** True while an earlier step is incomplete. */
  pending?: boolean;
  /** Small controls beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** One numbered step of the side column. */
export function Panel({ title, pending, aside, children }: Props): VNode {
  return (
    <section class={pending ? "panel waiting" : "panel"} aria-label={title}>
      <div class="panel-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
