//! The demo: a week's payroll with one fault, and a tax band that nobody on it reaches.

use crossfoot_session::commands::calc;
use crossfoot_session::{BookFile, Error, Hub, wire};
use rust_xlsxwriter::{
    DataValidation, DataValidationRule, Format, FormatAlign, FormatBorder, Workbook, Worksheet,
    XlsxError, utility,
};

pub const NAME: &str = "Payroll week 14.xlsx";
const MONEY: &str = "#,##0.00";
const HOURS: &str = "0.0";

/// Employee, department, hours and hourly rate.
const STAFF: [(&str, &str, f64, f64); 10] = [
    ("E-101", "Workshop", 38.0, 18.5),
    ("E-102", "Workshop", 45.0, 15.0),
    ("E-104", "Workshop", 40.0, 21.0),
    ("E-107", "Stores", 32.0, 16.25),
    ("E-108", "Stores", 42.0, 19.0),
    ("E-111", "Delivery", 48.0, 17.5),
    ("E-112", "Delivery", 20.0, 14.0),
    ("E-115", "Fitting", 44.0, 22.0),
    ("E-116", "Office", 37.5, 24.0),
    ("E-119", "Office", 40.0, 16.0),
];

/// From row 3 down: label, value and number format.
const RATES: [(&str, f64, &str); 6] = [
    ("Standard hours", 40.0, HOURS),
    ("Overtime factor", 1.5, "0.00"),
    ("Basic tax rate", 0.2, "0%"),
    ("Higher tax rate", 0.4, "0%"),
    ("Higher tax threshold", 1200.0, MONEY),
    ("Pension rate", 0.05, "0%"),
];

const HEADERS: [(&str, f64); 9] = [
    ("Employee", 10.0),
    ("Department", 12.0),
    ("Hours", 8.0),
    ("Hourly rate", 11.0),
    ("Overtime", 10.0),
    ("Gross pay", 11.0),
    ("Tax", 10.0),
    ("Pension", 10.0),
    ("Net pay", 11.0),
];

/// Columns E to I, with `#` for the row.
const FORMULAS: [(&str, &str); 5] = [
    ("=IF(C#>Rates!$B$3,C#-Rates!$B$3,0)", HOURS),
    ("=(C#-E#)*D#+E#*D#*Rates!$B$4", MONEY),
    (
        "=ROUND(IF(F#>Rates!$B$7,Rates!$B$7*Rates!$B$5+(F#-Rates!$B$7)*Rates!$B$6,F#*Rates!$B$5),2)",
        MONEY,
    ),
    ("=ROUND(F#*Rates!$B$8,2)", MONEY),
    ("=F#-G#-H#", MONEY),
];

/// F10 has lost its overtime factor.
const FAULT: (u32, u16, &str) = (9, 5, "=(C10-E10)*D10+E10*D10");

const NOTES: [&str; 2] = [
    "The payroll bureau makes total net pay 5,500.87. Why is ours lower?",
    "Checked against payslips: E-101 took home 527.25 and E-102 took home 534.37.",
];

const FIRST_ROW: u32 = 4;
const TOTAL_ROW: u32 = FIRST_ROW + STAFF.len() as u32;

/// The demo as the user left it, or else a new one.
pub fn resume(hub: &Hub) -> crossfoot_session::Result<wire::Session> {
    let is_demo =
        |entry: &wire::SessionEntry| entry.name == NAME && entry.host == wire::Host::Browser;
    hub.list()?.into_iter().find(is_demo).map_or_else(|| open(hub), |entry| hub.session(&entry.id))
}

pub fn open(hub: &Hub) -> crossfoot_session::Result<wire::Session> {
    hub.open_file(NAME.to_owned(), bytes()?, None, false)
}

/// The file is written twice, the second time with the results of the first as its saved values.
pub fn bytes() -> crossfoot_session::Result<Vec<u8>> {
    let unsaved = build(&[]).map_err(|_| Error::internal())?;
    let file = BookFile { bytes: unsaved, ..BookFile::default() };
    build(&calc::values(&file)?).map_err(|_| Error::internal())
}

fn build(results: &[(String, wire::CellValue)]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let payroll = book.add_worksheet().set_name("Payroll")?;
    write_payroll(payroll)?;
    for (row, column) in
        (FIRST_ROW..=TOTAL_ROW).flat_map(|row| (0..HEADERS.len() as u16).map(move |c| (row, c)))
    {
        let address = format!("Payroll!{}", utility::row_col_to_cell(row, column));
        if let Some((_, wire::CellValue::Number(result))) = results.iter().find(|r| r.0 == address)
        {
            payroll.set_formula_result(row, column, result.to_string());
        }
    }
    write_rates(book.add_worksheet().set_name("Rates")?)?;
    book.save_to_buffer()
}

fn number(format: &str) -> Format {
    Format::new().set_num_format(format)
}

fn title() -> Format {
    Format::new().set_bold().set_font_size(14)
}

fn write_payroll(sheet: &mut Worksheet) -> Result<(), XlsxError> {
    sheet.write_with_format(0, 0, "Weekly payroll", &title())?;
    sheet.write(1, 0, "Week 14. Hours come from the timesheets; rates are on the next sheet.")?;
    for (column, (header, width)) in (0..).zip(HEADERS) {
        let align = if column < 2 { FormatAlign::Left } else { FormatAlign::Right };
        let format =
            Format::new().set_bold().set_border_bottom(FormatBorder::Thin).set_align(align);
        sheet.write_with_format(FIRST_ROW - 1, column, header, &format)?;
        sheet.set_column_width(column, width)?;
    }
    for (row, (employee, department, hours, rate)) in (FIRST_ROW..).zip(STAFF) {
        sheet.write_row(row, 0, [employee, department])?;
        sheet.write_with_format(row, 2, hours, &number(HOURS))?;
        sheet.write_with_format(row, 3, rate, &number(MONEY))?;
        for (column, (pattern, format)) in (4..).zip(FORMULAS) {
            let pattern = if (row, column) == (FAULT.0, FAULT.1) { FAULT.2 } else { pattern };
            let formula = pattern.replace('#', &(row + 1).to_string());
            sheet.write_formula_with_format(row, column, formula.as_str(), &number(format))?;
        }
    }
    let hours = DataValidation::new().allow_decimal_number(DataValidationRule::Between(0.0, 80.0));
    sheet.add_data_validation(FIRST_ROW, 2, TOTAL_ROW - 1, 2, &hours)?;

    let total = number(MONEY).set_bold().set_border_top(FormatBorder::Thin);
    sheet.write_with_format(TOTAL_ROW, 0, "Total", &total)?;
    for (column, letter) in (5..).zip('F'..='I') {
        let formula = format!("=SUM({letter}{}:{letter}{TOTAL_ROW})", FIRST_ROW + 1);
        sheet.write_formula_with_format(TOTAL_ROW, column, formula.as_str(), &total)?;
    }
    sheet.write_column(TOTAL_ROW + 2, 0, NOTES)?;
    sheet.set_freeze_panes(FIRST_ROW, 0)?;
    Ok(())
}

fn write_rates(sheet: &mut Worksheet) -> Result<(), XlsxError> {
    sheet.write_with_format(0, 0, "Rates", &title())?;
    sheet.set_column_width(0, 22)?.set_column_width(1, 11)?;
    for (row, (label, value, format)) in (2..).zip(RATES) {
        sheet.write(row, 0, label)?.write_with_format(row, 1, value, &number(format))?;
    }
    Ok(())
}
