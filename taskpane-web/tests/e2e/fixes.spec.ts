import { expect, test, type Desk } from "./harness";

const fix = (desk: Desk, rank: number) =>
  desk.pane.getByRole("article", { name: `Fix ${rank}`, exact: true });

const MENDED = "=(C10-E10)*D10+E10*D10*Rates!$B$4";

test("a typed value shows how it was read", async ({ open }) => {
  const desk = await open("demo");
  await desk.select("Payroll!I15");
  await desk.press("Wrong");
  const field = desk.pane.getByLabel("What should it be?");
  for (const [typed, read] of [
    ["$5,500.87", "5,500.87"],
    ["5.500,87", "5,500.87"],
    ["(300)", "-300.00"],
    ["5000 to 6000", "between 5,000.00 and 6,000.00"],
  ] as const) {
    await field.fill(typed);
    await expect(desk.pane).toContainText(`Read as ${read}`);
  }

  await field.fill("");
  await desk.press("Too low");
  await expect(desk.pane).toContainText("should be more than 5,448.37");
});

test.describe("with a decimal comma", () => {
  test.use({ locale: "de-DE" });

  test("an ambiguous value is asked about", async ({ openInBrowser, openInExcel, host }) => {
    const desk = await (host === "excel"
      ? openInExcel("demo", { locale: "de-DE" })
      : openInBrowser("demo"));
    await desk.select("Payroll!I15");
    await desk.press("Wrong");
    await desk.pane.getByLabel("What should it be?").fill("5.501");
    await expect(desk.pane.getByRole("radio")).toHaveCount(2);
    await expect(desk.button("Mark as wrong")).toBeDisabled();
    await desk.shot("ambiguous");
    await desk.pane.getByRole("radio", { name: /5,501/ }).check();
    await expect(desk.button("Mark as wrong")).toBeEnabled();
  });
});

test("fixes are rejected, extended, edited, refused when stale, and undone", async ({ open }) => {
  const desk = await open("demo");
  await desk.tick("Payroll!I6");
  await desk.cross("Payroll!I15", "5,500.87");
  await expect(fix(desk, 1)).toContainText(MENDED);
  await expect(desk.section("Where the fault may be").getByRole("listitem").first()).toContainText(
    "F10",
  );

  await test.step("more", async () => {
    await desk.press("Show effects", fix(desk, 1));
    await expect(fix(desk, 1)).toContainText("7,264.50 → 7,334.50");
    await desk.searched();
    const folded = await desk.unfold("Changes that only happen to fit");
    const before = await folded.getByRole("article").count();
    await desk.press("More fixes");
    await desk.searched();
    await desk.unfold("Changes that only happen to fit");
    expect(await folded.getByRole("article").count()).toBeGreaterThan(before);
  });

  await test.step("a rejection is remembered, and can be taken back", async () => {
    await desk.press("Reject", fix(desk, 1));
    await desk.reopen();
    await desk.tab("Fix");
    await desk.searched();
    await expect(desk.section("Suggested fixes")).not.toContainText(MENDED);
    const rejected = await desk.unfold("Fixes that you rejected");
    await expect(rejected).toContainText(MENDED);
    await desk.shot("rejected");
    await desk.press("Restore", rejected);
    await expect(fix(desk, 1)).toContainText(MENDED);
  });

  await test.step("any cell has its own fixes", async () => {
    await desk.tab("Check");
    await desk.select("Payroll!C11");
    await desk.press("Fixes for this cell");
    await desk.searched();
    await desk.unfold("Changes that only happen to fit");
    await expect(fix(desk, 1).getByRole("heading")).toContainText("C11");
    await desk.shot("own-fixes");
    await desk.press("Fixes in any cell");
    await expect(fix(desk, 1)).toContainText(MENDED);
  });

  await test.step("a cell that changed meanwhile is not overwritten", async () => {
    await desk.press("Accept…", fix(desk, 1));
    await desk.type("Payroll!F10", "=C10*D10");
    await desk.press("Apply");
    await expect(desk.pane.getByRole("alert")).toContainText(
      "has changed since this fix was found",
    );
    await desk.expectFormula("Payroll!F10", "=C10*D10");
  });

  await test.step("the formula is edited, applied and undone", async () => {
    await desk.press("Accept…", fix(desk, 1));
    const editor = desk.pane.getByLabel("Edit it first");
    await editor.fill(" ");
    await expect(desk.button("Apply")).toBeDisabled();
    for (const refused of ["=(C10+", "(C10+E10/2)*D10"]) {
      await editor.fill(refused);
      await desk.press("Apply");
      await expect(desk.pane.getByRole("alert")).toBeVisible();
    }
    await desk.expectFormula("Payroll!F10", "=C10*D10");
    // Excel respells it, and Undo must still know it.
    await editor.fill("=(c10+e10/2)*d10");
    await expect(desk.section("Confirm the fix")).toContainText("Now=C10*D10New=(c10+e10/2)*d10");
    await desk.press("Try it first");
    await expect(desk.section("Confirm the fix")).toContainText("Meets all 2 tests");
    await desk.shot("edited-fix");
    await desk.press("Apply");
    await desk.expectValue("Payroll!I15", 5500.87);
    expect((await desk.cell("Payroll!F10")).formula?.toUpperCase()).toBe("=(C10+E10/2)*D10");
    await desk.press("Undo");
    await desk.expectFormula("Payroll!F10", "=C10*D10");
    await expect(desk.pane).toContainText("A test now fails");
  });
});

test("a fix that awaits confirmation is judged by the marks as they are now", async ({ open }) => {
  const desk = await open("demo");
  await desk.cross("Payroll!I15", "5,500.87");
  await desk.press("Accept…", fix(desk, 1));
  const confirmation = desk.section("Confirm the fix");
  await expect(confirmation).toContainText("Meets your test");
  await desk.tick("Payroll!I5");
  await desk.tab("Fix");
  await expect(confirmation).toContainText("Meets all 2 tests");
  // The fix raises this value, so it would now break a test.
  await desk.tick("Payroll!I10");
  await desk.tab("Fix");
  await expect(confirmation).toContainText(/no longer among the fixes found|Breaks/);
  await expect(confirmation).not.toContainText("Meets all");
  await desk.shot("overtaken-fix");
});

test("two faults are one suggestion, applied step by step", async ({ open }) => {
  const line = (row: number, item: string, quantity: number, price: number) => [
    item,
    quantity,
    price,
    row === 3 ? "=B3+C3" : `=B${row}*C${row}`,
  ];
  const desk = await open({
    sheets: {
      Order: [
        ["Item", "Quantity", "Price", "Amount"],
        line(2, "Bolts", 12, 3),
        line(3, "Nuts", 7, 5),
        line(4, "Screws", 20, 4),
        line(5, "Nails", 9, 2),
        ["Total", "=SUM(B2:B4)", null, "=SUM(D2:D5)"],
      ],
    },
  });
  await desk.cross("Order!D6", "169");
  await desk.cross("Order!B6", "48");
  await expect(fix(desk, 1)).toContainText("Make 2 changes");
  await desk.press("Accept…", fix(desk, 1));
  await desk.press("Apply step 1");
  await expect(desk.pane).toContainText("Still failing: 1 test");
  await desk.shot("steps");
  await desk.press("Apply");
  await desk.expectFormula("Order!D3", "=B3*C3");
  await desk.expectFormula("Order!B6", "=SUM(B2:B5)");
  await expect(desk.pane).toContainText("No test fails now");
});

test("a question tells fixes apart, and when nothing fits the suspects remain", async ({
  open,
}) => {
  const desk = await open({
    sheets: {
      Quote: [
        ["Labour", 100],
        ["Parts", 40],
        ["Discount", 10],
        ["Rebate", 10],
        ["Materials", "=B2+B3"],
        ["Work", "=B1+B4"],
        ["Price", "=B5+B6"],
      ],
    },
  });
  // Subtracting either the discount or the rebate gives 140. The truth is the rebate.
  await desk.cross("Quote!B7", "140");
  const question = desk.section(/^One question/);
  await expect(question).toContainText("Suppose that");
  await desk.shot("question");
  if (!(await question.innerText()).includes("Rebate")) {
    await desk.press("Right", question);
  } else {
    await desk.press("Wrong", question);
    await question.getByLabel("What should it be?").fill("90");
    await desk.press("Mark as wrong");
  }
  await expect(fix(desk, 1)).toContainText(/=B1-B4.*Meets all 2 tests/);

  await desk.press("Undo");
  await desk.cross("Quote!B7", '"Paid in full"');
  await expect(desk.pane).toContainText("Nothing convincing was found");
  await expect(desk.section("Where the fault may be")).toContainText("Price");
  await desk.shot("nothing-fits");
});
