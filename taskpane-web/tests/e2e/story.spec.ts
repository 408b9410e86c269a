import { expect, test } from "./harness";

test("from a wrong total to an accepted fix", async ({ open, host }) => {
  const desk = await open("demo");
  await desk.shot("story-1-opened");
  if (host === "excel") await desk.press("Shade the sheet");
  await desk.expectTint("Payroll!F5", "untested");
  await expect(desk.level("Paths tested")).toContainText("0%");

  await test.step("two ticks turn cells from red towards blue", async () => {
    await desk.tick("Payroll!I5");
    await desk.expectTint("Payroll!E5", /^partly/);
    await desk.tick("Payroll!I6");
    await desk.expectTint("Payroll!E5", "tested");
    await desk.expectTint("Payroll!G5", /^partly/);
    await desk.expectTint("Payroll!I15", "untested");
    await desk.shot("story-2-ticked");
  });

  await test.step("proposed inputs reach the higher tax band", async () => {
    await desk.select("Payroll!G5");
    await desk.press("Find tests for this cell");
    const card = desk.section(/^Test \d+ of/);
    const inputs = card.getByRole("list", { name: "Inputs" });
    await expect(card).toBeVisible();
    await expect(desk.button("Cancel")).toBeHidden();
    while (!(await inputs.isVisible())) await desk.press("Skip");
    await expect(card).toContainText("Higher tax threshold");
    await desk.shot("story-3-proposed");
  });

  await test.step("a cross brings suspects and ranked fixes", async () => {
    await desk.cross("Payroll!I15", "5,500.87");
    const first = desk.pane.getByRole("article", { name: "Fix 1" });
    await expect(first).toContainText("F10");
    await expect(first).toContainText("=(C10-E10)*D10+E10*D10*Rates!$B$4");
    await desk.expectTint("Payroll!F10", "fix");
    await desk.expectTint("Payroll!I15", /^suspect/);
    await desk.shot("story-4-fixes");
    await desk.press("Accept…", first);
    await desk.shot("story-5-confirm");
  });

  await test.step("the accepted fix makes the total right", async () => {
    await desk.press("Apply");
    await desk.expectFormula("Payroll!F10", "=(C10-E10)*D10+E10*D10*Rates!$B$4");
    await desk.expectValue("Payroll!I15", 5500.87);
    await expect(desk.section("Selected cell")).toContainText("5,500.87");
    await expect(desk.pane).toContainText("No test fails now");
    await desk.shot("story-6-fixed");
  });
});
