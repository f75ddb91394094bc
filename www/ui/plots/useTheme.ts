import { useLayoutEffect, useState } from "preact/hooks";
import { DARK_THEME, LIGHT_THEME, type Theme } from "./style.ts";

/** Returns the theme for the preferred colour scheme, and re-renders the component when that changes. */
export function useTheme(): Theme {
  const [darkQuery] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [isDark, setDark] = useState(darkQuery.matches);
  useLayoutEffect(() => {
    const onChange = (): void => setDark(darkQuery.matches);
    darkQuery.addEventListener("change", onChange);
    return () => darkQuery.removeEventListener("change", onChange);
  }, [darkQuery]);
  return isDark ? DARK_THEME : LIGHT_THEME;
}
