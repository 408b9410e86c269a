import { expect, test, type Desk, type Rows } from "./harness";
import { fileOf } from "./harness/books";

function sales(units: number, price: number, profit: string): Rows {
  return {
    Plan: [
      ["Units", units],
      ["Price", price],
      ["Costs", 300],
      ["Revenue", "=B1*B2"],
      ["Profit", profit],
    ],
  };
}

async function chooseEarlier(desk: Desk, buffer: Buffer): Promise<void> {
  const chooser = desk.page.waitForEvent("filechooser");
  await desk.press("Choose an earlier file");
  await (await chooser).setFiles({ name: "Plan v3.xlsx", mimeType: "", buffer });
}

test("an earlier file is compared, with a bar for each change", async ({ open, documentOf }) => {
  const desk = await open({ sheets: sales(120, 9, "=B4+B3") });
  await desk.openPage("Compare");
  await chooseEarlier(desk, Buffer.from("no workbook"));
  await expect(desk.pane.getByRole("alert")).toContainText("Plan v3.xlsx");

  await chooseEarlier(desk, fileOf(await documentOf({ sheets: sales(100, 10, "=B4-B3") })));
  // 300 added that was taken off, then 20 more units at 10, then 1 less on each of 120.
  await expect(desk.section("Profit (B5)").getByRole("listitem")).toHaveText([
    /700$/,
    /Profit.*\+600$/,
    /Units.*\+200$/,
    /Price.*120$/,
    /1,?380$/,
  ]);
  await expect(desk.section("Formulas")).toContainText("=B4-B3");
  await expect(desk.section("Inputs").getByRole("listitem")).toHaveCount(2);
  await desk.shot("compare");

  await desk.select("Plan!B4");
  await desk.press("Trace the selected formula");
  await expect(desk.section("Revenue (B4)")).toContainText(/1,?000 to 1,?080/);
});

test("a signed workbook is compared with its sign-off, as it is edited", async ({ open }) => {
  const desk = await open({ sheets: sales(100, 10, "=B4-B3") });
  await desk.openPage("Hand-over");
  await desk.press("Sign as preparer");
  await desk.openPage("Compare");
  await expect(desk.pane).toContainText("no changes. No result moved");
  await desk.type("Plan!B3", "350");
  await expect(desk.section("Profit (B5)")).toContainText("700 to 650");
});
