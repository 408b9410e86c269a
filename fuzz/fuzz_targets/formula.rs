//! Any text as a formula: parsed, printed, copied, calculated and traced.

#![no_main]

use std::sync::LazyLock;

use crossfoot_calc::{Model, Pins};
use crossfoot_formula::{Offset, canonical, parse, shift};
use crossfoot_fuzz::{book, on_large_stack};
use crossfoot_workbook::{Cell, Value};

/// Nesting that a text of this length can reach fits on an ordinary stack, unless it recurses.
const SHORT: usize = 200;

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::new(book(), Pins::default()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.len() <= SHORT && !text.to_uppercase().contains("LAMBDA") {
        check(text)
    } else {
        on_large_stack(|| check(text))
    }
});

fn check(text: &str) {
    let tree = match parse(text) {
        Ok(tree) => tree,
        Err(error) => {
            return assert!(text.get(error.span.start as usize..error.span.end as usize).is_some());
        }
    };
    for part in tree.walk() {
        assert!(text.get(part.span.start as usize..part.span.end as usize).is_some());
    }
    // Printing adds parentheses, so a long formula may come to exceed the limits.
    let printed = canonical(&tree, None);
    if text.len() <= SHORT {
        let again = parse(&printed).unwrap_or_else(|error| panic!("{printed}: {error}"));
        assert_eq!(canonical(&again, None), printed);
    }
    shift(text, Offset { rows: 3, cols: -1 });

    let cell = Cell::new(0, 2, 9);
    let (code, mut evaluator) = (MODEL.compile(text, cell), MODEL.view().evaluator());
    if let Some(value) = evaluator.evaluate(&code, cell) {
        assert!(!matches!(value, Value::Number(number) if !number.is_finite()));
        MODEL.workbook().display(cell, &value);
    }
    evaluator.steps(&code, cell);
}
