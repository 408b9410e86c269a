import { expect, test } from "vitest";
import {
  areaName,
  columnName,
  parseArea,
  parseAreas,
  parseRect,
  pointKey,
  points,
  rectAt,
  size,
} from "../../src/cells/address";
import { cut, merge } from "../../src/cells/rectangles";

test("columns are named as in Excel", () => {
  expect([0, 25, 26, 701, 702, 16383].map(columnName)).toEqual([
    "A",
    "Z",
    "AA",
    "ZZ",
    "AAA",
    "XFD",
  ]);
});

test("whole rows and columns, dollars and reversed corners are read", () => {
  expect(parseRect("$c$9:B2")).toEqual({ top: 1, left: 1, bottom: 8, right: 2 });
  expect(parseRect("B:C")).toEqual({ top: 0, left: 1, bottom: 1_048_575, right: 2 });
  expect(parseRect("3:3")).toEqual({ top: 2, left: 0, bottom: 2, right: 16_383 });
});

test.each(["", "B", "7", "A0", "XFE1", "A1048577", "A1:B", "A1:", ":", "A1:B2:C3"])(
  "%j is no address",
  (text) => expect(parseRect(text)).toBeUndefined(),
);

test("a sheet's name may hold quotes, separators and exclamation marks", () => {
  const area = { sheet: "Q1, 'net'; yes!", top: 1, left: 5, bottom: 3, right: 5 };
  expect(parseArea(areaName(area))).toEqual(area);
  expect(parseAreas(`${areaName(area)}, Pay!A1;B2`, "Here").map(areaName)).toEqual([
    areaName(area),
    "'Pay'!A1",
    "'Here'!B2",
  ]);
});

test("merging keeps exactly the same cells, for every pattern of a 3 by 4 block", () => {
  const block = [...points({ top: 0, left: 0, bottom: 2, right: 3 })];
  for (let pattern = 0; pattern < 2 ** block.length; pattern++) {
    const cells = block.filter((_, bit) => pattern & (1 << bit));
    const merged = merge(cells.map(rectAt)).flatMap((rect) => [...points(rect)].map(pointKey));
    expect(merged.sort((a, b) => a - b)).toEqual(cells.map(pointKey));
  }
  expect(merge(block.map(rectAt))).toHaveLength(1);
});

test.each([1, 4, 7, 20, 1000])("cutting to %i cells covers each cell once", (budget) => {
  const rect = { top: 3, left: 2, bottom: 12, right: 8 };
  const pieces = cut(rect, budget);
  expect(Math.max(...pieces.map(size))).toBeLessThanOrEqual(budget);
  expect(pieces.flatMap((piece) => [...points(piece)])).toEqual([...points(rect)]);
});
