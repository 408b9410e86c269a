//! After any edits and overlays, the values are those of a fresh calculation.

use crossfoot_calc::{Edit, Model, Overlay, Pins};
use crossfoot_formula::{Offset, shift};
use crossfoot_workbook::{Area, Cell, Content, Value, Workbook};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Rows on both sides of a page boundary.
const GRID: Area = Area { sheet: 0, top: 60, left: 0, bottom: 66, right: 3 };

fn cell() -> impl Strategy<Value = Cell> {
    (0..GRID.rows(), 0..GRID.cols()).prop_map(|(row, col)| GRID.cell(row, col))
}

fn content() -> impl Strategy<Value = Content> {
    let one = || "\\$?[A-D]\\$?6[1-7]";
    let range = || (one(), one()).prop_map(|(a, b)| format!("{a}:{b}"));
    let formula = prop_oneof![
        (one(), "[-+*>]", one()).prop_map(|(a, op, b)| format!("={a}{op}{b}")),
        (one(), one(), one()).prop_map(|(a, b, c)| format!("=IF({a}>1,{b},{c})")),
        (one(), one()).prop_map(|(a, b)| format!("=IFERROR(1/{a},{b})")),
        ("SUM|MAX|COUNT", range()).prop_map(|(f, r)| format!("={f}({r})")),
        (range(), one()).prop_map(|(r, a)| format!("=INDEX({r},MOD({a},2)+1,1)")),
        one().prop_map(|a| format!("=OFFSET($B$62,MOD({a},4),0)")),
        one().prop_map(|a| format!("=MYMACRO({a})")),
    ];
    prop_oneof![
        4 => (0..4).prop_map(|n| Content::Value(f64::from(n).into())),
        1 => Just(Content::Value(Value::Blank)),
        3 => formula.prop_map(Content::Formula),
    ]
}

/// One entry, filled down up to three cells.
fn entry() -> impl Strategy<Value = Vec<(Cell, Content)>> {
    (cell(), content(), 1..4).prop_map(|(cell, content, copies)| {
        let copy = |n| match &content {
            Content::Formula(text) => Content::Formula(shift(text, Offset::new(n, 0))),
            value => value.clone(),
        };
        (0..copies).map(|n| (cell.moved(n, 0).unwrap(), copy(n))).collect()
    })
}

fn entries(most: usize) -> impl Strategy<Value = Vec<(Cell, Content)>> {
    prop::collection::vec(entry(), 1..=most).prop_map(|all| all.concat())
}

fn fresh(entries: &[(Cell, Content)]) -> Model {
    let mut book = Workbook::default();
    book.add_sheet("Sheet1");
    entries.iter().for_each(|(cell, content)| book.enter(*cell, content));
    Model::new(book, Pins::default())
}

fn overlay(model: &Model, entries: &[(Cell, Content)]) -> Overlay {
    let last: std::collections::BTreeMap<_, _> = entries.iter().cloned().collect();
    let mut overlay = Overlay::default();
    for (cell, content) in last {
        match content {
            Content::Value(value) => overlay.values.push((cell, value)),
            Content::Formula(text) => overlay.formulas.push((cell, model.compile(&text, cell))),
        }
    }
    overlay
}

fn values<'a>(value: impl Fn(Cell) -> Option<&'a Value>) -> Vec<Option<Value>> {
    Area { bottom: 75, right: 7, ..GRID }.cells().map(|cell| value(cell).cloned()).collect()
}

/// Spills in columns of their own, with sizes and obstacles that come from the grid.
fn spill_entry() -> impl Strategy<Value = Vec<(Cell, Content)>> {
    let formula = |row, col, text: String| vec![(Cell::new(0, row, col), Content::Formula(text))];
    prop_oneof![
        (60..63u32, 0..5)
            .prop_map(|(row, n)| vec![(Cell::new(0, row, 0), Content::Value(f64::from(n).into()))]),
        (61..64).prop_map(move |n| formula(60, 5, format!("=SEQUENCE(A{n}+1)"))),
        (61..67).prop_map(move |n| formula(60, 6, format!("=SEQUENCE(F{n}+1)"))),
        "SUM\\(F61#\\)|SUM\\(G61:G70\\)|F64\\+G63".prop_map(move |text| formula(
            60,
            7,
            format!("={text}")
        )),
        any::<bool>().prop_map(|on| vec![(
            Cell::new(0, 65, 6),
            Content::Value(if on { "x".into() } else { Value::Blank })
        )]),
    ]
}

fn agree_throughout(
    mut typed: Vec<(Cell, Content)>,
    steps: Vec<[Vec<(Cell, Content)>; 3]>,
    asked: Cell,
) -> Result<(), TestCaseError> {
    let mut model = fresh(&typed);
    for [edit, first, second] in steps {
        model.edit(
            &edit
                .iter()
                .map(|(cell, content)| Edit::new(*cell, content.clone()))
                .collect::<Vec<_>>(),
        );
        typed.extend(edit);
        let expected = fresh(&typed);
        prop_assert_eq!(values(|cell| model.value(cell)), values(|cell| expected.value(cell)));
        let (mut whole, mut focused) = (model.scenario(), model.scenario());
        focused.focus_on(Some(model.upstream([asked]).into()));
        // Typing into a spill blocks it, whereas an overlay overrides one of its results.
        let is_spilled = |(cell, _): &(Cell, Content)| {
            model.code(*cell).is_some_and(|code| code.is_array_part())
        };
        for changes in [first, second].into_iter().filter(|changes| !changes.iter().any(is_spilled))
        {
            let expected = fresh(&[typed.clone(), changes.clone()].concat());
            whole.apply(&overlay(&model, &changes));
            focused.apply(&overlay(&model, &changes));
            prop_assert_eq!(values(|cell| whole.value(cell)), values(|cell| expected.value(cell)));
            prop_assert_eq!(focused.value(asked), expected.value(asked));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn with_ranges_cycles_and_computed_references(
        typed in entries(10),
        steps in prop::collection::vec([entries(2), entries(2), entries(1)], 1..5),
        asked in cell(),
    ) {
        agree_throughout(typed, steps, asked)?;
    }

    #[test]
    fn with_spills_that_change_size(
        typed in prop::collection::vec(spill_entry(), 0..8),
        steps in prop::collection::vec([spill_entry(), spill_entry(), spill_entry()], 1..6),
    ) {
        agree_throughout(typed.concat(), steps, Cell::new(0, 60, 7))?;
    }
}
