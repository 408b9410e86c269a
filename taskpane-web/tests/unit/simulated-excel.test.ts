import { expect, test, vi } from "vitest";
import { payBook, startExcel } from "./excel";

const pay = (context: Excel.RequestContext) => context.workbook.worksheets.getItem("Pay");

test("a property can be read only after load and sync", async () => {
  startExcel();
  await Excel.run(async (context) => {
    const range = pay(context).getRange("A2");
    await context.sync();
    expect(() => range.values).toThrow("PropertyNotLoaded");
    range.load("values");
    expect(() => range.values).toThrow("PropertyNotLoaded");
    await context.sync();
    expect(range.values).toEqual([[20]]);
    expect(() => range.formulas).toThrow("PropertyNotLoaded");
  });
});

test("writes wait for sync, are read as if typed, and stay when a later command fails", async () => {
  const { user } = startExcel();
  await Excel.run(async (context) => {
    pay(context).getRange("B1:E1").values = [["007", "'007", "+A1", null]];
    context.workbook.worksheets.getItem("Missing");
    expect(user.cell("Pay!B1").value).toBeNull();
    await expect(context.sync()).rejects.toThrow("ItemNotFound");
  });
  expect(user.cell("Pay!B1").value).toBe(7);
  expect(user.cell("Pay!C1").value).toBe("007");
  expect(user.cell("Pay!D1").formula).toBe("=+A1");
});

test("large answers fail, and whole columns read as null", async () => {
  startExcel(payBook(), { payloadLimit: 1000 });
  const read = (address: string) =>
    Excel.run(async (context) => {
      const range = pay(context).getRange(address).load("values");
      await context.sync();
      return range.values;
    });
  await expect(read("A1:A1000")).rejects.toThrow("ResponsePayloadSizeLimitExceeded");
  expect(await read("A:A")).toBeNull();
});

test("too many areas are refused", async () => {
  startExcel();
  const address = Array.from({ length: 501 }, (_, row) => `A${row + 1}`).join(",");
  const batch = Excel.run((context) => Promise.resolve(pay(context).getRanges(address)));
  await expect(batch).rejects.toThrow("InvalidArgument");
});

test("a batch fails while a cell is being edited, unless it asks to wait", async () => {
  const { excel } = startExcel();
  const batch = (context: Excel.RequestContext) => Promise.resolve(pay(context).load("name"));
  excel.startEditing();
  await expect(Excel.run(batch)).rejects.toThrow("InvalidOperationInCellEditMode");
  const done = vi.fn();
  const waiting = Excel.run({ delayForCellEdit: true }, batch).then(done);
  await excel.inTurn(() => undefined);
  expect(done).not.toHaveBeenCalled();
  excel.stopEditing();
  await waiting;
});
