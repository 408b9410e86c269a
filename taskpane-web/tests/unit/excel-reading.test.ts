import { expect, test, vi } from "vitest";
import { pointName, points } from "../../src/cells/address";
import { patientRun } from "../../src/host/excel/batch";
import { inEnglish } from "../../src/host/excel/names";
import { readOutline } from "../../src/host/excel/outline";
import { readWorkbook } from "../../src/host/excel/reading";
import { OfficeError } from "../simulated-excel/error";
import { Range } from "../simulated-excel/range";
import { newSheet } from "../simulated-excel/document";
import { area, openHost, payBook, startExcel } from "./excel";

test("everything that affects values is read", async () => {
  const book = payBook(
    {
      cells: {
        B2: { value: "=not a formula" },
        C2: { value: { error: "#N/A" }, formula: "=NA()", format: "0.00" },
        B5: { value: 1 },
        Z99: { value: null, format: "0%" },
      },
      hiddenRows: [2, 3],
      names: [{ name: "Local", formula: "=Pay!$B$2" }],
      tables: [
        {
          name: "T",
          rect: area("B2:C5"),
          columns: ["a", "b"],
          showHeaders: true,
          showTotals: false,
        },
      ],
    },
    { names: [{ name: "Rate", formula: "=0.2" }], date1904: true, calculationMode: "Manual" },
  );
  book.sheets.push(newSheet("Empty", { visibility: "VeryHidden" }));
  const { request } = await openHost(book, { locale: "de-DE" });

  expect(request).toMatchObject({ name: "Book1.xlsx", locale: "de-DE", location: book.url });
  expect(request.workbook).toMatchObject({
    date_1904: true,
    manual_calculation: true,
    names: [{ name: "Rate" }, { name: "Local", sheet: "Pay" }],
    tables: [{ name: "T", area: area("B2:C5"), columns: ["a", "b"] }],
    sheets: [{ hidden_rows: [2, 3] }, { name: "Empty", hidden: true, blocks: [] }],
  });
  const [block] = request.workbook.sheets[0]?.blocks ?? [];
  expect(block).toMatchObject({ top: 1, left: 1 });
  expect(block?.formulas).toEqual([
    ["=not a formula", "=NA()"],
    ["", ""],
    ["", ""],
    [1, ""],
  ]);
  expect(block?.value_types?.[0]).toEqual(["String", "Error"]);
  expect(block?.number_formats?.[0]).toEqual(["General", "0.00"]);
});

test("a sheet too large for one answer arrives whole, in smaller reads", async () => {
  const rows = Array.from({ length: 3000 }, (_, row) => row);
  const cells = Object.fromEntries(rows.map((row) => [`A${row + 1}`, { value: row }]));
  const { request } = await openHost(payBook({ cells }), { payloadLimit: 20_000 });
  const blocks = request.workbook.sheets[0]?.blocks ?? [];
  expect(blocks.length).toBeGreaterThan(4);
  expect(blocks.flatMap((block) => block.values.flat())).toEqual(rows);
});

/** Reads a sheet on which each cell of `filled` holds its own address, and checks that all came. */
async function readFilled(filled: string[], platform: "PC" | "OfficeOnline" = "PC") {
  const addresses = filled.flatMap((it) => [...points(area(it))].map(pointName));
  const cells = Object.fromEntries(addresses.map((at) => [at, { value: at }]));
  const { excel } = startExcel(payBook({ cells }), { platform });
  const run = patientRun(() => undefined);
  const outline = await readOutline(run);
  const batches = vi.spyOn(excel, "inTurn");
  const progress = vi.fn<(done: number, total: number) => void>();
  const blocks = (await readWorkbook(run, outline, progress)).workbook.sheets[0]?.blocks ?? [];
  const inPlace = blocks.flatMap(({ top, left, values }) =>
    values.flatMap((row, down) =>
      row.filter((it, across) => it === pointName({ row: top + down, column: left + across })),
    ),
  );
  expect(inPlace.sort()).toEqual(addresses.sort());
  return { blocks, batches: batches.mock.calls.length, progress: progress.mock.lastCall };
}

test("a stray value in the last cell costs one batch, to ask for its validation", async () => {
  const alone = await readFilled(["A1:C10"]);
  const strayed = await readFilled(["A1:C10", "XFD1048576"]);
  expect(strayed.progress).toEqual([31, 31]);
  expect(strayed.batches).toBe(alone.batches + 1);
});

test("the space between far rows, far columns and corners is not read", async () => {
  const { batches } = await readFilled([
    "A1:B300",
    "XFD1:XFD300",
    "A1048576",
    "XFD1048576",
    "M500000",
  ]);
  expect(batches).toBeLessThan(25);
});

test("a full sheet is read at once, but on the web in bands of 20,000 cells", async () => {
  const tops = async (platform: "PC" | "OfficeOnline") =>
    (await readFilled(["A1:E9000"], platform)).blocks.map(({ top }) => top);
  expect([await tops("PC"), await tops("OfficeOnline")]).toEqual([[0], [0, 4000, 8000]]);
});

test("neighbouring validations are told apart", async () => {
  const validations = [
    {
      rect: area("A1:A9"),
      rule: { decimal: { operator: "Between" as const, formula1: 0, formula2: 80 } },
    },
    { rect: area("B1:B9"), rule: { list: { inCellDropDown: true, source: "Yes,No" } } },
  ];
  const cells = { A1: { value: 1 }, B9: { value: "Yes" } };
  const { request } = await openHost(payBook({ cells, validations }));
  expect(request.workbook.validations).toMatchObject([
    { area: area("A1:A9"), kind: "Decimal", operator: "Between", formula1: 0, formula2: 80 },
    { area: area("B1:B9"), kind: "List", formula1: "Yes,No" },
  ]);
});

test("the session's id is stored once, and an unsaved workbook has no location", async () => {
  const book = payBook({}, { url: "" });
  expect((await openHost(book)).request).toMatchObject({ session: undefined, location: undefined });
  const { request, excel } = await openHost(book);
  expect(request.session).toBe("session-1");
  expect(excel.writingBatches).toBe(0);
});

test("an Excel that is too old is named as the cause", async () => {
  await expect(openHost(payBook(), { apiVersion: 12 })).rejects.toThrow("needs Excel 2021");
});

test("an edit reports just that cell, once", async () => {
  const { user, listener, report } = await openHost();
  await user.type("Pay!A1", "11");
  await vi.waitFor(() => expect(listener.edited).toHaveBeenCalled());
  expect(await report()).toMatchObject([{ cells: [{ sheet: "Pay", block: { values: [[11]] } }] }]);
  expect(await report()).toEqual([]);
});

test("an inserted row, and a cut and paste, report the formulas that Excel rewrote", async () => {
  const { user, listener, report } = await openHost();
  const formulas = (...rows: unknown[][]) => [
    { workbook: { sheets: [{ blocks: [{ formulas: rows }] }] } },
  ];
  await user.insertRow("Pay", 1);
  await vi.waitFor(() => expect(listener.edited).toHaveBeenCalledTimes(1));
  expect(await report()).toMatchObject(formulas([10], ["=A2*2"]));
  await user.move("Pay!A2", "Pay!A4");
  await vi.waitFor(() => expect(listener.edited).toHaveBeenCalledTimes(2));
  expect(await report()).toMatchObject(formulas(["=A4*2"], [10]));
});

test("changes that raise no event are found by comparing", async () => {
  const { excel, user, report } = await openHost(payBook(), { apiVersion: 14 });
  excel.document.names.push({ name: "Rate", formula: "=Pay!$A$1" });
  expect(await report()).toMatchObject([{ workbook: { names: [{ name: "Rate" }] } }]);
  await user.renameSheet("Pay", "Wages");
  expect(await report()).toMatchObject([{ workbook: { sheets: [{ name: "Wages" }] } }]);
});

test("an edit that the service did not take is offered again", async () => {
  const { host, user, listener, report } = await openHost();
  await user.type("Pay!A1", "11");
  await vi.waitFor(() => expect(listener.edited).toHaveBeenCalled());
  (await host.changes([]))?.refused();
  expect(await report()).toMatchObject([
    { workbook: { sheets: [{ blocks: [{ values: [[11], [20]] }] }] } },
  ]);
});

test("the selection is followed, and waiting for a cell edit is announced", async () => {
  const { excel, user, listener, report } = await openHost();
  await user.select("Pay!B2:C3");
  const selection = { areas: [area("B2:C3")], active: { sheet: "Pay", row: 1, column: 1 } };
  await vi.waitFor(() => expect(listener.selected).toHaveBeenLastCalledWith(selection));

  excel.startEditing();
  const reported = report();
  await vi.waitFor(() => expect(listener.waiting).toHaveBeenLastCalledWith(true), 10_000);
  excel.stopEditing();
  await reported;
  expect(listener.waiting).toHaveBeenLastCalledWith(false);
});

test("inserted, deleted and sorted lines are reported in the order in which they happened", async () => {
  const cells = { A1: { value: 3 }, A2: { value: 2 }, A3: { value: 1 } };
  const { user, listener, report } = await openHost(payBook({ cells }));
  await user.sort("Pay!A1:A3", "A");
  await user.insertColumn("Pay", "A");
  await user.deleteRow("Pay", 2);
  await vi.waitFor(() => expect(listener.edited).toHaveBeenCalled());
  const moves = [
    { kind: "sorted", along: "rows", top: 0, bottom: 2, sheet_id: "{Pay}" },
    { kind: "inserted", along: "columns", left: 0, right: 0 },
    { kind: "deleted", along: "rows", top: 1, bottom: 1 },
  ];
  expect(await report()).toMatchObject([{ workbook: { moves, sheets: [{ id: "{Pay}" }] } }]);
});

test("a read that Excel refuses is left out with a notice, and the rest arrives", async () => {
  const refusing = vi
    .spyOn(Range.prototype, "getSpecialCellsOrNullObject")
    .mockImplementation(() => {
      throw new OfficeError("AccessDenied");
    });
  const { request, listener } = await openHost();
  refusing.mockRestore();
  expect(request.workbook.sheets[0]?.blocks).toMatchObject([{ values: [[10], [20]] }]);
  expect(listener.warned.mock.calls).toEqual([[expect.stringContaining("data validation")]]);
});

test("what is shown is one cell's value, or those of a selection's formulas", async () => {
  const cells = {
    A1: { value: 10 },
    A2: { value: 20, formula: "=A1*2" },
    A3: { value: { error: "#N/A" }, formula: "=NA()" },
  };
  const { host, excel } = await openHost(payBook({ cells }));
  const values = async (address: string) =>
    (await host.shown([area(address)])).map((it) => it.value);
  expect(await values("A1")).toEqual([10]);
  expect(await values("B7")).toEqual([null]);
  expect(await values("A:C")).toEqual([20, { error: "#N/A" }]);
  excel.startEditing();
  await expect(values("A2")).rejects.toThrow("A cell is being edited");
});

test.each([
  ["=0,19", ",", "=0.19"],
  ["=MAX(Pay!$A$1;2,5)", ",", "=MAX(Pay!$A$1,2.5)"],
  ['=IF(A1;"1,5;2";Sales[a;b])', ",", '=IF(A1,"1,5;2",Sales[a;b])'],
  ["=ROUND(Pay!$A$1,2)", ",", "=ROUND(Pay!$A$1,2)"],
  ["=MAX(1,2)", ".", "=MAX(1,2)"],
  ["=MAX(1.5;2)", ".", "=MAX(1.5,2)"],
  ["={1,2;3,4}", ".", "={1,2;3,4}"],
])("the name %s, with %j for a decimal sign, is %s", (formula, separator, english) => {
  startExcel();
  expect(inEnglish(formula, separator)).toBe(english);
});
