import type { Trip } from "../office-bridge/external";
import { newDocument, newSheet, type Cell } from "../simulated-excel/document";
import { expect, test } from "./harness";

const writesIn = (trips: Trip[]) => trips.filter(({ isWrite }) => isWrite).map(({ body }) => body);

function ledger(rows: number) {
  const cells: Record<string, Cell> = {};
  for (let row = 1; row <= rows; row++) {
    cells[`A${row}`] = { value: row };
    cells[`B${row}`] = { value: row * 2, formula: `=A${row}*2` };
  }
  return newDocument([newSheet("Pay", { cells })]);
}

test("reading, marking and looking at fixes send no write, so Excel's Undo stays", async ({
  openInExcel,
  page,
}) => {
  const desk = await openInExcel("demo");
  const trips = await desk.tripsOf(async () => {
    await desk.type("Payroll!A20", "A note");
    await page.evaluate(() => window.excelUser.insertRow("Payroll", 19));
    await desk.menu("Read the workbook again");
    await desk.tick("Payroll!I5");
    await desk.tick("Payroll!I6:I8");
    await desk.cross("Payroll!I15", "5,500.87");
    await desk.press("Accept…", desk.pane.getByRole("article", { name: "Fix 1" }));
    await desk.expectSelection("Payroll!F10");
  });
  expect(trips.length).toBeGreaterThan(20);
  expect(writesIn(trips)).toEqual([]);
  expect(await page.evaluate(() => window.excelUser.excel.undoSteps.length)).toBe(2);

  expect(writesIn(await desk.tripsOf(() => desk.press("Apply")))).toEqual([
    expect.stringContaining("Rates!$B$4"),
  ]);
});

test("the number of round trips does not grow with the number of cells", async ({
  excelDesk: desk,
}) => {
  const tripsWith = async (rows: number) => {
    await desk.launch({ ...ledger(rows), url: `C:\\Books\\${rows}.xlsx` });
    await expect(desk.section("Selected cell")).toBeVisible();
    const steps = [
      () => desk.menu("Read the workbook again"),
      () => desk.command("markRight", `Pay!B1:B${Math.min(rows, 2000)}`),
      () => desk.press("Shade the sheet"),
    ];
    const counts = [];
    for (const step of steps) {
      counts.push((await desk.tripsOf(() => step().then(() => desk.settled()))).length);
    }
    await desk.page.evaluate(() => localStorage.removeItem("crossfoot.shading-explained"));
    return counts;
  };
  const few = await tripsWith(5);
  expect(Math.min(...few)).toBeGreaterThan(0);
  // 50,000 cells, which Excel on the web would need three answers for.
  expect(await tripsWith(25_000)).toEqual(few);
});

test("a file goes through the system's browser, at an address that works once", async ({
  openInExcel,
  page,
}) => {
  const desk = await openInExcel("demo", { opensBrowser: true });
  await desk.tick("Payroll!I5");
  await desk.menu("Export tests");
  await desk.press("Export everything");
  await page.waitForFunction(() => window.excelOpened.length > 0);
  const fetched = () =>
    page.evaluate(async () => {
      const response = await fetch(window.excelOpened[0] ?? "");
      return [response.status, response.headers.get("content-disposition"), await response.text()];
    });
  expect(await fetched()).toEqual([
    200,
    "attachment; filename*=UTF-8''Payroll%20week%2014.xlsx.tests.json",
    expect.stringContaining("527.25"),
  ]);
  expect((await fetched())[0]).toBe(404);
});
