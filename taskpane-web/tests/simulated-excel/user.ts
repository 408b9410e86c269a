import { contains, corner, parseArea, pointName } from "../../src/cells/address";
import type { Application } from "./application";
import type { Cell, Sheet } from "./document";
import { rectOf } from "./worksheet";

const REFERENCE =
  /"[^"]*"|((?:'[^']+'|[\w.]+)!)?(\$?[A-Z]{1,3}\$?)(\d+)(?::(\$?[A-Z]{1,3}\$?)(\d+))?(?![\w(])/g;

/** What the person at the keyboard can do and see. Addresses name their sheet: `Pay!B2`. */
export class User {
  constructor(readonly excel: Application) {}

  select(address: string): Promise<void> {
    return this.excel.inTurn(() => {
      const { sheet, area } = this.find(address);
      const local = address.slice(address.lastIndexOf("!") + 1);
      this.excel.select({ sheet, rects: [area], active: corner(area) }, local);
    });
  }

  type(address: string, input: string): Promise<void> {
    this.excel.stopEditing();
    return this.excel.inTurn(() => {
      const { sheet, area } = this.find(address);
      this.excel.enter(sheet, corner(area), input, false);
    });
  }

  /** Inserts one row above the row numbered `row`. References follow, and raise no event. */
  insertRow(sheetName: string, row: number): Promise<void> {
    return this.excel.inTurn(() => {
      const sheet = this.excel.sheet(sheetName);
      this.shiftRows(sheet, (at) => at + Number(at >= row));
      this.excel.changed(sheet, `${row}:${row}`, "RowInserted");
    });
  }

  /** Cuts one cell and pastes it on the same sheet. References follow, and raise no event. */
  move(from: string, to: string): Promise<void> {
    return this.excel.inTurn(() => {
      const { sheet, area } = this.find(from);
      const source = pointName(corner(area));
      const target = pointName(corner(this.find(to).area));
      sheet.cells[target] = this.cell(from);
      sheet.cells[source] = { value: null };
      const reference = new RegExp(`(?<![\\w:!])${source}(?![\\w:])`, "g");
      this.rewriteFormulas((formula, home) =>
        home === sheet.name ? formula.replace(reference, target) : formula,
      );
      this.excel.changed(sheet, source, "RangeEdited");
      this.excel.changed(sheet, target, "RangeEdited");
    });
  }

  /** Deletes the row numbered `row`, which only ranges may refer to. */
  deleteRow(sheetName: string, row: number): Promise<void> {
    return this.excel.inTurn(() => {
      const sheet = this.excel.sheet(sheetName);
      const kept = Object.entries(sheet.cells).filter(([at]) => rectOf(at).top !== row - 1);
      sheet.cells = Object.fromEntries(kept);
      this.shiftRows(sheet, (at, isEnd) => at - Number(isEnd ? at >= row : at > row));
      this.excel.changed(sheet, `${row}:${row}`, "RowDeleted");
    });
  }

  /** Clicks a button of the ribbon or the cell menu, and waits for the add-in to call it done. */
  command(name: string): Promise<void> {
    const action = this.excel.actions.get(name);
    if (!action) throw new Error(`The add-in has no function ${name}`);
    return new Promise((completed) => action({ completed }));
  }

  /** Raises no event. */
  saveAs(name: string): void {
    Object.assign(this.excel.document, { name, url: `C:\\Books\\${name}` });
  }

  renameSheet(from: string, to: string): Promise<void> {
    return this.excel.inTurn(() => {
      const sheet = this.excel.sheet(from);
      sheet.name = to;
      this.rewriteFormulas((formula) => formula.replaceAll(`${from}!`, `${to}!`));
      this.excel.raise("nameChanged", { worksheetId: sheet.id, nameBefore: from, nameAfter: to });
    });
  }

  cell(address: string): Cell {
    const { sheet, area } = this.find(address);
    return sheet.cells[pointName(corner(area))] ?? { value: null };
  }

  /** The fill that the cell's topmost conditional format gives it. */
  fill(address: string): string | undefined {
    const { sheet, area } = this.find(address);
    const rules = sheet.rules.filter((rule) => rule.rects.some((it) => contains(it, corner(area))));
    return rules.find((rule) => rule.fill)?.fill;
  }

  /** `shifted` gives the new number of a row, which may differ where it ends a range. */
  private shiftRows(sheet: Sheet, shifted: (row: number, isEnd: boolean) => number): void {
    const move = (formula: string, home: string) =>
      formula.replace(REFERENCE, (all, ...groups: (string | undefined)[]) => {
        const [prefix = "", left, top, right, bottom] = groups;
        if (!left || !top || parseArea(`${prefix}A1`, home)?.sheet !== sheet.name) return all;
        const end = right && bottom ? `:${right}${shifted(Number(bottom), true)}` : "";
        return `${prefix}${left}${shifted(Number(top), false)}${end}`;
      });
    sheet.cells = Object.fromEntries(
      Object.entries(sheet.cells).map(([at, cell]) => [move(at, sheet.name), cell]),
    );
    const rects = [...sheet.rules.flatMap((rule) => rule.rects), ...sheet.spills, ...sheet.arrays];
    for (const rect of [...rects, ...sheet.validations.map((it) => it.rect)]) {
      rect.top = shifted(rect.top + 1, false) - 1;
      rect.bottom = shifted(rect.bottom + 1, true) - 1;
    }
    this.rewriteFormulas(move);
  }

  private rewriteFormulas(rewrite: (formula: string, home: string) => string): void {
    const { sheets, names } = this.excel.document;
    for (const name of names) name.formula = rewrite(name.formula, "");
    for (const sheet of sheets) {
      for (const holder of [...Object.values(sheet.cells), ...sheet.names]) {
        holder.formula &&= rewrite(holder.formula, sheet.name);
      }
    }
  }

  private find(address: string) {
    const area = parseArea(address);
    if (!area) throw new Error(`${address} is no address`);
    const local = rectOf(address.slice(address.lastIndexOf("!") + 1));
    return { sheet: this.excel.sheet(area.sheet), area: local };
  }
}
