// What each sequence leaves in the cells is from Microsoft's "Keyboard shortcuts in Excel", "Enter
// data manually in worksheet cells", "Fill a formula down into adjacent cells", "Switch between
// relative, absolute, and mixed references" and "How to correct a #REF! error".

import { expect, test, type BrowserDesk } from "./harness";
import { documentOf } from "./harness/books";

const SHEETS = {
  Data: [
    ["Item", "Units", "Price", "Cost"],
    ["Nuts", 4, 17.5, "=B2*C2"],
    ["Bolts", 6, 2, "=B3*C3"],
    ["Total", null, null, "=SUM(D2:D3)"],
    [],
    [],
    ["Note", 47],
  ],
  "Tax rates": [[0.2]],
};

/** The cell to start on, the keys, what differs on the sheet afterwards, and the selection. */
type Sequence = [from: string, keys: string, cells: Record<string, string>, selection: string];

const SEQUENCES: Sequence[] = [
  ["B9", "10{Down}20{Down}30{Enter}", { B9: "10", B10: "20", B11: "30" }, "B12"],
  ["B9", "41{Tab}19{Enter}7{Shift+Enter}", { B9: "41", C9: "19", B10: "7" }, "B9"],
  ["B9", "1{Right}2{Up}3{Left}4{Shift+Tab}", { B9: "1", C9: "2", C8: "3", B8: "4" }, "A8"],
  ["C1", "{Enter}5{Enter}", { C2: "5" }, "C3"],
  ["C2", "{F2}5{Left}{Left}{Left}{Backspace}{Enter}", { C2: "1.55" }, "C3"],
  ["C2", "99{Escape}{Down}{Backspace}{Enter}", { C3: "" }, "C4"],
  ["A9", "a{Alt+Enter}b{Enter}", { A9: "a\nb" }, "A10"],
  ["F1:G2", "1{Enter}2{Enter}3{Enter}4{Enter}", { F1: "1", F2: "2", G1: "3", G2: "4" }, "F1:G2"],
  ["F2:F3", "=B2*2{Control+Enter}", { F2: "=B2*2", F3: "=B3*2" }, "F2:F3"],
  // Moving.
  ["A1", "{Control+Down}", {}, "A4"],
  ["A1", "{Control+Down}{Control+Down}{Control+Right}{Down}5{Enter}", { B8: "5" }, "B9"],
  ["A7", "{Control+Down}x{Control+Up}", { A1048576: "x" }, "A7"],
  ["B2", "{Control+Shift+Right}{Shift+Down}", {}, "B2:D3"],
  ["B2", "{Control+End}", {}, "D7"],
  ["C3", "{Home}{Right}{Control+Home}", {}, "A1"],
  ["B2", "{Control+a}", {}, "A1:D4"],
  ["B2", "{Control+PageDown}", {}, "'Tax rates'!A1"],
  ["B2", "{Control+Alt+PageDown}{Control+PageUp}", {}, "B2"],
  ["A1", "{Control+g}vat{Enter}", {}, "'Tax rates'!A1"],
  // Formulas, and values as typed.
  ["E2", "={Left}*{Left}{Left}{F4}{Enter}", { E2: "=D2*$C$2" }, "E3"],
  ["E2", "=C2{F4}{F4}+C3{F4}{F4}{F4}{Enter}", { E2: "=C$2+$C3" }, "E3"],
  ["B4", "=sum({Up}{Shift+Up}{Enter}", { B4: "=SUM(B2:B3)" }, "B5"],
  ["E2", "=D2*{Control+PageDown}{Down}{Up}{Enter}", { E2: "=D2*'Tax rates'!A1" }, "E3"],
  ["E2", "+D2{Down}", { E2: "=+D2" }, "E3"],
  ["F1", "1/2/2026{Tab}12:30{Tab}15%{Enter}", { F1: "2026-01-02", G1: "12:30", H1: "15%" }, "F2"],
  // Blocks, undo and redo.
  ["B2:C3", "{Delete}", { B2: "", B3: "", C2: "", C3: "" }, "B2:C3"],
  ["D3:D5", "{Control+d}", { D4: "=B4*C4", D5: "=B5*C5" }, "D3:D5"],
  ["E2", "{Control+r}", { E2: "=C2*D2" }, "E2"],
  ["C2:D2", "{Control+c}{Down}{Down}{Down}{Control+v}", { C5: "17.5", D5: "=B5*C5" }, "C5:D5"],
  ["D2", "{Control+c}{Right}{Shift+Down}{Control+Shift+v}", { E2: "70", E3: "70" }, "E2:E3"],
  ["F1", "1{Enter}2{Enter}3{Enter}{Control+z}{Control+z}{Control+y}", { F1: "1", F2: "2" }, "F4"],
  [
    "A3",
    "{Shift+Space}{Control+Shift+Equal}",
    {
      ...{ A3: "", B3: "", C3: "", D3: "", A4: "Bolts", B4: "6", C4: "2", D4: "=B4*C4" },
      ...{ A5: "Total", D5: "=SUM(D2:D4)", A7: "", B7: "", A8: "Note", B8: "47" },
    },
    "3:3",
  ],
  [
    "C1",
    "{Control+Space}{Control+Minus}",
    {
      ...{ C1: "Cost", C2: "=B2*#REF!", C3: "=B3*#REF!", C4: "=SUM(C2:C3)" },
      ...{ D1: "", D2: "", D3: "", D4: "" },
    },
    "C:C",
  ],
];

/** `{Down}` is a key, and all else is typed. Nothing waits for the page. */
async function press({ page }: BrowserDesk, keys: string): Promise<void> {
  for (const [index, piece] of keys.split(/[{}]/).entries()) {
    if (index % 2 === 0) await page.keyboard.type(piece);
    else await page.keyboard.press(piece.replace(/(?<!Page)(Up|Down|Left|Right)$/, "Arrow$1"));
  }
}

function without(cells: Record<string, string>, same: Record<string, string>) {
  const addresses = Object.keys({ ...cells, ...same }).filter((it) => cells[it] !== same[it]);
  return Object.fromEntries(addresses.map((address) => [address, cells[address] ?? ""]));
}

test("keys, the mouse and the clipboard do what they do in Excel", async ({
  openInBrowser,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const names = [{ name: "VAT", formula: "='Tax rates'!$A$1" }];
  const document = { ...documentOf(SHEETS), names };
  const desk = await openInBrowser({ document });
  const entries = async () => ({
    ...(await desk.entries("Data!A1:J20")),
    ...(await desk.entries("Data!A1048576")),
  });
  const start = await entries();
  const expectCells = (cells: Record<string, string>) =>
    expect.poll(async () => without(await entries(), start), { intervals: [25] }).toEqual(cells);
  /** Undo must lead back to the start, however many steps that takes. */
  const undoAll = async () => {
    await press(desk, "{Control+z}".repeat(4));
    await expectCells({});
  };

  for (const [from, keys, cells, selection] of SEQUENCES) {
    await test.step(`${from}: ${keys}`, async () => {
      await desk.select(`Data!${from}`);
      await press(desk, keys);
      await expectCells(cells);
      await desk.expectSelection(selection.includes("!") ? selection : `Data!${selection}`);
      if (Object.keys(cells).length > 0) await undoAll();
    });
  }

  await test.step("the formula bar hands the keys back to the grid", async () => {
    await desk.type("Data!B6", "35");
    await press(desk, "36{Enter}");
    await expectCells({ B6: "35", B7: "36" });
    await undoAll();
  });

  await test.step("a refused formula comes back, and what was typed after it goes nowhere", async () => {
    await desk.select("Data!F1");
    const release = await desk.hold(/\/entries/);
    await press(desk, "=1+*2{Enter}5{Enter}");
    release();
    await expect(page.getByRole("textbox", { name: "Cell editor" })).toHaveValue("=1+*2");
    await press(desk, "{Left}{Backspace}{Enter}");
    await expectCells({ F1: "=1+2" });
    await undoAll();
  });

  const drag = async (from: string, to: string) => {
    await page.locator(from).hover();
    await page.mouse.down();
    await page.locator(to).hover();
    await page.mouse.up();
  };

  await test.step("pointing with the mouse, and the fill handle", async () => {
    await desk.select("Data!F1");
    await press(desk, "=SUM(");
    await drag("#cell-B2", "#cell-C3");
    await press(desk, ")+");
    await desk.gridCell("Data!B7").click();
    await press(desk, "{Tab}Jan{Tab}");
    await desk.select("Data!G1");
    await drag(".handle", "#cell-I1");
    await expectCells({ F1: "=SUM(B2:C3)+B7", G1: "Jan", H1: "Feb", I1: "Mar" });
    await undoAll();
    await desk.type("Data!E2", "=D2/2");
    await desk.select("Data!E2");
    await page.locator(".handle").dblclick();
    await expectCells({ E2: "=D2/2", E3: "=D3/2", E4: "=D4/2" });
    await undoAll();
  });

  await test.step("blocks go to and from other programs, and a paste is one action", async () => {
    await desk.select("Data!A2:D3");
    await press(desk, "{Control+c}");
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(clipboard).toMatch(/^Nuts\t4\t17.5\t70\r?\nBolts\t6\t2\t12\r?\n$/);
    const fromExcel = '"a\nb"\t$1,200.50\r\n\t(3)\r\n';
    await page.evaluate((text) => navigator.clipboard.writeText(text), fromExcel);
    await desk.select("Data!A6");
    await press(desk, "{Control+v}");
    await expectCells({ A6: "a\nb", B6: "1200.5", A7: "", B7: "-3" });
    await expect(desk.gridCell("Data!B6")).toHaveText("$1,200.50");
    await press(desk, "{Control+z}");
    await expectCells({});
  });
});
