import { expect, test, type Book } from "./harness";

const WAGE: Book = {
  sheets: {
    Pay: [
      ["Hours", 30],
      ["Rate", 10],
      ["Wage", "=IF(B1>40,400+(B1-40)*B2*2,B1*B2)"],
    ],
  },
};

test("proposed tests count only once they are judged, and keep to limits", async ({ open }) => {
  const desk = await open(WAGE);
  const card = desk.section(/^Test \d+ of/);
  const limit = async (label: string, text: string) => {
    await desk.tab("Check");
    await desk.select("Pay!B1");
    const limits = await desk.unfold("Limit this input in tests");
    await limits.getByLabel(label).fill(text);
    await desk.press("Save limits");
    await expect(limits).toContainText("Limited");
  };

  await test.step("Skip tests nothing", async () => {
    await desk.tab("Test next");
    await desk.press("Whole cases instead");
    await expect(desk.section("Test 1 of 2")).toContainText("With the sheet as it stands");
    await desk.press("Skip");
    await expect(desk.section("Test 2 of 2")).toContainText("With these inputs");
    await desk.press("Skip");
    await expect(desk.level("Paths tested")).toContainText("0%");
  });

  await test.step("a limit rules a branch out, with the reason", async () => {
    await limit("At most", "40");
    await desk.shot("limits");
    await desk.tab("Test next");
    await expect(desk.section("Test 1 of 1")).toContainText("300");
    await desk.press("Right");
    await expect(desk.level("Paths tested")).toContainText("100%");
    await expect(await desk.unfold("All untested cases")).toContainText("Cannot happen");
    await desk.shot("infeasible");
  });

  await test.step("Wrong takes the right value, and leaves the sheet alone", async () => {
    await limit("At most", "60");
    await limit("At least", "60");
    await desk.tab("Test next");
    // 400 + 20 * 10 * 2.
    await expect(card).toContainText(/30 → 60.*800/);
    await desk.press("Wrong");
    await card.getByLabel("What should it be?").fill("700");
    await desk.press("Mark as wrong");
    await expect(desk.pane).toContainText(/With other inputs, .* is 800 but should be 700/);
    // One figure cannot tell a lower overtime rate from a lower basic wage.
    await desk.searched();
    await desk.unfold("Other changes that give the same");
    await expect(desk.section("Suggested fixes")).toContainText("*1.5");
    await desk.expectValue("Pay!B1", 30);
  });
});

test("inputs tried in the sheet are restored, also after a crash", async ({ open, service }) => {
  const desk = await open(WAGE);
  const hours = async () => Number((await desk.cell("Pay!B1")).value);
  await desk.tick("Pay!B3");
  await desk.press("What should I test next?");
  await desk.press("Try in the sheet");
  expect(await hours()).toBeGreaterThan(40);
  await desk.expectSelection("Pay!B3");
  await desk.shot("trial");

  await service.stop();
  await service.start();
  await desk.reopen();
  await expect(desk.pane).toContainText("Yours was 30");
  await desk.press("Restore my inputs");
  await desk.expectValue("Pay!B1", 30);
  await expect(desk.button("Restore my inputs")).toBeHidden();

  await desk.tab("Test next");
  await desk.press("Whole cases instead");
  await desk.press("Try in the sheet");
  await desk.press("Right");
  await desk.expectValue("Pay!B1", 30);
  await expect(desk.level("Paths tested")).toContainText("100%");
});

test("faults caught names what would go unnoticed, and more tests raise it", async ({ open }) => {
  const desk = await open(WAGE);
  await desk.tick("Pay!B3");
  await desk.press("Measure", desk.level("Faults caught"));
  await expect(desk.section("Would go unnoticed")).toContainText(/would not notice if > became >=/);
  const score = async () => parseInt(await desk.level("Faults caught").locator("b").innerText());
  const before = await score();
  await desk.shot("faults-caught");

  await desk.press("Find tests that catch more");
  await desk.answerProposals();
  await desk.press("Measure faults caught");
  expect(await score()).toBeGreaterThan(before);

  await desk.cross("Pay!B3", "310");
  await desk.tab("Results");
  await expect(desk.pane).toContainText("can be measured once every test passes");
});
