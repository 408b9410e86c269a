import { expect, test } from "./harness";

test("the pane opens with a first look, whose finding can be dismissed or fixed", async ({
  open,
}) => {
  const desk = await open("demo");
  await expect(desk.section("First look")).toContainText("1 thing is probably wrong");
  await desk.shot("first-look-opening");
  await desk.press("See the findings");
  const finding = desk.pane.getByRole("article", { name: "Formula unlike its neighbours" });
  await expect(finding).toContainText("F10");
  await desk.shot("first-look");

  await desk.press("Dismiss", finding);
  await desk.reopen();
  await desk.openPage("First look");
  await expect(desk.pane).toContainText("The first look has no warning");
  await desk.press("Bring back 1 dismissed finding");

  await desk.press("Apply the fix", finding);
  await desk.expectValue("Payroll!I15", 5500.87);
  await expect(finding).toBeHidden();
});

test("invariants are kept, broken by an edit, loosened and exported", async ({
  open,
  host,
  page,
}) => {
  const desk = await open("demo");
  await desk.openPage("Invariants");
  const net = "Net pay equals Gross pay − Tax − Pension.";
  const suggestion = desk.section("Suggested").getByRole("listitem").filter({ hasText: net });
  await desk.shot("invariants-suggested");
  await desk.press("Keep", suggestion);

  await desk.select("Payroll!C7");
  await desk.press("Add your own");
  await desk.pane.getByLabel("What is always true of C7?").fill("0 to 50");
  await desk.press("Add");
  await desk.type("Payroll!C9", "58");
  await expect(desk.pane).toContainText("An invariant is broken");
  const hours = desk.section("Kept").getByRole("listitem").first();
  await expect(hours).toContainText("C9) is 58.0");
  await desk.shot("invariants-broken");
  await desk.press("Loosen", hours);
  await expect(desk.pane.getByRole("img", { name: "Broken" })).toBeHidden();

  if (host === "excel") {
    await desk.press("Add a sheet of checks");
    await desk.expectValue("Checks!A1", net);
    await desk.expectValue("Checks!A3", "OK");
  } else {
    const download = page.waitForEvent("download");
    await desk.press("Download with a sheet of checks");
    expect((await download).suggestedFilename()).toBe("Payroll week 14 with checks.xlsx");
  }

  await desk.type("Payroll!I7", "=F7-G7+H7");
  await expect(desk.pane).toContainText("An invariant is broken");
  await desk.tab("Fix");
  await expect(desk.pane.getByRole("article", { name: "Fix 1" })).toContainText("=F7-G7-H7");
});
