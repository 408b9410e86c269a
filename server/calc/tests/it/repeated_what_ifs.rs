//! A scenario takes shortcuts through cells that it has met often. They change no value.

use crossfoot_calc::{Model, Overlay, Pins};
use crossfoot_workbook::{Cell, ErrorKind, Value, fixture};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![6 => "A[1-4]", 2 => "0|2|0\\.1|0\\.3|1E308", 1 => "Z900|TRUE|\"x\""];
    leaf.prop_recursive(4, 24, 3, |part| {
        let two = || (part.clone(), part.clone());
        prop_oneof![
            4 => (two(), "[-+*/^<>=&]|<=|<>").prop_map(|((a, b), op)| format!("{a}{op}{b}")),
            1 => part.clone().prop_map(|a| format!("-({a})%")),
            2 => (two(), part.clone()).prop_map(|((a, b), c)| format!("IF({a},{b},{c})")),
            1 => two().prop_map(|(a, b)| format!("IF({a},{b})")),
            2 => ("SUM|MIN|MAX|AVERAGE", part.clone(), "A1:A4|A2:A2|A1:A70|Z899:Z900|1")
                .prop_map(|(name, a, b)| format!("{name}({a},{b})")),
            1 => ("ROUND|ROUNDUP|ROUNDDOWN", part.clone(), "0|1|-1|1\\.5")
                .prop_map(|(name, a, digits)| format!("{name}({a},{digits})")),
        ]
    })
}

fn value() -> impl Strategy<Value = Value> {
    let numbers = [0.0, 1.0, -2.5, 0.1, 0.2, 0.3, 0.1 + 0.2, 1.05, 1e300];
    let others = [Value::Blank, Value::Blank, true.into(), "7".into(), ErrorKind::NA.into()];
    prop_oneof![
        4 => prop::sample::select(numbers.to_vec()).prop_map(Value::from),
        1 => prop::sample::select(others.to_vec()),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_well_used_scenario_agrees_with_a_new_one(
        formula in expression(),
        what_ifs in prop::collection::vec(prop::collection::vec(value(), 5), 40),
    ) {
        let text = format!("A1:A4: 1|2|3|4\nB1: legacy ={formula}\nB2: =B1*2\nB3: =B2>B1");
        let model = Model::new(fixture::workbook(&text).unwrap(), Pins::default());
        let mut used = model.scenario();
        for (n, values) in what_ifs.into_iter().enumerate() {
            // The far cell gets its slot only after the formula has become familiar.
            let far = (n >= 30).then_some(Cell::new(0, 899, 25));
            let cells = (0..4).map(|row| Cell::new(0, row, 0)).chain(far);
            let overlay = Overlay { values: cells.zip(values).collect(), ..Overlay::default() };
            let mut new = model.scenario();
            new.apply(&overlay);
            used.apply(&overlay);
            for cell in (0..3).map(|row| Cell::new(0, row, 1)) {
                prop_assert_eq!(used.value(cell), new.value(cell), "{:?}", overlay);
            }
        }
    }
}
