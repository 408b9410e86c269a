//! Indexes, sorted lists and resumed totals give what reading every cell gives.

use crossfoot_calc::{Model, Overlay, Pins};
use crossfoot_workbook::{Cell, Value, fixture};

const ROWS: u32 = 700;

/// A formula that uses a memo, and one that says the same with arrays, which use none.
/// A holds whole numbers, B texts and numbers, and C amounts.
const TWINS: &[(&str, &str)] = &[
    ("SUM(C$1:C1)", "SUM(+C$1:C1)"),
    ("SUM(A$1:C1)", "SUM(+A$1:C1)"),
    ("SUBTOTAL(3,B$1:B1)", "COUNTA(+B$1:B1)"),
    ("COUNTIF(B$1:B1,B1)", "SUM(--(B$1:B1=B1))"),
    ("MATCH(B1,B:B,0)", "MATCH(B1,+B$1:B$700,0)"),
    ("XMATCH(B1,B:B,0,-1)", "XMATCH(B1,+B$1:B$700,0,-1)"),
    ("XMATCH(A1+0.5,A:A,-1)", "XMATCH(A1+0.5,+A$1:A$700,-1)"),
    ("SUMIFS(C:C,B:B,B1)", "SUM((B$1:B$700=B1)*C$1:C$700)"),
    ("SUMIFS(C:C,B:B,B1,A:A,A1)", "SUM((B$1:B$700=B1)*(A$1:A$700=A1)*C$1:C$700)"),
    (r#"SUMIFS(C:C,A:A,">="&A1,A:A,"<"&A1+3)"#, "SUM((A$1:A$700>=A1)*(A$1:A$700<A1+3)*C$1:C$700)"),
    (r#"COUNTIF(A:A,">"&A1)+1"#, "RANK(A1,+A$1:A$700)"),
    ("RANK(A1,A:A,1)", "SUM(--(A$1:A$700<A1))+1"),
];

fn input(random: &mut fastrand::Rng, col: u32) -> Value {
    match (col, random.u8(..3)) {
        (0, _) => f64::from(random.i32(-50..50)).into(),
        (1, 0) => f64::from(random.u8(..4)).into(),
        (1, case) => format!("{}{}", if case == 1 { "key" } else { "KEY" }, random.u8(..9)).into(),
        _ => (random.f64() * 100.0).into(),
    }
}

#[test]
fn memos_change_no_result_in_a_model_or_its_what_ifs() {
    let mut random = fastrand::Rng::with_seed(7);
    for (with_memo, without) in TWINS {
        let text = format!("E1:E{ROWS}: ={with_memo}\nF1:F{ROWS}: ={without}");
        let mut book = fixture::workbook(&text).unwrap();
        for (row, col) in (0..ROWS).flat_map(|row| (0..3).map(move |col| (row, col))) {
            book.set_value(Cell::new(0, row, col), input(&mut random, col));
        }
        let model = Model::new(book, Pins::default());
        let mut scenario = model.scenario();
        for col in [None, Some(0), Some(1), Some(2), Some(1)] {
            let change = |col| (Cell::new(0, random.u32(..ROWS), col), input(&mut random, col));
            scenario.apply(&Overlay {
                values: col.map(change).into_iter().collect(),
                ..Overlay::default()
            });
            for row in 0..ROWS {
                let [a, b] = [4, 5].map(|col| scenario.value(Cell::new(0, row, col)).unwrap());
                assert!(
                    a.as_number().is_some() && a.agrees_with(b),
                    "{with_memo}, row {row}: {a:?}, {b:?}"
                );
            }
        }
    }
}
