import { expect, test } from "vitest";
import type { Place, SheetSummary } from "../../src/api/types";
import { editStart } from "../../src/grid/keys";
import { startingCell } from "../../src/host/browser/browser-host";

function sheet(name: string, formulas: number, hidden = false): SheetSummary {
  return { name, formulas, hidden, rows: 9, columns: 9 };
}

function start(sheets: SheetSummary[], cell?: Place) {
  return startingCell({ sheets, next: { action: "check", sentence: "", cell } });
}

test("the grid opens on the first visible sheet that has formulas", () => {
  const sheets = [sheet("Cover", 0), sheet("Workings", 5, true), sheet("Pay", 3), sheet("Tax", 8)];
  const toCheck = { sheet: "Pay", row: 4, column: 2, address: "Pay!C5", title: "C5" };
  expect(start(sheets, toCheck)).toEqual(toCheck);
  expect(start(sheets, { ...toCheck, sheet: "Tax" })).toEqual({ sheet: "Pay", row: 0, column: 0 });
});

test("without visible formulas, the grid opens on the first visible sheet", () => {
  expect(start([sheet("Workings", 5, true), sheet("Cover", 0)]).sheet).toBe("Cover");
});

test("F2 amends a cell only once its content is known, and typing replaces it at any time", () => {
  const press = (key: string) => ({ key, ctrlKey: false, altKey: false, metaKey: false });
  expect(editStart(press("F2"), "=A1*2")).toBe("=A1*2");
  expect(editStart(press("F2"), "")).toBe("");
  expect(editStart(press("F2"), undefined)).toBeUndefined();
  expect(editStart(press("7"), undefined)).toBe("7");
});
