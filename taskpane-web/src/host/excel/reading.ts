import type {
  CellValue,
  PostedBlock,
  PostedSheet,
  PostedValidation,
  PostedWorkbook,
} from "../../api/types";
import { points, size, type Area } from "../../cells/address";
import { cut, halve } from "../../cells/rectangles";
import { listed } from "../../words";
import { blankSpills, legacyArrays } from "./arrays";
import { batches, chunks, errorCode, isOnTheWeb, rangeOf, unlessRefused, type Run } from "./batch";
import type { Outline } from "./outline";
import { filledParts, usedAreas } from "./used";
import { readValidations } from "./validations";

/** The cells that fit into an answer on the web. A read that Excel finds too large is halved. */
export const CELL_BUDGET = 20_000;
/** No Excel hands over more in one read. */
const CELL_CAP = 5_000_000;
const RANGES_PER_BATCH = 200;
const BANDS_PER_BATCH = 1000;
/** How many pieces a band of hidden and visible rows is cut into. */
const PIECES_PER_BAND = 8;

/** Hears the cells read so far and the cells in all. */
export type Progress = (done: number, total: number) => void;

export interface Reading {
  workbook: PostedWorkbook;
  /** Spills whose cells Excel reports as if they were inputs. */
  disguisedSpills: Area[];
  /** What limits the things that Crossfoot can say of this workbook. */
  warnings: string[];
}

export async function readWorkbook(
  run: Run,
  outline: Outline,
  progress: Progress = () => undefined,
): Promise<Reading> {
  const used = await usedAreas(run, outline);
  const filled: Area[][] = [];
  for (const area of used) filled.push(area ? await filledParts(run, area) : []);
  const total = cellsIn(filled.flat());
  let done = 0;
  const sheets: PostedSheet[] = [];
  const validations: PostedValidation[] = [];
  const disguisedSpills: Area[] = [];
  const hidingFormulas: string[] = [];
  const unread = new Set<string>();
  const optional = async <T>(what: string, read: Promise<T>) => {
    const answer = await unlessRefused(read);
    if (answer === undefined) unread.add(what);
    return answer;
  };
  for (const [index, { id, name, hidden }] of outline.sheets.entries()) {
    const [area, parts = []] = [used[index], filled[index]];
    const blocks: PostedBlock[] = [];
    for (const areas of reads(parts, isOnTheWeb() ? CELL_BUDGET : CELL_CAP)) {
      const read = await readBlocks(run, areas);
      blocks.push(...read.map(({ block }) => block).filter((block) => !isBlank(block)));
      progress((done += cellsIn(areas)), total);
    }
    if (!area) {
      sheets.push({ id, name, hidden, blocks });
      continue;
    }
    disguisedSpills.push(...((await optional("spills", blankSpills(run, area, blocks))) ?? []));
    const arrays = await optional("array formulas", legacyArrays(run, name, blocks));
    const hidden_rows = await optional("hidden rows", hiddenRows(run, area));
    sheets.push({ id, name, hidden, blocks, arrays, hidden_rows });
    validations.push(...((await optional("data validation", readValidations(run, parts))) ?? []));
    if (await optional("protection", hidesFormulas(run, area))) hidingFormulas.push(name);
  }
  const warnings = [
    hidingFormulas.length > 0 &&
      `Formulas are hidden on ${hidingFormulas.join(", ")}. If Excel keeps them from Crossfoot too, they count as inputs and are not tested.`,
    unread.size > 0 &&
      `Excel would not tell Crossfoot of this workbook's ${listed([...unread])}, so it goes on without.`,
  ].filter((it) => it !== false);
  return { workbook: { ...outline, sheets, validations }, disguisedSpills, warnings };
}

function cellsIn(areas: Area[]): number {
  return areas.reduce((sum, area) => sum + size(area), 0);
}

/** The areas, in as few reads of `budget` cells as their order allows. */
function reads(areas: Area[], budget: number): Area[][] {
  const all: Area[][] = [];
  for (const { sheet, ...whole } of areas) {
    for (const rect of cut(whole, budget)) {
      const last = all.at(-1);
      if (last && cellsIn(last) + size(rect) <= budget) last.push({ sheet, ...rect });
      else all.push([{ sheet, ...rect }]);
    }
  }
  return all;
}

function hidesFormulas(run: Run, used: Area): Promise<boolean> {
  return run(async (context) => {
    const sheet = context.workbook.worksheets.getItem(used.sheet).protection.load("protected");
    const cells = rangeOf(context, used).format.protection.load("formulaHidden");
    await context.sync();
    // It is null where only some cells hide theirs.
    return sheet.protected && (cells.formulaHidden as boolean | null) !== false;
  });
}

/** Reads areas in one batch if Excel allows it, and otherwise in as many as it takes. */
export async function readBlocks(
  run: Run,
  areas: Area[],
): Promise<{ sheet: string; block: PostedBlock }[]> {
  const [first] = areas;
  if (!first) return [];
  const isFew = batches(areas, RANGES_PER_BATCH).length === 1;
  const blocks = isFew ? await tryRead(run, areas) : undefined;
  if (blocks) return blocks;
  if (areas.length === 1 && size(first) === 1) {
    throw new Error(`A cell on ${first.sheet} holds more than Excel will hand over.`);
  }
  const halves =
    areas.length > 1
      ? chunks(areas, Math.ceil(areas.length / 2))
      : halve(first).map((rect) => [{ sheet: first.sheet, ...rect }]);
  const read = [];
  for (const half of halves) read.push(...(await readBlocks(run, half)));
  return read;
}

export function isBlank(block: PostedBlock): boolean {
  const empty = (row: unknown[]) => row.every((cell) => cell === "");
  return block.formulas.every(empty) && block.values.every(empty);
}

/** Answers `undefined` when the areas are too much for one read. */
async function tryRead(run: Run, areas: Area[]) {
  try {
    return await run(async (context) => {
      const ranges = areas.map((area) => ({
        area,
        range: rangeOf(context, area).load("formulas,values,valueTypes,numberFormat"),
      }));
      await context.sync();
      // Beyond its cell cap Excel may answer with null rather than with an error.
      if (ranges.some(({ range }) => (range.values as unknown) === null)) return undefined;
      return ranges.map(({ area, range }) => ({
        sheet: area.sheet,
        block: {
          top: area.top,
          left: area.left,
          formulas: range.formulas as CellValue[][],
          values: range.values as CellValue[][],
          value_types: range.valueTypes,
          number_formats: range.numberFormat,
        } satisfies PostedBlock,
      }));
    });
  } catch (error) {
    // A desktop Excel that runs out of memory has no code of its own for that.
    const isLarge = errorCode(error) === "GeneralException" && cellsIn(areas) > CELL_BUDGET;
    if (isLarge || errorCode(error)?.endsWith("PayloadSizeLimitExceeded")) return undefined;
    throw error;
  }
}

/** `rowHidden` is null for a mix of hidden and visible rows, so mixed bands are cut up further. */
function hiddenRows(run: Run, used: Area): Promise<number[]> {
  return run(async (context) => {
    const hidden: number[] = [];
    let bands: Area[] = [{ ...used, right: used.left }];
    while (bands.length > 0) {
      const mixed: Area[] = [];
      for (const batch of batches(bands, BANDS_PER_BATCH)) {
        const ranges = batch.map((band) => ({
          band,
          range: rangeOf(context, band).load("rowHidden"),
        }));
        await context.sync();
        for (const { band, range } of ranges) {
          if (range.rowHidden) for (const { row } of points(band)) hidden.push(row);
          else if ((range.rowHidden as unknown) === null && size(band) > 1) mixed.push(band);
        }
      }
      bands = mixed.flatMap((band) =>
        cut(band, Math.ceil(size(band) / PIECES_PER_BAND)).map((rect) => ({
          sheet: band.sheet,
          ...rect,
        })),
      );
    }
    return hidden.sort((a, b) => a - b);
  });
}
