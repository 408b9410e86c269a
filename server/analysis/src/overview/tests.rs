use crossfoot_calc::Pins;
use crossfoot_workbook::fixture;

use super::*;
use crate::layout::headlines::propose;

/// 60 units at 10 less 100 of rent, and a fifth of that in tax: 400.
const SHOP: &str = "In!A1:B4: Price | 10 | Rent | 100 | Tax rate | 0.2 | Case | 1
    Sales!A1:C1: Item | Units | Revenue
    A2:B4: Nails | 10 | Bolts | 20 | Screws | 30
    C2:C4: =B2*In!$B$1
    A5: Total
    C5: =SUM(C2:C4)
    Out!A1:A3: Profit | Kept | Check
    B1: =IF(In!B4=1,Sales!C5-In!B2,0)
    B2: =B1*(1-In!B3)
    B3: =B2-399";

fn model(text: &str) -> Model {
    Model::new(fixture::workbook(text).unwrap(), Pins::default())
}

fn proposed(text: &str) -> Vec<String> {
    let model = model(text);
    propose(&model).into_iter().map(|cell| model.workbook().address(cell)).collect()
}

#[test]
fn a_check_cell_is_no_headline_and_hides_none() {
    assert_eq!(proposed(SHOP), ["Out!B2"]);
}

#[test]
fn a_bottom_line_leads_though_a_ratio_reads_it_and_the_last_year_stands_for_all() {
    let plan = "B1:D1: 2026 | 2027 | 2028\nA2:D3: Sales | 900 | 950 | 990 | Costs | 700 | 720 | 730
        A4: Net profit\nB4:D4: =B2-B3\nA5: Margin\nB5:D5: =B4/B2";
    assert_eq!(proposed(plan), ["Sheet1!D4", "Sheet1!D5"]);
}

#[test]
fn a_field_is_one_input_and_a_switch_is_no_driver() {
    let model = model(SHOP);
    let (book, all) = (model.workbook(), inputs(&model));
    let addresses: Vec<_> = all.iter().map(|&area| book.address(area)).collect();
    assert_eq!(addresses, ["In!B1", "In!B2", "In!B3", "In!B4", "Sales!B2:B4"]);
    let found = sensitivity(&model, &all, &propose(&model));
    let line =
        |it: &Driver| format!("{} {:.0} {:.0}", book.address(it.input), it.lowered, it.raised);
    let lines: Vec<_> = found.drivers[0].iter().map(line).collect();
    assert_eq!(lines, ["In!B1 352 448", "Sales!B2:B4 352 448", "In!B3 410 390", "In!B2 408 392"]);
}

#[test]
fn each_pair_of_sheets_is_one_feed() {
    let model = model(SHOP);
    let name = |sheet| model.workbook().sheet_name(sheet);
    let line =
        |feed: Feed| format!("{}>{} {}", name(feed.from), name(feed.reader.sheet), feed.formulas);
    assert_eq!(
        Vec::from_iter(feeds(&model).into_iter().map(line)),
        ["In>Sales 3", "In>Out 2", "Sales>Out 1"]
    );
}
