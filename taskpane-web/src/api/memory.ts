// What a page keeps between visits. Storage can be blocked in a frame, as in Excel on the web, and
// then nothing is kept.

type Key = "token" | "toured" | "shading-explained" | `waiting.${string}` | `widths.${string}`;
type Where = "localStorage" | "sessionStorage";

export function recall(key: Key, where: Where = "localStorage") {
  try {
    return window[where].getItem(`crossfoot.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `null` forgets it. */
export function keep(key: Key, value: string | null = "yes", where: Where = "localStorage"): void {
  try {
    if (value === null) window[where].removeItem(`crossfoot.${key}`);
    else window[where].setItem(`crossfoot.${key}`, value);
  } catch {
    // It lasts only as long as the page.
  }
}
