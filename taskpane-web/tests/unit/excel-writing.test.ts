import { expect, test, vi } from "vitest";
import type { Content, Write } from "../../src/api/types";
import { corner } from "../../src/cells/address";
import { area, openHost, payBook } from "./excel";

function write(address: string, before: Content, after: Content): Write {
  const cell = { sheet: "Pay", ...corner(area(address)), address, title: address };
  return { cell, before, after };
}

const toEleven = write("A1", { value: 10 }, { value: 11 });

test.each([
  "007",
  "TRUE",
  "=1+1",
  "-x",
  "50%",
  "#N/A",
  "'quoted",
  0,
  false,
  null,
  { error: "#N/A" },
])("%j is stored as it is, and can be replaced again", async (value) => {
  const { host, user } = await openHost();
  await host.write([write("A1", { value: 10 }, { value })]);
  expect(user.cell("Pay!A1")).toEqual({ value });
  await host.write([write("A1", { value }, { value: 10 })]);
  expect(user.cell("Pay!A1")).toEqual({ value: 10 });
});

test.each([{ formula: "=A1*3" }, { value: 20 }])(
  "nothing is written when a cell does not hold %j",
  async (before) => {
    const { host, user } = await openHost();
    const writes = [toEleven, write("A2", before, { formula: "=A1*4" })];
    await expect(host.write(writes)).rejects.toThrow("A2 has changed");
    expect(user.cell("Pay!A1").value).toBe(10);
  },
);

test("when Excel refuses one cell, those before it are put back", async () => {
  const { host, user } = await openHost();
  const writes = [toEleven, write("A2", { formula: "=A1*2" }, { formula: "=SUM(A1" })];
  await expect(host.write(writes)).rejects.toThrow("nothing was written");
  expect(user.cell("Pay!A1").value).toBe(10);
});

test("protection is named as the cause", async () => {
  const { host } = await openHost(payBook({ protected: true }));
  await expect(host.write([toEleven])).rejects.toThrow("The sheet is protected");
});

test("under manual calculation the sheets are recalculated", async () => {
  const calculate = vi.fn(() => Promise.resolve());
  const { host } = await openHost(payBook({}, { calculationMode: "Manual" }), { calculate });
  await host.write([toEleven]);
  expect(calculate).toHaveBeenCalledOnce();
});
