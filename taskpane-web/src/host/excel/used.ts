// Where a sheet has anything to read.

import { intersection, size, type Area } from "../../cells/address";
import { halveLongerSide, merge } from "../../cells/rectangles";
import { areaOf, batches, rangeOf, type Run } from "./batch";
import type { Outline } from "./outline";

const RANGES_PER_BATCH = 200;
/** An area is cut into at most 2 to the power of this many tiles at a time. */
const HALVINGS = 7;
/** A tile of so many cells is not cut further. */
const SMALL = 20_000;
/** Nor is one looked into again that has so many, which one round of tiles gives up to 5 million. */
const READ_WHOLE = 50_000;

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
 * can make a used range of billions of cells. Any that Excel could hand over whole takes one trip.
 */
export async function filledParts(run: Run, used: Area): Promise<Area[]> {
  const { sheet } = used;
  const parts: Area[] = [];
  let areas = [used];
  while (areas.length > 0) {
    const narrowed: Area[] = [];
    const tiles = areas.flatMap((area) => tilesOf(area, HALVINGS));
    for (const batch of batches(tiles, RANGES_PER_BATCH))
      narrowed.push(...(await narrow(run, batch)));
    parts.push(...narrowed.filter((area) => size(area) <= READ_WHOLE));
    areas = narrowed.filter((area) => size(area) > READ_WHOLE);
  }
  // A full sheet comes together again, and so takes no more reads for having been halved.
  return merge(parts)
    .sort((a, b) => a.top - b.top || a.left - b.left)
    .map((rect) => ({ sheet, ...rect }));
}

function tilesOf(area: Area, halvings: number): Area[] {
  if (halvings === 0 || size(area) <= SMALL) return [area];
  return halveLongerSide(area).flatMap((rect) => tilesOf({ ...area, ...rect }, halvings - 1));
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
