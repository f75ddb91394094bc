import { signal } from "@preact/signals";
import type { ComponentType, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../i18n/index.ts";

/** Returns a component that calls `load` when it is first mounted, and then renders the loaded component. */
export function createLazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): (props: Props) => VNode {
  const loaded = signal<{ View: ComponentType<Props> } | "failed" | undefined>(undefined);
  let requested = false;
  // `load` may create stores, so it must not run again after it has succeeded.
  const loadOnce = (): void => {
    if (requested) return;
    requested = true;
    load().then(
      (View) => {
        loaded.value = { View };
      },
      () => {
        loaded.value = "failed";
        requested = false;
      },
    );
  };
  return (props) => {
    useEffect(loadOnce, []);
    const state = loaded.value;
    if (!state) return <progress class="loading" aria-label={t("Loading")} />;
    // Browsers cache a failed module load until the page is reloaded.
    if (state === "failed")
      return (
        <p class="warning" role="alert">
          {t("This part of the page did not download. Check the connection, and reload the page.")}
        </p>
      );
    return <state.View {...props} />;
  };
}
