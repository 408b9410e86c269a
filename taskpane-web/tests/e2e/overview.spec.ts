import { expect, test } from "./harness";

test("the pane opens with the overview, and a headline is named", async ({ open }) => {
  const desk = await open("demo");
  const headlines = desk.section("Headlines");
  await expect(headlines.getByRole("listitem").first()).toContainText(/Net pay, Total.*5,448\.37/);
  await desk.shot("overview-opening");
  await expect(await desk.unfold("Which sheet feeds which")).toContainText("reads Rates");
  await desk.press(/^Hours/, await desk.unfold("What moves them"));
  await desk.expectSelection("Payroll!C5:C14");

  await desk.select("Payroll!F15");
  await desk.openPage("Overview");
  await desk.press("Make F15 a headline");
  await expect(headlines.getByRole("listitem")).toHaveText([/Gross pay, Total/]);
  await desk.shot("overview");
  await desk.press("Undo");
  await expect(headlines).toContainText("as proposed");
});
