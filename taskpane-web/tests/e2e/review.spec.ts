import { readFile } from "node:fs/promises";
import { expect, test, type Desk, type Rows } from "./harness";

type Staff = [string, number, number][];

/** Paid 400, 420, 450 and 220, which makes 1,490. */
const MARCH: Staff = [
  ["E-1", 40, 10],
  ["E-2", 35, 12],
  ["E-3", 30, 15],
  ["E-4", 20, 11],
];
/** Paid 380, 690, 220 and 325, which makes 1,615. */
const APRIL: Staff = [
  ["E-1", 38, 10],
  ["E-3", 44, 15],
  ["E-4", 20, 11],
  ["E-5", 25, 13],
];

function payroll(staff: Staff): Rows {
  const pay = (row: number) => `=IF(B${row}>40,40+(B${row}-40)*1.5,B${row})*C${row}`;
  const lines = staff.map((cells, index) => [...cells, pay(index + 2)]);
  return {
    Pay: [["Employee", "Hours", "Rate", "Pay"], ...lines, ["Total", null, null, "=SUM(D2:D5)"]],
  };
}

async function saved(desk: Desk, button: string): Promise<string> {
  const download = desk.page.waitForEvent("download");
  await desk.press(button);
  return readFile(await (await download).path(), "utf8");
}

test("a new period keeps the logic, expires the figures, and shows what moved", async ({
  open,
  documentOf,
  excelDesk,
  host,
}) => {
  let desk = await open({ sheets: payroll(MARCH) });
  await desk.tick("Pay!D2");
  await desk.openPage("New period");
  await expect(desk.section("These figures checked")).toContainText("1 of 5");
  const logic = (await desk.section("Logic tested").textContent()) ?? "";

  if (host === "excel") {
    const { sheets } = await documentOf({ sheets: payroll(APRIL) });
    await excelDesk.reopen((document) => (document.sheets = sheets));
  } else {
    desk = await open({ sheets: payroll(APRIL) });
  }
  await expect(desk.pane).toContainText("The data has changed");
  await desk.openPage("New period");
  await desk.press("Rerun on this data");
  await expect(desk.section("Logic tested")).toHaveText(logic);
  await expect(desk.section("These figures checked")).toContainText("0 of 5");
  await expect(desk.pane).toContainText("1 of 1 test passed");
  await expect(desk.section("On a path never tested")).toContainText(/E-3.*Hours > 40/);
  await expect(desk.section("New rows")).toContainText("E-5");
  await expect(desk.section("Missing rows")).toContainText("E-2");
  await expect(desk.section("Pay, Total (D6)")).toContainText("1490 to 1615");
  await desk.shot("period");
});

test("a review is signed off and handed over", async ({ open, page }) => {
  const desk = await open({ sheets: payroll(MARCH) });
  await desk.openPage("Hand-over");
  await desk.press("Change");
  await desk.pane.getByLabel("Your name").fill("Payroll desk");
  await desk.press("Save");
  await desk.tick("Pay!D2");
  await desk.tab("Results");
  await desk.press(/^Actions for/);
  await page.getByRole("menuitem", { name: "Note" }).click();
  await desk.pane.getByLabel("Note").fill("From the payslip");
  await desk.press("Save");
  await expect(desk.section("Your tests")).toContainText("From the payslip · Payroll desk");

  await desk.menu("Export tests");
  await expect(desk.section("The tests file")).toContainText("contains the workbook's data");
  await desk.press("Sign as preparer");
  await expect(desk.section("Sign-off")).toContainText("Signed off by Payroll desk");
  await desk.shot("signed");
  expect(await saved(desk, "Export rules only")).not.toContain("E-1");
  expect(await saved(desk, "Export everything")).toContain('"sign_off"');
  const record = await saved(desk, "Download the record");
  expect(record).toContain("as preparer by</th><td>Payroll desk");

  await desk.type("Pay!D4", "450");
  await expect(desk.section("Changed since the last sign-off")).toContainText("typed value");
  await desk.shot("changed-since");
  expect(await saved(desk, "Download the record")).toBe(record);
});

test("a conflict with a colleague's file is asked about", async ({ open, page }) => {
  const desk = await open({ sheets: payroll(MARCH) });
  await desk.tick("Pay!D2");
  const tests = [{ mark: true, inputs: { "Pay!B2": 40, "Pay!C2": 10 }, expect: { "Pay!D2": 410 } }];
  const buffer = Buffer.from(JSON.stringify({ version: 1, tests }));
  const chooser = page.waitForEvent("filechooser");
  await desk.menu("Import tests");
  await (await chooser).setFiles({ name: "theirs.json", mimeType: "", buffer });
  await desk.pane.getByRole("radio", { name: /^Theirs.*should be 410/ }).check();
  await desk.shot("conflict");
  await desk.press("Import");
  await expect(desk.pane).toContainText("Imported. Changed 1 test.");
  await expect(desk.section("Sign-off")).toContainText("1 failing test");
});
