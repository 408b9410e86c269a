//! Workbooks written as rows of text, as a file or as Excel would post them.

use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};

/// A name, and rows from A1 whose cells are separated by `|`.
pub type Sheet<'a> = (&'a str, &'a [String]);

/// The lines of `text`, with `#` standing for the row's number.
pub fn rows(text: &str) -> Vec<String> {
    (1..)
        .zip(text.lines())
        .map(|(row, line): (u32, _)| line.replace('#', &row.to_string()))
        .collect()
}

fn cells(row: &str) -> impl Iterator<Item = Value> {
    row.split('|').map(str::trim).map(|text| text.parse::<f64>().map_or(json!(text), |n| json!(n)))
}

fn formula(cell: &Value) -> Option<&str> {
    cell.as_str().filter(|text| text.starts_with('='))
}

/// The file has no saved results.
pub fn xlsx(sheets: &[Sheet]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap().set_formula_result_default("");
        for (row, line) in (0..).zip(*rows) {
            for (column, cell) in (0..).zip(cells(line)).filter(|(_, cell)| cell != "") {
                match (formula(&cell), cell.as_f64()) {
                    (Some(text), _) => sheet.write_formula(row, column, text),
                    (_, Some(number)) => sheet.write_number(row, column, number),
                    _ => sheet.write_string(row, column, cell.as_str().unwrap()),
                }
                .unwrap();
            }
        }
    }
    book.save_to_buffer().unwrap()
}

pub(crate) fn block(top: u32, left: u32, rows: &[String]) -> Value {
    let formulas: Vec<Vec<Value>> = rows.iter().map(|row| cells(row).collect()).collect();
    let value = |cell: &Value| if formula(cell).is_some() { Value::Null } else { cell.clone() };
    let values: Vec<Vec<Value>> =
        formulas.iter().map(|row| row.iter().map(value).collect()).collect();
    json!({"top": top, "left": left, "formulas": formulas, "values": values})
}

/// Its formulas come without values.
pub fn posted(sheets: &[Sheet]) -> Value {
    let sheet = |(name, rows): &Sheet| json!({"name": name, "blocks": [block(0, 0, rows)]});
    json!({"sheets": sheets.iter().map(sheet).collect::<Value>()})
}

/// `Pay!B2`, in the first 26 columns, as the API takes it.
pub fn at(address: &str) -> Value {
    let (sheet, cell) = address.split_once('!').unwrap();
    let row: u32 = cell[1..].parse().unwrap();
    json!({"sheet": sheet, "row": row - 1, "column": cell.as_bytes()[0] - b'A'})
}

/// `Pay!B2` or `Pay!B2:C9`.
pub fn area(address: &str) -> Value {
    let first = at(address.split(':').next().unwrap());
    let last = address.split_once(':').map_or(first.clone(), |(_, end)| at(&format!("!{end}")));
    json!({"sheet": first["sheet"], "top": first["row"], "left": first["column"],
           "bottom": last["row"], "right": last["column"]})
}

/// A payroll with ten formulas for each employee and a row of totals, and its table of rates.
pub fn large_payroll(employees: u32) -> [Vec<String>; 2] {
    const HEADINGS: &str =
        "Employee|Hours|Grade|Rate|Overtime|Basic|Extra|Gross|Pension|Taxable|Tax|Allowance|Net";
    const FORMULAS: &str = "=VLOOKUP(C#,Rates!$A$1:$B$3,2,FALSE) | =IF(B#>40,B#-40,0) \
        | =(B#-E#)*D# | =E#*D#*1.5 | =F#+G# | =ROUND(H#*0.05,2) | =H#-I# \
        | =ROUND(IF(J#>800,160+(J#-800)*0.4,J#*0.2),2) | =IF(C#=\"C\",25,0) | =J#-K#+L#";
    let grade = |n: u32| ["A", "B", "C"][n as usize % 3];
    let line = |n: u32| format!("E-{n} | {} | {} | {FORMULAS}\n", 20 + n * 7 % 31, grade(n));
    let lines: String = (0..employees).map(line).collect();
    let totals: String =
        ('D'..='M').map(|c| format!("| =SUM({c}2:{c}{})", employees + 1)).collect();
    [rows(&format!("{HEADINGS}\n{lines}Total||{totals}")), rows("A | 14\nB | 18.5\nC | 24")]
}
