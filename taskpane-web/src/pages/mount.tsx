import { FluentProvider, webLightTheme } from "@fluentui/react-components";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { Splash } from "../views/parts/Splash";
import "./page.css";

/** An answer is keyed by its revision, so it never goes stale; and loopback needs no network. */
const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 20_000, retry: false, networkMode: "always" },
  },
});

export function mount(page: ReactNode): void {
  createRoot(document.getElementById("root") ?? document.body).render(
    <FluentProvider theme={webLightTheme}>
      <QueryClientProvider client={queries}>{page}</QueryClientProvider>
    </FluentProvider>,
  );
}

export function NoToken() {
  return (
    <Splash title="This link is incomplete">
      Open the full link that Crossfoot printed when it started. It ends in <code>#token=…</code>,
      which keeps other programs away from your workbooks.
    </Splash>
  );
}
