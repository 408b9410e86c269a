import { webDarkTheme, webLightTheme, type Theme } from "@fluentui/react-components";
import { useSyncExternalStore } from "react";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Office's own theme where it tells it, and otherwise the system's. */
function isDark(): boolean {
  const context = typeof Office === "undefined" ? undefined : (Office.context as unknown);
  const theme = (context as { officeTheme?: Partial<Office.OfficeTheme> } | undefined)?.officeTheme;
  const channels = /^#?(\w\w)(\w\w)(\w\w)$/.exec(theme?.bodyBackgroundColor ?? "")?.slice(1);
  if (!channels) return theme?.isDarkTheme ?? prefersDark.matches;
  return channels.reduce((sum, channel) => sum + parseInt(channel, 16), 0) < 3 * 128;
}

function subscribe(changed: () => void): () => void {
  // Excel has no event for a new theme, so the pane looks whenever the user comes back to it.
  const listening = new AbortController();
  const { signal } = listening;
  prefersDark.addEventListener("change", changed, { signal });
  addEventListener("focus", changed, { signal });
  document.documentElement.addEventListener("pointerenter", changed, { signal });
  return () => listening.abort();
}

/** High contrast needs no theme: the browser forces its colours, and the styles allow for that. */
export function useTheme(): { theme: Theme; scheme: "dark" | "light" } {
  return useSyncExternalStore(subscribe, isDark)
    ? { theme: webDarkTheme, scheme: "dark" }
    : { theme: webLightTheme, scheme: "light" };
}
