import { expect, test } from "./harness";

test.use({ firstRun: true });

test("the tour leads a newcomer through the demo, once", async ({ open }) => {
  const desk = await open("demo");
  const tour = desk.section("Tour");
  await desk.expectSelection("Payroll!I5");
  await expect(desk.section("Selected cell")).toContainText("527.25");
  await desk.shot("tour-1");
  await desk.press("Right");
  await desk.expectSelection("Payroll!I6");
  await desk.press("Right");
  await expect(tour).toContainText("Step 3 of 7");
  await desk.tab("Test next");
  await expect(desk.section(/^Test 1 of/)).toBeVisible();
  await desk.shot("tour-4");
  await desk.press("Next");
  await desk.expectSelection("Payroll!I15");
  await desk.cross("Payroll!I15", "5,500.87");
  await expect(tour).toContainText("Step 6 of 7");
  await desk.shot("tour-6");
  await desk.press("Accept…", desk.pane.getByRole("article", { name: "Fix 1" }));
  await desk.press("Apply");
  await desk.press("Done");
  await desk.reopen();
  await expect(desk.section("Next step")).toBeVisible();
  await expect(tour).toBeHidden();
});

test("Help opens the demo from any other workbook", async ({ open, host, page }) => {
  const desk = await open({ sheets: { Empty: [] } });
  await expect(desk.pane).toContainText("This workbook has no formulas to test");
  await desk.shot("empty");
  await desk.openPage("Help");
  await desk.shot("help");
  await desk.button("Open the demo").click();
  if (host === "browser") {
    await expect(desk.section("Tour")).toContainText("Step 1 of 7");
  } else {
    const created = () => page.evaluate(() => atob(window.excelUser.excel.created[0] ?? ""));
    await expect.poll(created).toMatch(/^PK[^]*xl\/workbook\.xml/);
  }
});
