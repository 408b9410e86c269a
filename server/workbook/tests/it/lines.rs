//! Rows and columns that are inserted into a file or deleted from it.

use crossfoot_workbook::{LineChange, Lines, WriteError, read, with_lines};
use rust_xlsxwriter as writer;

use crate::package::{part, with_rows, xlsx};

const SHEET: &str = "xl/worksheets/sheet1.xml";

/// `+5:6` inserts rows 5 and 6 of the first sheet, and `-B:B` deletes its column B.
fn attempt(original: &[u8], change: &str) -> Result<Vec<u8>, WriteError> {
    let book = read(original).unwrap();
    let area = book.parse_area(&format!("{}!{}", book.sheet_name(0), &change[1..])).unwrap();
    let lines = if change.ends_with(char::is_numeric) { Lines::Rows } else { Lines::Columns };
    let ((first, last), inserts) = (lines.of(area), change.starts_with('+'));
    with_lines(original, LineChange { sheet: 0, lines, first, count: last - first + 1, inserts })
}

#[track_caller]
fn assert_holds(file: &[u8], name: &str, pieces: &[&str]) {
    let text = part(file, name).unwrap();
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "no {piece} in {text}"));
}

fn formula(file: &[u8], address: &str) -> String {
    let book = read(file).unwrap();
    book.formula_text(book.parse_cell(address).unwrap()).unwrap_or_default()
}

/// Amounts in B2:B5 and their total in B6, with one of everything that can refer to them.
fn furnished() -> Vec<u8> {
    let mut file = writer::Workbook::new();
    let sheet = file.add_worksheet().set_name("My Pay").unwrap();
    let money = writer::Format::new().set_num_format("0.00");
    sheet.write_column_with_format(1, 1, [1, 2, 3, 4], &money).unwrap();
    sheet.write_formula(5, 1, "=SUM(B2:B5)").unwrap().set_column_width(1, 30).unwrap();
    sheet.merge_range(7, 0, 8, 2, "Note", &writer::Format::new().set_text_wrap()).unwrap();
    sheet.set_freeze_panes(3, 1).unwrap().set_page_breaks(&[7]).unwrap();
    sheet.autofilter(0, 0, 4, 1).unwrap();
    sheet.insert_note(4, 1, &writer::Note::new("Last")).unwrap();
    sheet.insert_note(2, 1, &writer::Note::new("Second")).unwrap();
    sheet.write_url(9, 0, "internal:Other!A1").unwrap();
    let rule = writer::DataValidation::new().allow_custom("=B2<$B$6".into());
    sheet.add_data_validation(1, 1, 4, 1, &rule).unwrap();
    let rises = writer::ConditionalFormatFormula::new().set_rule("=B2>B1");
    sheet.add_conditional_format(1, 1, 4, 1, &rises).unwrap();
    sheet.add_sparkline(5, 3, &writer::Sparkline::new().set_range(("My Pay", 1, 1, 4, 1))).unwrap();
    let mut chart = writer::Chart::new(writer::ChartType::Line);
    chart.add_series().set_values("'My Pay'!$B$2:$B$5");
    sheet.insert_chart(11, 4, &chart).unwrap();
    let other = file.add_worksheet().set_name("Other").unwrap();
    other.write_formula(5, 0, "='My Pay'!B6+B6+'my pay'!B3&\"B6\"").unwrap();
    file.define_name("Total", "='My Pay'!$B$6").unwrap();
    file.define_name("Beside", "='My Pay'!$B7").unwrap();
    file.save_to_buffer().unwrap()
}

#[test]
fn all_that_names_a_cell_follows_inserted_rows() {
    let file = attempt(&furnished(), "+3:4").unwrap();
    assert_eq!(formula(&file, "'My Pay'!B8"), "=SUM(B2:B7)");
    assert_eq!(formula(&file, "Other!A6"), "='My Pay'!B8+B6+'my pay'!B5&\"B6\"");
    let book = read(&file).unwrap();
    assert_eq!(book.number_format(book.parse_cell("'My Pay'!B4").unwrap()), "0.00");
    assert_eq!((book.sheets[0].frozen.row, book.sheets[0].frozen.col), (5, 1));
    assert!(book.sheets[0].wrapped.contains(&book.parse_cell("'My Pay'!A10").unwrap().position()));
    assert_holds(
        &file,
        SHEET,
        &[
            r#"<mergeCell ref="A10:C11"/>"#,
            r#"<autoFilter ref="A1:B7"/>"#,
            r#"<hyperlink ref="A12""#,
            r#"<brk id="9""#,
            r#"sqref="B2:B7"><formula1>B2&lt;$B$8<"#,
            "<xm:f>'My Pay'!B2:B7</xm:f><xm:sqref>D8</xm:sqref>",
            // The old B3 goes on comparing itself with B2.
            r#"sqref="B2:B4 B6:B7"><cfRule type="expression" priority="1"><formula>B2&gt;B1<"#,
            r#"sqref="B5"><cfRule type="expression" priority="1"><formula>B5&gt;B2<"#,
        ],
    );
    assert_holds(&file, "xl/workbook.xml", &[">'My Pay'!$B$8<", ">'My Pay'!$B7<", "$A$1:$B$7<"]);
    assert_holds(&file, "xl/charts/chart1.xml", &["'My Pay'!$B$2:$B$7"]);
    assert_holds(&file, "xl/drawings/drawing1.xml", &["<xdr:row>13</xdr:row>"]);
    assert_holds(&file, "xl/comments1.xml", &[r#"ref="B5""#, r#"ref="B7""#]);
    assert_holds(&file, "xl/drawings/vmlDrawing1.vml", &["<x:Row>4<", "<x:Row>6<"]);
}

#[test]
fn what_was_on_deleted_lines_goes_with_them() {
    let file = attempt(&furnished(), "-2:3").unwrap();
    assert_eq!(formula(&file, "'My Pay'!B4"), "=SUM(B2:B3)");
    assert_eq!(formula(&file, "Other!A6"), "='My Pay'!B4+B6+'my pay'!#REF!&\"B6\"");
    assert_holds(&file, SHEET, &[r#"sqref="B2:B3"><formula1>B2&lt;$B$4<"#, r#"ySplit="1""#]);
    assert!(!part(&file, "xl/comments1.xml").unwrap().contains("Second"));
    assert_eq!(part(&file, "xl/drawings/vmlDrawing1.vml").unwrap().matches("<x:Row>").count(), 1);

    let file = attempt(&furnished(), "-B:D").unwrap();
    let sheet = part(&file, SHEET).unwrap();
    for gone in ["<cols", "<dataValidations", "<conditionalFormatting", "<extLst"] {
        assert!(!sheet.contains(gone), "{gone} in {sheet}");
    }
    assert_holds(&file, SHEET, &[r#"<mergeCell ref="A8:A9"/>"#]);
    assert_holds(&file, "xl/workbook.xml", &[">'My Pay'!#REF!<"]);
}

#[test]
fn an_inserted_column_looks_like_the_one_before_it() {
    let file = attempt(&furnished(), "+C:C").unwrap();
    assert_holds(&file, SHEET, &[r#"<col min="2" max="3""#, r#"ref="A8:D9""#, r#"sqref="B2:C5""#]);
    let book = read(&file).unwrap();
    assert_eq!(book.number_format(book.parse_cell("'My Pay'!C2").unwrap()), "0.00");
}

#[test]
fn copies_that_share_a_text_each_keep_what_they_read() {
    let original = with_rows(
        r#"<row r="2"><c r="B2"><f t="shared" si="0" ref="B2:B4">B1+A2</f><v>0</v></c></row>
           <row><c r="B3"><f t="shared" si="0"/><v>0</v></c></row>
           <row><c/><c><f t="shared" si="0"/><v>0</v></c></row>"#,
    );
    let file = attempt(&original, "+3:3").unwrap();
    assert_eq!(["B2", "B4", "B5"].map(|at| formula(&file, at)), ["=B1+A2", "=B2+A4", "=B4+A5"]);
    let file = attempt(&original, "-2:2").unwrap();
    assert_eq!(["B2", "B3"].map(|at| formula(&file, at)), ["=#REF!+A2", "=B2+A3"]);
}

/// B2:C6 with a totals row: Price, and Net as twice the price. E1 adds up the prices.
fn with_table() -> Vec<u8> {
    let columns = [
        writer::TableColumn::new().set_header("Price"),
        writer::TableColumn::new().set_header("Net").set_formula("B3*2"),
    ];
    let table = writer::Table::new().set_name("T").set_columns(&columns).set_total_row(true);
    let mut file = writer::Workbook::new();
    let sheet = file.add_worksheet();
    sheet.add_table(1, 1, 5, 2, &table).unwrap().write_formula(0, 4, "=SUM(T[Price])").unwrap();
    file.save_to_buffer().unwrap()
}

#[test]
fn a_table_grows_and_shrinks_with_its_lines() {
    let table = "xl/tables/table1.xml";
    for (change, pieces) in [
        ("+6:6", &[r#"ref="B2:C7""#, r#"<autoFilter ref="B2:C6"/>"#][..]),
        ("-3:3", &[r#"ref="B2:C5""#, "<calculatedColumnFormula>B3*2<"]),
        ("+1:1", &[r#"ref="B3:C7""#, "<calculatedColumnFormula>B4*2<"]),
        ("+C:C", &[r#"count="3""#, r#"name="Price"/><tableColumn id="3" name="Column1"/>"#]),
        ("-C:C", &[r#"ref="B2:B6""#, r#"name="Price"/></tableColumns>"#]),
    ] {
        assert_holds(&attempt(&with_table(), change).unwrap(), table, pieces);
    }
    let book = read(&attempt(&with_table(), "+C:C").unwrap()).unwrap();
    assert_eq!(book.value(book.parse_cell("C2").unwrap()).as_text(), Some("Column1"));
    assert!(!read(&attempt(&with_table(), "-6:6").unwrap()).unwrap().tables[0].has_totals);
}

#[test]
fn what_cannot_be_kept_right_is_refused_with_its_cause() {
    let array = with_rows(r#"<row><c r="A1"><f t="array" ref="A1:A3">B1:B3</f><v>0</v></c></row>"#);
    let full = with_rows(r#"<row r="1048576"><c r="A1048576"><v>1</v></c></row>"#);
    let pivot = r#"<pivotTableDefinition><location ref="A3:B9"/></pivotTableDefinition>"#;
    let pivot = xlsx("", "<worksheet><sheetData/></worksheet>", &[("pivotTable", pivot)]);
    for (original, change, cause) in [
        (&array, "+2:2", "part of the array formula in S!A1:A3"),
        (&full, "+1:1", "push S!A1048576 off the sheet"),
        (&pivot, "-4:4", "the pivot table in S!A3:B9"),
        (&with_table(), "-2:2", "the headings of the table T"),
        (&with_table(), "-3:5", "without a row of data"),
        (&with_table(), "-B:B", "Sheet1!E1 uses the column Price"),
    ] {
        let complaint = attempt(original, change).unwrap_err().to_string();
        assert!(complaint.contains(cause), "{complaint}");
    }
    assert_holds(&attempt(&array, "+1:1").unwrap(), "xl/worksheet.xml", &[r#"ref="A2:A4">B2:B4<"#]);
    assert_holds(&attempt(&pivot, "+1:1").unwrap(), "xl/pivotTable.xml", &[r#"ref="A4:B10""#]);
}
