import type { TestEntry } from "../../api/types";

/** The service's verdict, without the cell's name where the test's own name has it already. */
export function outcome({
  name,
  cell,
  sentence,
}: Pick<TestEntry, "name" | "cell" | "sentence">): string {
  if (!cell || !name.includes(cell.title)) return sentence;
  const opening = `${cell.title} is `;
  return sentence.startsWith(opening) ? `Is ${sentence.slice(opening.length)}` : sentence;
}

/** Takes a decimal point or comma, but not `1,000`, which could be one or a thousand. */
export function toleranceIn(text: string): number | undefined {
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return undefined;
  const tolerance = Number(text.replace(",", "."));
  return Number.isFinite(tolerance) ? tolerance : undefined;
}
