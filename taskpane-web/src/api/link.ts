import { keep, recall } from "./memory";

function fragment(name: string): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? undefined;
}

/**
 * The tokens to try, in order: the link's, which is kept for this tab, and a paired one. Office
 * caches a manifest, so the link's may be older than the paired one.
 */
export function knownTokens(): string[] {
  const token = fragment("token");
  if (token) keep("token", token, "sessionStorage");
  const tokens = [token ?? recall("token", "sessionStorage"), recall("token")];
  return [...new Set(tokens.filter((it) => it !== undefined))];
}

/** Trades a code from `crossfoot pair` for the token, and keeps that for later visits. */
export async function pair(code: string): Promise<string> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/pair", {
    method: "POST",
    headers,
    body: JSON.stringify({ code }),
  }).catch(() => {
    throw new Error('Crossfoot is not running. Run "crossfoot start", then try again.');
  });
  const { token, message } = (await response.json()) as { token?: string; message?: string };
  if (!token) throw new Error(message);
  keep("token", token);
  keep("token", token, "sessionStorage");
  return token;
}

export function linkedSession(): string | undefined {
  return fragment("session");
}

export function linkedPlace(): string | undefined {
  return fragment("at");
}

export function hasLinkedToken(): boolean {
  return fragment("token") !== undefined;
}

/** Points the address bar at a place in a session, or at the list. Back retraces a `step`. */
export function linkTo(session: string | undefined, place?: string, how?: "step"): void {
  const at = place ? `&at=${encodeURIComponent(place).replaceAll("%3A", ":")}` : "";
  const address = session ? `#session=${session}${at}` : location.pathname;
  history[how ? "pushState" : "replaceState"](null, "", address);
}

/** Takes the token out of the address bar and the history. Back then leads to the list. */
export function settleLink(): void {
  if (!hasLinkedToken()) return;
  const [session, place] = [linkedSession(), linkedPlace()];
  linkTo(undefined);
  if (session) linkTo(session, place, "step");
}
