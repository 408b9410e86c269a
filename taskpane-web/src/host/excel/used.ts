// Where a sheet has anything to read.

import { intersection, size, type Area } from "../../cells/address";
import { halveLongerSide, merge } from "../../cells/rectangles";
import { areaOf, chunks, rangeOf, type Run } from "./batch";
import type { Outline } from "./outline";

const RANGES_PER_BATCH = 200;

/** For each sheet that is not empty, the rectangle around its values. */
export function usedAreas(run: Run, outline: Outline): Promise<(Area | undefined)[]> {
  return run(async (context) => {
    const ranges = outline.sheets.map(({ id }) =>
      context.workbook.worksheets.getItem(id).getUsedRangeOrNullObject(true).load("address"),
    );
    await context.sync();
    return ranges.map((range) => (range.isNullObject ? undefined : areaOf(range)));
  });
}

/**
 * Areas that hold every value of `used`, without the empty stretches between them: one stray value
 * can make a used range of billions of cells. An area of `smallEnough` cells is not looked into.
 */
export async function filledParts(run: Run, used: Area, smallEnough: number): Promise<Area[]> {
  const { sheet } = used;
  const parts: Area[] = [];
  let areas = [used];
  while (areas.length > 0) {
    const halves: Area[] = [];
    for (const area of areas) {
      if (size(area) <= smallEnough) parts.push(area);
      else halves.push(...halveLongerSide(area).map((rect) => ({ sheet, ...rect })));
    }
    areas = [];
    for (const batch of chunks(halves, RANGES_PER_BATCH)) areas.push(...(await narrow(run, batch)));
  }
  // A full sheet comes together again, and so takes no more reads for having been halved.
  return merge(parts)
    .sort((a, b) => a.top - b.top || a.left - b.left)
    .map((rect) => ({ sheet, ...rect }));
}

/** Shrinks each area to its values, and leaves out those that have none. */
function narrow(run: Run, areas: Area[]): Promise<Area[]> {
  return run(async (context) => {
    const asked = areas.map((area) => ({
      area,
      used: rangeOf(context, area).getUsedRangeOrNullObject(true).load("address"),
    }));
    await context.sync();
    return asked.flatMap(({ area, used }) => {
      // The halving ends only if no answer reaches beyond what was asked.
      const rect = used.isNullObject ? undefined : intersection(area, areaOf(used));
      return rect ? { sheet: area.sheet, ...rect } : [];
    });
  });
}
