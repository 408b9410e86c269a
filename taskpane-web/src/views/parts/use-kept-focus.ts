import { useEffect, type RefObject } from "react";

/** When the focused control is drawn away, the focus goes to `panel` and not to the page's top. */
export function useKeptFocus(panel: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const pane = panel.current?.parentElement;
    if (!pane) return;
    let focused: Element | undefined;
    const note = ({ target }: FocusEvent) => {
      focused = target instanceof Element && pane.contains(target) ? target : undefined;
    };
    const observer = new MutationObserver(() => {
      const isLost = focused?.isConnected === false && document.activeElement === document.body;
      // Never take the keyboard from Excel's grid.
      if (isLost && document.hasFocus()) panel.current?.focus({ preventScroll: true });
    });
    addEventListener("focusin", note);
    observer.observe(pane, { childList: true, subtree: true });
    return () => {
      removeEventListener("focusin", note);
      observer.disconnect();
    };
  }, [panel]);
}
