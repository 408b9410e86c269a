import { expect, test } from "vitest";
import { outcome, toleranceIn } from "../../src/views/results/test-text";

const cell = { sheet: "Pay", row: 1, column: 0, address: "Pay!A2", title: "Net (A2)" };

test("a value that is only known to differ from a wrong one is not called expected", () => {
  const sentence = "Net (A2) is 21. All that is known is that it should not be 20.";
  expect(outcome({ name: "Net (A2) is wrong", cell, sentence })).toBe(
    "Is 21. All that is known is that it should not be 20.",
  );
  expect(outcome({ name: "The payslip", cell, sentence })).toBe(sentence);
});

test.each([
  ["0.005", 0.005],
  ["0,005", 0.005],
  ["1,5", 1.5],
  ["1000", 1000],
  ["1e-7", 0.0000001],
  ["1,000", undefined],
  ["1,000.50", undefined],
  ["a penny", undefined],
])("the tolerance %j is read as %j", (text, tolerance) => {
  expect(toleranceIn(text)).toBe(tolerance);
});
