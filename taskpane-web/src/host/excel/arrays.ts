// What `formulas` does not tell: which cells an array formula fills.

import type { PostedBlock } from "../../api/types";
import {
  intersection,
  pointKey,
  points,
  rectAt,
  size,
  type Area,
  type Rect,
} from "../../cells/address";
import { merge } from "../../cells/rectangles";
import { areaOf, batches, rangeOf, type Run } from "./batch";

const RANGES_PER_BATCH = 1000;

function* entries(blocks: PostedBlock[]) {
  for (const { top, left, formulas, values } of blocks) {
    for (const [down, row] of formulas.entries()) {
      for (const [across, entry] of row.entries()) {
        if (entry === "") continue;
        const isFormula =
          typeof entry === "string" && /^\{?=/.test(entry) && entry !== values[down]?.[across];
        yield { row: top + down, column: left + across, formula: isFormula ? entry : undefined };
      }
    }
  }
}

/** Every cell of a legacy array reports the same formula, but so do copies of `=$A$1`. */
export async function legacyArrays(
  run: Run,
  sheet: string,
  blocks: PostedBlock[],
): Promise<Area[]> {
  const alike = new Map<string, Rect[]>();
  for (const { formula, ...point } of entries(blocks)) {
    if (!formula) continue;
    if (!alike.has(formula)) alike.set(formula, []);
    alike.get(formula)?.push(rectAt(point));
  }
  const candidates = [...alike.values()]
    .flatMap((cells) => (cells.length > 1 ? merge(cells) : []))
    .flatMap((rect) => (size(rect) > 1 ? { sheet, ...rect } : []));
  const arrays: Area[] = [];
  for (const batch of batches(candidates, RANGES_PER_BATCH)) {
    await run(async (context) => {
      const ranges = batch.map((area) => rangeOf(context, area).load("savedAsArray"));
      await context.sync();
      arrays.push(...batch.filter((_, index) => ranges[index]?.savedAsArray === true));
    });
  }
  return arrays;
}

/**
 * A spilled cell is expected to have `""` for its formula. Where Excel gives its value instead, it
 * would pass for an input, so it is blanked in `blocks`. Answers with the spills that needed that.
 */
export async function blankSpills(run: Run, used: Area, blocks: PostedBlock[]): Promise<Area[]> {
  const hasSpill = await run(async (context) => {
    const range = rangeOf(context, used).load("hasSpill");
    await context.sync();
    return range.hasSpill as boolean | null;
  });
  if (hasSpill === false) return [];

  const all = [...entries(blocks)];
  const constants = new Set(all.filter(({ formula }) => !formula).map(pointKey));
  const anchors = all.filter(
    ({ formula, row, column }) =>
      formula &&
      (constants.has(pointKey({ row: row + 1, column })) ||
        constants.has(pointKey({ row, column: column + 1 }))),
  );
  const spills: Area[] = [];
  for (const batch of batches(anchors, RANGES_PER_BATCH)) {
    await run(async (context) => {
      const ranges = batch.map((anchor) =>
        rangeOf(context, { sheet: used.sheet, ...rectAt(anchor) })
          .getSpillingToRangeOrNullObject()
          .load("address"),
      );
      await context.sync();
      spills.push(...ranges.filter((range) => !range.isNullObject).map(areaOf));
    });
  }
  // A spill can lie across blocks, and each of them must be blanked.
  return spills.filter((spill) => blocks.map((block) => blank(block, spill)).includes(true));
}

/** Answers whether that changed anything. */
function blank({ top, left, formulas }: PostedBlock, spill: Rect): boolean {
  const right = left + (formulas[0]?.length ?? 0) - 1;
  const shared = intersection(spill, { top, left, bottom: top + formulas.length - 1, right });
  let changed = false;
  for (const { row, column } of shared ? points(shared) : []) {
    const cells = formulas[row - top];
    if (!cells || (row === spill.top && column === spill.left)) continue;
    changed ||= cells[column - left] !== "";
    cells[column - left] = "";
  }
  return changed;
}
