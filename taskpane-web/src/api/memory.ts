// What a page keeps between visits. Storage can be blocked in a frame, as in Excel on the web, and
// then nothing is kept.

type Key = "token" | "toured" | "shading-explained";
type Where = "localStorage" | "sessionStorage";

export function recall(key: Key, where: Where = "localStorage") {
  try {
    return window[where].getItem(`crossfoot.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(key: Key, value = "yes", where: Where = "localStorage"): void {
  try {
    window[where].setItem(`crossfoot.${key}`, value);
  } catch {
    // The user is asked again next time.
  }
}
