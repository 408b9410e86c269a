import { expect, test, type Desk, type Rows } from "./harness";
import { fileOf } from "./harness/books";

/** So many employees from the number `first` on. The fifth has `slip` hours, if that is given. */
interface Month {
  first: number;
  count: number;
  slip?: number;
}

function staff({ first, count, slip }: Month, month: number): [string, number, number][] {
  return Array.from({ length: count }, (_, n) => [
    `E-${first + n}`,
    n === 4 && slip ? slip : 120 + ((n * 37 + month * 11) % 60),
    15 + ((first + n) % 13),
  ]);
}

function payroll(month: Month, number: number): Rows {
  const lines = staff(month, number).map((cells, n) => [...cells, `=B${n + 4}*C${n + 4}*(1-$B$1)`]);
  const total = ["Total", null, null, `=SUM(D4:D${lines.length + 3})`];
  return { Pay: [["Tax rate", 0.5], [], ["Employee", "Hours", "Rate", "Net"], ...lines, total] };
}

const netOf = (month: Month, number: number) =>
  staff(month, number).reduce((sum, [, hours, rate]) => sum + (hours * rate) / 2, 0);

async function sign(desk: Desk, reason?: string): Promise<void> {
  await desk.openPage("Hand-over");
  if (reason) await desk.pane.getByLabel("Reason for signing").fill(reason);
  await desk.press("Sign as preparer");
  await expect(desk.section("Sign-off")).toContainText("Signed off by");
}

const YEARS: Record<string, [Month, Month, Month]> = {
  "the same staff and one more": [
    { first: 100, count: 12 },
    { first: 100, count: 13, slip: 1600 },
    { first: 101, count: 13 },
  ],
  "new keys and more rows": [
    { first: 100, count: 12 },
    { first: 130, count: 14, slip: 1600 },
    { first: 160, count: 15 },
  ],
  "new keys and fewer rows": [
    { first: 100, count: 14 },
    { first: 160, count: 8, slip: 999 },
    { first: 200, count: 6 },
  ],
};

for (const [name, [january, february, march]] of Object.entries(YEARS)) {
  test(`three months in a row, with ${name}`, async ({ open, documentOf, page, host }) => {
    const file = async (month: Month, number: number) => {
      const document = await documentOf({ sheets: payroll(month, number) });
      return { ...document, name: `Month ${number}.xlsx`, url: `C:\\Books\\Month ${number}.xlsx` };
    };
    const desk = await open({ document: await file(january, 1) });
    await desk.press("These are the ones");
    await desk.tick(`Pay!D${january.count + 3}`);
    await desk.openPage("Invariants");
    await desk.press(/^Keep all/);
    await sign(desk);

    const next = async (month: Month, number: number) => {
      const document = await file(month, number);
      if (host === "excel") {
        await open({ document });
        await desk.shot("carry-over");
        await desk.press(`Carry over from Month ${number - 1}.xlsx`);
      } else {
        await desk.openPage("New period");
        const chooser = page.waitForEvent("filechooser");
        await desk.press("Choose its file");
        await (
          await chooser
        ).setFiles({ name: document.name, mimeType: "", buffer: fileOf(document) });
        await expect(page.getByRole("banner")).toContainText(document.name);
      }
      await expect(desk.section("Checks")).toContainText("1 of 1 test passed");
    };
    const headline = desk.section(/^Net, Total/);

    await next(february, 2);
    await expect(headline).toContainText(`from ${netOf(january, 1)} to ${netOf(february, 2)}`);
    await expect(desk.section("Bad values")).toContainText(`(B8) is ${february.slip}`);
    await expect(desk.section("New rows")).toBeVisible();
    await expect(desk.section("Formulas that changed")).toBeHidden();
    await desk.shot("period-february");
    await sign(desk, "Back pay");

    await next(march, 3);
    await expect(headline).toContainText(`from ${netOf(february, 2)} to ${netOf(march, 3)}`);
    await expect(desk.section("Missing rows")).toContainText(`E-${february.first}`);
    await expect(desk.section("Bad values")).toBeHidden();
  });
}
