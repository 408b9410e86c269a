import { expect, test } from "./harness";

test("a double click answers one proposal, and not the next one too", async ({ open }) => {
  const desk = await open("demo");
  await desk.tab("Test next");
  await expect(desk.section(/^Step 1 of/)).toBeVisible();
  await expect(desk.button("Cancel")).toBeHidden();
  await desk.press("Right");
  await expect(desk.section(/^Step 2 of/)).toBeVisible();
  // The second half of a double click, on the button that has taken the first one's place.
  await desk.button("Right").hover();
  await desk.page.mouse.down({ clickCount: 2 });
  await desk.page.mouse.up({ clickCount: 2 });
  await desk.settled();
  await desk.tab("Results");
  await expect(desk.section("Your tests")).toContainText("1 in all");
});

test("marks on a range keep what the user meant", async ({ open }) => {
  const desk = await open("demo");

  await test.step("Wrong asks which value is, and crosses only that", async () => {
    await desk.select("Payroll!I5:I15");
    await desk.press("Wrong");
    await expect(desk.pane.getByRole("list", { name: "Values" })).toContainText("I155,448.37");
    await desk.shot("which-is-wrong");
    await desk.press("I15");
    await desk.pane.getByLabel("What should it be?").fill("5,500.87");
    await desk.press("Mark as wrong");
    await expect(desk.pane.getByRole("tab", { name: "Fix" })).toContainText("1");
  });

  await test.step("Right leaves that cross, and says so", async () => {
    await desk.tick("Payroll!I5:I15");
    await expect(desk.pane.getByRole("status").filter({ hasText: "marked wrong" })).toBeVisible();
    await desk.tab("Results");
    await expect(desk.section("Your tests")).toContainText(/11 in all.*should be 5,500.87/);
    await desk.press("Undo");
  });

  await test.step("each can be crossed on purpose", async () => {
    await desk.tab("Check");
    await desk.select("Payroll!H5:H7");
    await desk.press("Wrong");
    await desk.press("Every one is wrong");
    await expect(desk.pane.getByRole("tab", { name: "Fix" })).toContainText("4");
  });
});

test("a figure that cannot be a cross is handed back", async ({ open }) => {
  const desk = await open("demo");
  await desk.select("Payroll!I15");
  await desk.press("Wrong");
  const field = desk.pane.getByLabel("What should it be?");
  const complaint = desk.pane.getByRole("alert");
  await field.fill("5,448.37");
  await field.press("Enter");
  await expect(complaint).toContainText("already");
  await desk.shot("already-that");
  await expect(desk.button("Undo")).toBeDisabled();
});

test("limits and bounds are read as the cell shows its value", async ({ open }) => {
  const desk = await open("demo");
  await desk.select("Rates!B5");
  await expect(desk.section("Selected cell")).toContainText("20%");
  const limits = await desk.unfold("Limit this input in tests");
  await limits.getByLabel("At least").fill("10");
  await limits.getByLabel("At most").fill("30");
  await desk.press("Save limits");
  await expect(limits.getByLabel("At least")).toHaveValue("10%");
  await expect(limits.getByLabel("At most")).toHaveValue("30%");

  await desk.openPage("Rules");
  await desk.press("New rule for B5");
  await desk.pane.getByLabel("B5 should").selectOption({ label: "stay within bounds" });
  await desk.pane.getByLabel("At most").fill("30");
  await desk.press("Add the rule");
  await expect(desk.pane.getByRole("article")).toContainText("at most 30%");
});
