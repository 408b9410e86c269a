const TOKEN = "crossfoot.token";

function fragment(name: string): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? undefined;
}

/** The token of the link that opened this page. It is kept for this tab, so a reload works. */
export function linkedToken(): string | undefined {
  const token = fragment("token");
  try {
    if (token) sessionStorage.setItem(TOKEN, token);
    return sessionStorage.getItem(TOKEN) ?? undefined;
  } catch {
    // Storage can be blocked in a frame, as in Excel on the web.
    return token;
  }
}

export function linkedSession(): string | undefined {
  return fragment("session");
}

/** Points the address bar at a session, and takes the token out of it and of the history. */
export function linkTo(session: string | undefined): void {
  history.replaceState(null, "", session ? `#session=${session}` : location.pathname);
}
