import { effect, signal } from "@preact/signals";
import type { Route, Router } from "../stores/router.ts";
import { language, resolveLanguage } from "../ui/i18n/index.ts";

/** The query parameters that are kept from one route to the next. */
const PERSISTENT_PARAMETERS = ["device", "mode", "lang"];

const ROUTE_PARAMETERS: Record<Route, [string, string][]> = {
  workbench: [],
  live: [["live", ""]],
  benchmarks: [["benchmarks", ""]],
  lessons: [["lesson", "1"]],
};

function parseRoute(search: string): Route {
  const parameters = new URLSearchParams(search);
  if (parameters.has("lesson")) return "lessons";
  if (parameters.has("live")) return "live";
  return parameters.has("benchmarks") ? "benchmarks" : "workbench";
}

/** Keeps the route and the language synchronised with the URL of `window`. */
export function createRouter(window: Window): Router {
  const { location, history, navigator, document } = window;
  const route = signal(parseRoute(location.search));
  window.addEventListener("popstate", () => {
    route.value = parseRoute(location.search);
  });
  language.value = resolveLanguage(new URLSearchParams(location.search).get("lang") ?? navigator.language);
  effect(() => {
    document.documentElement.lang = language.value === "zh" ? "zh-Hans" : "en";
  });

  const getUrl = (destination: Route): string => {
    const kept = [...new URLSearchParams(location.search)].filter(([name]) =>
      PERSISTENT_PARAMETERS.includes(name),
    );
    const query = new URLSearchParams([...kept, ...ROUTE_PARAMETERS[destination]]);
    return `${location.pathname}?${query}`.replace(/[=?]$/, "");
  };
  let isSequenceOpen = false;
  const isSequenceEntry = (): boolean => Boolean(history.state?.isSequenceEntry);
  const pushEntry = (destination: Route): void => {
    const state = destination === "workbench" && isSequenceOpen ? { isSequenceEntry: true } : null;
    history.pushState(state, "", getUrl(destination));
    route.value = destination;
  };
  // A reload keeps the entry's state, but shows the welcome screen.
  if (isSequenceEntry()) history.replaceState(null, "");
  return {
    route,
    getUrl,
    navigate(destination) {
      if (destination !== route.peek()) pushEntry(destination);
    },
    enterSequence() {
      isSequenceOpen = true;
      if (!isSequenceEntry()) pushEntry("workbench");
    },
    leaveSequence() {
      isSequenceOpen = false;
      if (isSequenceEntry()) history.replaceState(null, "");
    },
    onWorkbenchTraversal(listener) {
      window.addEventListener("popstate", () => {
        if (route.peek() === "workbench") listener(isSequenceEntry());
      });
    },
    setLanguage(selected) {
      const url = new URL(location.href);
      url.searchParams.set("lang", selected);
      history.replaceState(history.state, "", url);
      language.value = selected;
    },
  };
}
