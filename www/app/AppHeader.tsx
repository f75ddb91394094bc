import type { ComponentChildren, VNode } from "preact";
import { useStores } from "../stores/context.ts";
import type { Route } from "../stores/router.ts";
import { Icon } from "../ui/components/Icon.tsx";
import { IconButton } from "../ui/components/IconButton.tsx";
import { language, type Phrase, t } from "../ui/i18n/index.ts";
import { DeviceMenu } from "./DeviceMenu.tsx";

const ROUTE_LABELS: [Route, Phrase][] = [
  ["workbench", "Workbench"],
  ["live", "Live"],
  ["benchmarks", "Benchmarks"],
  ["lessons", "Lessons"],
];

interface Props {
  onClearStorage: () => Promise<void>;
  /** Status badges. */
  children: ComponentChildren;
}

export function AppHeader({ onClearStorage, children }: Props): VNode {
  const { router } = useStores();
  const otherLanguage = language.value === "zh" ? "en" : "zh";
  const followLink = (event: MouseEvent, route: Route): void => {
    // With a modifier key, the browser opens the link in a new tab or window.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    router.navigate(route);
  };
  return (
    <header class="app-header">
      <img src="icon.svg" alt="" width="28" height="28" />
      <h1>vlhtrack</h1>
      <nav class="route-links">
        {ROUTE_LABELS.map(([route, label]) => (
          <a
            href={router.getUrl(route)}
            data-testid={`place-${route}`}
            aria-current={route === router.route.value ? "page" : undefined}
            onClick={(event) => followLink(event, route)}
          >
            {t(label)}
          </a>
        ))}
      </nav>
      <p class="privacy">
        <Icon name="lock" /> {t("Your files never leave this device")}
      </p>
      {children}
      <span lang={otherLanguage}>
        <IconButton
          icon="language"
          label={otherLanguage === "zh" ? "中文" : "English"}
          testId="language"
          onClick={() => router.setLanguage(otherLanguage)}
        />
      </span>
      <DeviceMenu onClearStorage={onClearStorage} />
    </header>
  );
}
