import { expect, test } from "./harness";

test.use({ firstRun: true });

test("the tour leads a newcomer through the demo, once", async ({ open }) => {
  const desk = await open("demo");
  const tour = desk.section("Tour");
  await desk.expectSelection("Payroll!I15");
  await desk.shot("tour-1");
  await desk.cross("Payroll!I15", "about 5,500");
  await expect(tour).toContainText("Step 2 of 6");
  await desk.searched();
  const question = desk.section(/^One question/);
  // 48 hours at 20, of which 8 should be paid at one and a half.
  await expect(question).toContainText(/48\.0.*8\.0.*20\.00.*1\.50.*960\.00/s);
  await desk.shot("tour-2");
  await desk.press("Wrong", question);
  await question.getByLabel("What should it be?").fill("1,040");
  await desk.press("Mark as wrong");
  await expect(tour).toContainText("Step 3 of 6");
  await desk.searched();
  await desk.shot("tour-3");
  await desk.press("Accept…", desk.pane.getByRole("article", { name: "Fix 1" }));
  await desk.press("Apply");
  await expect(tour).toContainText("Step 4 of 6");
  await desk.tab("Test next");
  await expect(desk.section(/^Step 1 of/)).toBeVisible();
  await desk.shot("tour-5");
  await desk.press("Next");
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
    await expect(desk.section("Tour")).toContainText("Step 1 of 6");
  } else {
    const created = () => page.evaluate(() => atob(window.excelUser.excel.created[0] ?? ""));
    await expect.poll(created).toMatch(/^PK[^]*xl\/workbook\.xml/);
  }
});
