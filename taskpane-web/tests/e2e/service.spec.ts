import { expect, test } from "./harness";

test("a mark made while the service is down is kept when it returns", async ({
  open,
  service,
  host,
}) => {
  const desk = await open("demo");
  await desk.tick("Payroll!I5");
  await desk.select("Payroll!I6");
  await expect(desk.section("Selected cell")).toContainText("534.37");

  await service.stop();
  await desk.button("Right").click();
  await expect(desk.pane.getByRole("alert")).toContainText("your last mark is waiting here");
  await desk.shot("stopped");
  if (host === "excel") await desk.type("Payroll!C6", "10");
  await service.start();

  await expect(desk.pane.getByRole("alert")).toBeHidden();
  // The tick is of the value that was on show, whatever was typed after it.
  if (host === "excel") await expect(desk.section("Selected cell")).toContainText("112.50");
  await desk.tab("Results");
  await expect(desk.section("Your tests")).toContainText(/2 in all.*Is 534.37, as expected/);
});
