import { rectName, type Rect } from "../../cells/address";
import { merge } from "../../cells/rectangles";
import type { Paint, Tint } from "../host";
import { INK, LOOKS } from "../tints";
import { chunks, errorCode, type Run } from "./batch";

/** Well within Excel's limits of about 500 areas and 8,192 characters per address. */
const AREAS_PER_RULE = 200;
const EDGES = ["EdgeTop", "EdgeBottom", "EdgeLeft", "EdgeRight"] as const;

/** Always true, and free of references, functions and separators, which Excel would rewrite. */
const marker = (tint: Tint) => `="crossfoot:${tint}"<>""`;
const MARKER = /^=?"crossfoot:(\w+)"<>""$/;

/** The addresses of each tint on one sheet. */
type Layout = Map<Tint, string[]>;

/**
 * Shades through conditional formats that carry a marker. Cell formats are never touched, and
 * the marker finds our rules again without any record, so they can be removed after a crash.
 */
export class Shading {
  /** What is on each sheet. A sheet that is absent may hold anything. */
  private readonly painted = new Map<string, Layout>();
  private separator = ",";

  constructor(private readonly run: Run) {}

  /** For when Excel may have moved, copied or undone rules. */
  forget(): void {
    this.painted.clear();
  }

  /** Answers with the sheets that could not be brought up to date. */
  async apply(paint: Paint[]): Promise<string[]> {
    const names = await this.run(async (context) => {
      const sheets = context.workbook.worksheets.load("items/name");
      await context.sync();
      return sheets.items.map((sheet) => sheet.name);
    });
    const refused = [];
    for (const name of names) {
      const layout = layoutOf(paint.filter(({ area }) => area.sheet === name));
      if (!(await this.applyTo(name, layout))) refused.push(name);
    }
    return refused;
  }

  private async applyTo(name: string, layout: Layout): Promise<boolean> {
    const before = this.painted.get(name);
    const stale = before && changedTints(before, layout);
    if (stale?.size === 0) return true;
    this.painted.delete(name);
    try {
      const done = await this.repaint(name, layout, stale).catch((error: unknown) => {
        if (errorCode(error) !== "InvalidArgument") throw error;
        // Some desktop versions want the language's own list separator between areas.
        this.separator = this.separator === "," ? ";" : ",";
        return this.repaint(name, layout, undefined);
      });
      if (done) this.painted.set(name, layout);
      return done;
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      return false;
    }
  }

  /** Replaces the rules of the `stale` tints, or of all tints, in one undo step. */
  private repaint(name: string, layout: Layout, stale: Set<string> | undefined): Promise<boolean> {
    const isStale = (tint: string) => stale?.has(tint) ?? true;
    return this.run(async (context) => {
      const sheet = context.workbook.worksheets.getItem(name);
      const protection = sheet.protection.load("protected");
      const ours = (await markedRules(context, sheet)).filter(({ tint }) => isStale(tint));
      if (protection.protected) return ours.length === 0 && layout.size === 0;

      // Last first, because a rule is known by its priority.
      for (const { rule } of ours.reverse()) rule.delete();
      for (const [tint, addresses] of layout) {
        if (!isStale(tint)) continue;
        for (const areas of chunks(addresses, AREAS_PER_RULE)) {
          addRule(sheet.getRanges(areas.join(this.separator)), tint);
        }
      }
      await context.sync();
      return true;
    });
  }
}

function layoutOf(paint: Paint[]): Layout {
  const rects = new Map<Tint, Rect[]>();
  for (const { tint, area } of paint) {
    if (!rects.has(tint)) rects.set(tint, []);
    rects.get(tint)?.push(area);
  }
  // The top fix lies over a suspect's shade, and the rule that is added last wins.
  const ordered = [...rects].sort(([a], [b]) => Number(a === "fix") - Number(b === "fix"));
  return new Map(ordered.map(([tint, list]) => [tint, merge(list).map(rectName)]));
}

function changedTints(before: Layout, after: Layout): Set<Tint> {
  const tints = [...before.keys(), ...after.keys()];
  const changed = new Set(tints.filter((it) => before.get(it)?.join() !== after.get(it)?.join()));
  return changed.size > 0 ? changed.add("fix") : changed;
}

export async function markedRules(context: Excel.RequestContext, sheet: Excel.Worksheet) {
  const rules = sheet.getRange().conditionalFormats.load("items/type");
  await context.sync();
  const custom = rules.items.filter((rule) => rule.type === "Custom");
  const read = async (some: Excel.ConditionalFormat[]) => {
    const loaded = some.map((rule) => ({ rule, test: rule.custom.rule.load("formula") }));
    await context.sync();
    return loaded.flatMap(({ rule, test }) => {
      const tint = MARKER.exec(test.formula)?.[1];
      return tint ? { rule, tint } : [];
    });
  };
  try {
    return await read(custom);
  } catch {
    // Excel can fail on a rule that the user made. That one is not ours, but the rest may be.
    const found = [];
    for (const rule of custom) found.push(...(await read([rule]).catch(() => [])));
    return found;
  }
}

export function addRule(areas: Excel.RangeAreas, tint: Tint): void {
  const { rule, format } = areas.conditionalFormats.add("Custom").custom;
  const { fill, outline } = LOOKS[tint];
  rule.formula = marker(tint);
  if (tint === "right") format.font.underline = "Single";
  if (tint === "wrong") format.font.strikethrough = true;
  if (fill) {
    format.fill.color = fill;
    format.font.color = INK;
  }
  if (!outline) return;
  for (const edge of EDGES) {
    const border = format.borders.getItem(edge);
    border.style = outline.style === "dashed" ? "Dash" : "Continuous";
    border.color = outline.color;
  }
}
