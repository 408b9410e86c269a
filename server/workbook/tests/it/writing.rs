use crossfoot_workbook::{
    Content, Mode, NewSheet, Value, Workbook, WriteError, check_writable, file_ending, fixture,
    read, with_new_sheet, write_copy,
};
use rust_xlsxwriter as writer;

use crate::package::{part, unzip, with_rows, xlsx, zip};

/// Types each entry, saves 1 for each new formula, and checks that the copy reads back the same.
pub fn edit(original: &[u8], entries: &[(&str, &str)]) -> (Vec<u8>, Workbook) {
    let mut book = read(original).unwrap();
    for (address, typed) in entries {
        let cell = book.parse_cell(address).unwrap();
        if typed.starts_with('=') {
            book.set_formula(cell, typed, book.mode_for(cell), 1.0.into());
        } else {
            book.enter(cell, &Content::Value(fixture::value(typed)));
        }
    }
    let copy = write_copy(original, &book).unwrap();
    let reread = read(&copy).unwrap();
    for cell in book.cells().chain(reread.cells()) {
        assert_eq!(
            (reread.content(cell), reread.value(cell)),
            (book.content(cell), book.value(cell))
        );
    }
    (copy, reread)
}

#[test]
fn only_the_changed_cell_of_the_changed_sheet_differs() {
    let mut file = writer::Workbook::new();
    let sheet = file.add_worksheet();
    let money = writer::Format::new().set_num_format("0.00");
    sheet.write_column(0, 0, [1, 2, 3]).unwrap();
    sheet.write_formula_with_format(3, 0, "=SUM(A1:A2)", &money).unwrap();
    let mut chart = writer::Chart::new(writer::ChartType::Line);
    chart.add_series().set_values("Sheet1!$A$1:$A$3");
    sheet.insert_chart(0, 2, &chart).unwrap();
    file.add_worksheet().write(0, 0, "untouched").unwrap();
    file.define_name("Total", "=Sheet1!$A$4").unwrap();
    let original = file.save_to_buffer().unwrap();

    let (copy, _) = edit(&original, &[("Total", "=SUM(A1:A3)")]);
    let changed = "xl/worksheets/sheet1.xml";
    let others = |bytes| unzip(bytes).into_iter().filter(|p| p.0 != changed).collect::<Vec<_>>();
    assert_eq!(others(&copy), others(&original));
    let before = part(&original, changed).unwrap();
    assert_eq!(part(&copy, changed).unwrap(), before.replace("A2)</f><v>0", "A3)</f><v>1"));
}

#[test]
fn copies_outlive_the_cell_that_stored_their_formula() {
    let original = with_rows(
        r#"<row><c r="B1"><f t="shared" si="0" ref="B1:B3">_xlfn.IFNA(A1,0)</f><v>0</v></c></row>
           <row><c r="B2"><f t="shared" si="0"/><v>0</v></c></row>
           <row><c r="B3"><f t="shared" si="0"/><v>0</v></c></row>"#,
    );
    let (copy, _) = edit(&original, &[("B1", "7")]);
    assert!(part(&copy, "xl/worksheet.xml").unwrap().contains("<f>_xlfn.IFNA(A3,0)</f>"));
    edit(&original, &[("B2", "=A2*2")]);
}

#[test]
fn cells_are_added_anywhere_and_text_stays_text() {
    let original =
        with_rows(r#"<row r="2"><c r="B2"><v>1</v></c><c r="E2"><v>1</v></c></row><row r="4"/>"#);
    let entries = [
        ("A1", "\"=1+1\""),
        ("A2", "\" <a>&\r\u{1}_x0041_\""),
        ("B2", ""),
        ("C2", "TRUE"),
        ("F2", "#N/A"),
        ("A3", "1e300"),
        ("A4", "\"007\""),
        ("A9", "=A3<1"),
    ];
    edit(&original, &entries);
    edit(&xlsx("", r#"<x:w xmlns:x="urn:x"><x:sheetData/></x:w>"#, &[]), &entries);
}

#[test]
fn a_typed_formula_is_plain_unless_it_works_on_arrays() {
    let (_, book) = edit(&with_rows(""), &[("B1", "=SUM(A1:A3)*2"), ("B2", "=SUM(A1:A3*2)")]);
    let mode = |address| book.formula(book.parse_cell(address).unwrap()).unwrap().mode;
    assert_eq!((mode("B1"), mode("B2")), (Mode::Scalar, Mode::Array));
    let spill =
        r#"<row><c cm="1"><f t="array" ref="A1:B1">D1:E1</f><v>0</v></c><c><v>0</v></c></row>"#;
    let single = r#"<row><c cm="1"><f t="array" ref="A1">D1</f><v>0</v></c></row>"#;
    let (_, book) = edit(&with_rows(single), &[("A1", "=D2")]);
    assert_eq!(book.formula(book.parse_cell("A1").unwrap()).unwrap().mode, Mode::Dynamic);
    let (copy, _) = edit(&with_rows(spill), &[("A1", "=D2:E2")]);
    assert!(
        part(&copy, "xl/worksheet.xml").unwrap().contains(r#"cm="1"><f t="array" ref="A1:B1">D2"#)
    );
}

#[test]
fn the_calculation_chain_goes_and_a_missing_result_asks_for_recalculation() {
    let sheet = "<worksheet><sheetData><row><c><f>1</f><v>1</v></c></row></sheetData></worksheet>";
    let original = xlsx(r#"<calcPr calcId="1"/>"#, sheet, &[("calcChain", "<calcChain/>")]);
    let mut book = read(&original).unwrap();
    book.set_formula(book.parse_cell("A1").unwrap(), "=MACRO()", Mode::Scalar, Value::Blank);
    let copy = write_copy(&original, &book).unwrap();
    assert_eq!(part(&copy, "xl/calcChain.xml"), None);
    assert!(!part(&copy, "xl/_rels/workbook.xml.rels").unwrap().contains("calcChain"));
    assert!(part(&copy, "xl/workbook.xml").unwrap().contains("fullCalcOnLoad=\"1\""));
}

#[test]
fn a_tables_heading_is_left_to_excel() {
    let mut file = writer::Workbook::new();
    file.add_worksheet().add_table(0, 0, 2, 0, &writer::Table::new()).unwrap();
    let original = file.save_to_buffer().unwrap();
    let mut book = read(&original).unwrap();
    book.set_value(book.parse_cell("A1").unwrap(), "Units".into());
    assert_eq!(write_copy(&original, &book), Err(WriteError::TableHeading("Sheet1!A1".into())));
}

const DATA_TABLE: &str = r#"<row><c><f t="array" ref="A1:A2">1</f><v>1</v></c></row>
    <row><c><v>1</v></c><c><f t="dataTable" ref="B2" r1="F1"/><v>5</v></c></row>"#;

#[test]
fn what_cannot_be_written_is_known_before_the_edit() {
    let original = with_rows(DATA_TABLE);
    let book = read(&original).unwrap();
    for (address, expected) in
        [("A1", None), ("A2", Some("array formula")), ("B2", Some("data table"))]
    {
        let cell = book.parse_cell(address).unwrap();
        let mut edited = book.clone();
        edited.enter(cell, &Content::Value(7.0.into()));
        let refusal = check_writable(&original, &book, cell).err();
        assert_eq!(refusal, write_copy(&original, &edited).err());
        assert_eq!(refusal.is_some(), expected.is_some());
        assert!(refusal.zip(expected).is_none_or(|(why, word)| why.to_string().contains(word)));
    }
    let ods = zip(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet")]);
    assert_eq!(check_writable(&ods, &book, Default::default()), Err(WriteError::Format));
}

#[test]
fn an_emptied_data_table_asks_for_recalculation() {
    let original = with_rows(DATA_TABLE);
    let mut book = read(&original).unwrap();
    let cell = book.parse_cell("B2").unwrap();
    book.set(cell, book.source(cell), Value::Blank);
    let copy = write_copy(&original, &book).unwrap();
    let workbook = part(&copy, "xl/workbook.xml").unwrap();
    assert!(workbook.contains(r#"</sheets><calcPr fullCalcOnLoad="1"/>"#), "{workbook}");
    assert!(part(&copy, "xl/worksheet.xml").unwrap().contains(r#"<f t="dataTable" ref="B2""#));
}

#[test]
fn a_name_gets_its_new_target_and_its_namesake_keeps_its_own() {
    let names = r#"<definedNames><definedName name="_xlfn.IFS" hidden="1">#NAME?</definedName>
        <definedName name="Rate" localSheetId="0">S!$A$1</definedName>
        <definedName name="Rate" comment="a &amp; b">S!$A$2</definedName></definedNames>"#;
    let original = xlsx(names, "<worksheet><sheetData/></worksheet>", &[]);
    let mut book = read(&original).unwrap();
    book.names[1].formula = "=S!$B$2#&\"<\"".to_owned();
    let copy = write_copy(&original, &book).unwrap();
    let before = part(&original, "xl/workbook.xml").unwrap();
    let expected = before.replace("S!$A$2", "_xlfn.ANCHORARRAY(S!$B$2)&amp;\"&lt;\"");
    assert_eq!(part(&copy, "xl/workbook.xml").unwrap(), expected);
}

fn with_parts(original: &[u8], more: &[(&str, &str)]) -> Vec<u8> {
    let old = unzip(original);
    let kept = old.iter().filter(|(name, _)| more.iter().all(|(other, _)| other != name));
    let kept = kept.map(|(name, bytes)| (name.as_str(), &bytes[..]));
    zip(&kept.chain(more.iter().map(|(name, text)| (*name, text.as_bytes()))).collect::<Vec<_>>())
}

#[test]
fn a_signature_stays_only_on_an_unchanged_file() {
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="s" Type="x/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let signed = with_parts(
        &with_rows(""),
        &[
            ("_rels/.rels", &link("origin", "_xmlsignatures/origin.sigs")),
            ("_xmlsignatures/origin.sigs", ""),
            ("_xmlsignatures/_rels/origin.sigs.rels", &link("signature", "sig1.xml")),
            ("_xmlsignatures/sig1.xml", "<Signature/>"),
            (
                "[Content_Types].xml",
                r#"<Types><Override PartName="/_xmlsignatures/sig1.xml"/></Types>"#,
            ),
        ],
    );
    assert_eq!(unzip(&edit(&signed, &[]).0), unzip(&signed));
    for (name, bytes) in unzip(&edit(&signed, &[("A1", "1")]).0) {
        assert!(!(name + &String::from_utf8_lossy(&bytes)).contains("_xmlsignatures"));
    }
}

#[test]
fn the_ending_follows_the_content() {
    let types = r#"<Types><Override ContentType="application/vnd.ms-excel.sheet.macroEnabled.main+xml"/></Types>"#;
    assert_eq!(
        file_ending(&with_parts(&with_rows(""), &[("[Content_Types].xml", types)])),
        Ok("xlsm")
    );
    assert_eq!(file_ending(&with_rows("")), Ok("xlsx"));
}

#[test]
fn a_new_sheet_is_in_the_dialect_of_its_file() {
    let workbook = r#"<x:workbook xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main">
        <x:sheets><x:sheet name="S" sheetId="1" r:id="worksheet"/></x:sheets></x:workbook>"#;
    let strict = with_parts(&with_rows(""), &[("xl/workbook.xml", workbook)]);
    let sheet = NewSheet { name: "A & B", column_widths: &[], frozen_rows: 1 };
    let copy = with_new_sheet(&strict, &sheet).unwrap();
    assert_eq!(read(&copy).unwrap().sheet_name(1), "A & B");
    assert!(
        unzip(&copy).iter().all(|(_, it)| !String::from_utf8_lossy(it).contains("openxmlformats"))
    );
}

#[test]
fn a_new_number_format_keeps_the_rest_of_the_style() {
    let mut file = writer::Workbook::new();
    let bold = writer::Format::new().set_bold().set_num_format("0.000");
    file.add_worksheet().write_with_format(0, 0, 46_024, &bold).unwrap();
    let without_styles = with_rows(r#"<row><c r="A1"><v>46024</v></c></row>"#);
    for original in [file.save_to_buffer().unwrap(), without_styles] {
        let mut book = read(&original).unwrap();
        let formats = [("A1", "yyyy-mm-dd"), ("B1", "0%"), ("C9", "\"<\"0")];
        let formats = formats.map(|(address, code)| (book.parse_cell(address).unwrap(), code));
        formats.iter().for_each(|&(cell, code)| book.set_number_format(cell, code));
        let copy = read(&write_copy(&original, &book).unwrap()).unwrap();
        assert_eq!(formats.map(|(cell, _)| (cell, copy.number_format(cell))), formats);
        assert_eq!(copy.sheets[0].bold, book.sheets[0].bold);
    }
}
