import type { CellValue, PostedValidation } from "../../api/types";
import { size, type Area } from "../../cells/address";
import { halve } from "../../cells/rectangles";
import { areaOf, batches, rangeOf, type Run } from "./batch";

const AREAS_PER_BATCH = 200;

/** Excel describes a range as a whole, so areas with several rules are halved until each has one. */
export function readValidations(run: Run, filled: Area[]): Promise<PostedValidation[]> {
  return run(async (context) => {
    const found: PostedValidation[] = [];
    let areas = await validatedAreas(context, filled);
    while (areas.length > 0) {
      const mixed: Area[] = [];
      for (const batch of batches(areas, AREAS_PER_BATCH)) {
        const loaded = batch.map((area) => ({
          area,
          validation: rangeOf(context, area).dataValidation.load("type,rule"),
        }));
        await context.sync();
        for (const { area, validation } of loaded) {
          const kind: string = validation.type;
          if (kind === "Inconsistent" || kind === "MixedCriteria") {
            if (size(area) > 1) mixed.push(...halve(area).map((rect) => ({ ...area, ...rect })));
          } else if (kind !== "None") {
            found.push({ area, kind, ...bounds(validation.rule) });
          }
        }
      }
      areas = mixed;
    }
    return found;
  });
}

/** Asking a whole sheet has hung Excel, and Excel takes a single cell to mean the whole sheet. */
async function validatedAreas(context: Excel.RequestContext, filled: Area[]): Promise<Area[]> {
  const validated = filled
    .filter((area) => size(area) > 1)
    .map((area) => rangeOf(context, area).getSpecialCellsOrNullObject("DataValidations"));
  await context.sync();
  const lists = validated.flatMap((it) => (it.isNullObject ? [] : it.areas.load("items/address")));
  await context.sync();
  return [
    ...filled.filter((area) => size(area) === 1),
    ...lists.flatMap(({ items }) => items.map(areaOf)),
  ];
}

function bounds(rule: Excel.DataValidationRule) {
  const compared = rule.wholeNumber ?? rule.decimal ?? rule.date ?? rule.time ?? rule.textLength;
  return {
    operator: compared?.operator,
    formula1: plain(compared?.formula1 ?? rule.list?.source ?? rule.custom?.formula),
    formula2: plain(compared?.formula2),
  };
}

/** A rule can be written with a range or a date, but it is always read as text or a number. */
function plain(formula: unknown): CellValue {
  return typeof formula === "string" || typeof formula === "number" ? formula : null;
}
