import { expect, test, type Book } from "./harness";

const years = (formula: (column: string) => string) => ["B", "C", "D"].map(formula);

/** Selling costs are taken off the overheads, in every year alike. */
const PLAN: Book = {
  sheets: {
    Plan: [
      ["", 2025, 2026, 2027],
      ["Revenue", 1038.4, "=B2*(1+$B$10)", "=C2*(1+$B$10)"],
      ["Cost of sales", ...years((it) => `=${it}2*$B$11`)],
      ["Overheads", ...years((it) => `=$B$12-${it}2*$B$13`)],
      ["Profit", ...years((it) => `=${it}2-${it}3-${it}4`)],
      ["Tax", ...years((it) => `=${it}5*$B$14`)],
      ["Cash", ...years((it) => `=${it}5-${it}6`)],
      ["Value", "=SUM(B7:D7)"],
      [],
      ["Growth", 0.0413],
      ["Cost share", 0.587],
      ["Fixed overheads", 163],
      ["Selling share", 0.052],
      ["Tax rate", 0.21],
    ],
  },
};

test("Test next leads through the steps by keyboard, and takes an answer back", async ({
  open,
  page,
}) => {
  const desk = await open(PLAN);
  await desk.tab("Test next");
  const card = desk.section(/^Step \d+ of/);
  const assurance = desk.section("Rests on checked steps");
  await expect(card).toContainText("Suppose that");
  await expect(assurance).toContainText(/Value.*\b0%/s);
  await expect(desk.button("Cancel")).toBeHidden();
  await card.focus();

  await page.keyboard.press("f");
  await expect(card.locator("code")).toContainText("=");
  await desk.shot("step");
  await page.keyboard.press("r");
  await expect(desk.section(/^Step 2 of/)).toBeFocused();
  await expect(assurance).not.toContainText(/\b0%/);

  await desk.settled();
  await page.keyboard.press("u");
  await expect(desk.section(/^Step 1 of/)).toBeVisible();
  await expect(assurance).toContainText(/\b0%/);
  await desk.settled();
  await page.keyboard.press("d");
  await expect(desk.section(/^Step 2 of/)).toBeVisible();
  await expect(assurance).toContainText(/\b0%/);
  await desk.expectValue("Plan!B2", 1038.4);
});

test("a rough total and a few steps lead to a fault in every copy", async ({ open }) => {
  const desk = await open(PLAN);
  // With the selling costs added, and not taken off, the value is 539.31.
  await desk.cross("Plan!B8", "about 540");
  const question = desk.section(/^One question/);
  for (let asked = 0; ; asked++) {
    expect(asked).toBeLessThan(5);
    await desk.searched();
    await desk.press("Show the formula", question);
    const text = await question.innerText();
    if (!/^Overheads.* = /m.test(text)) {
      await desk.press("I don't know", question);
      continue;
    }
    await desk.shot("walk");
    const figure = (name: string) =>
      Number(new RegExp(`${name}[^]*?\\n([\\d.]+)\\n`).exec(text)?.[1]);
    const right = figure("Fixed overheads") + figure("Revenue") * figure("Selling share");
    await desk.press("Wrong", question);
    await question.getByLabel("What should it be?").fill(String(right));
    await desk.press("Mark as wrong");
    break;
  }
  await desk.searched();
  const first = desk.pane.getByRole("article", { name: "Fix 1" });
  await expect(first).toContainText("=$B$12+B2*$B$13");
  await desk.press("Accept…", first);
  await desk.press("Apply");
  await desk.expectFormula("Plan!D4", "=$B$12+D2*$B$13");
  await expect(desk.pane).toContainText("No test fails now");
});
