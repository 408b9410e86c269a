//! No function may panic or run on for ever, whatever it is given.

use crossfoot_calc::{Model, Pins, functions};
use crossfoot_workbook::{Cell, DateSystem, Value, fixture, format_value};

const PLAUSIBLE: &[&str] = &["0", "1", "2", "4", "0.05", "100", "40000", "40400", "41000", "A1:A3"];

#[rustfmt::skip]
const ODD: &[&str] = &[
    "", "-1", "1E+308", "-1E+308", "1E-300", "4294967296", "9007199254740992", "2958465", "TRUE",
    "#N/A", r#""""#, r#""é😀*~""#, r#""1e400""#, r#""2+3i""#, r#""[h]:mm;0.0E+0""#, "C9", "A1:B3",
    "(A1,B2:B3)", "XFD1048576", "{1,2;3,4}", r#"{0,"a",#REF!}"#, "LAMBDA(a,b,a)", "LAMBDA(a,a)",
];

#[test]
fn functions_survive_any_arguments() {
    let rounds = std::env::var("PROPTEST_CASES").map_or(60, |count| count.parse().unwrap());
    let book = fixture::workbook("A1:B3: -5 | text | 2 | TRUE | 7.5 |").unwrap();
    let (model, cell) = (Model::new(book, Pins::default()), Cell::new(0, 20, 20));
    let (mut evaluator, mut random) = (model.view().evaluator(), fastrand::Rng::with_seed(3));
    for function in functions::all() {
        for _ in 0..rounds {
            let count =
                random.usize(function.min_args..=function.max_args.min(function.min_args + 3));
            let argument = |_| {
                let pool = if random.usize(..count + 1) < 2 { ODD } else { PLAUSIBLE };
                pool[random.usize(..pool.len())]
            };
            let args: Vec<_> = (0..count).map(argument).collect();
            let text = format!("={}({})", function.name, args.join(","));
            let code = model.compile(&text, cell);
            let value = evaluator.evaluate(&code, cell);
            assert!(value.and_then(|value| value.as_number()).is_none_or(f64::is_finite), "{text}");
        }
    }
}

#[test]
fn any_format_code_gives_a_short_text() {
    let signs: Vec<char> = r#"00##??..,,%/;;@Ee+-"\_*[]<=5hmsdyé "#.chars().collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20_000 {
        let code: String =
            (0..random.usize(..9)).map(|_| signs[random.usize(..signs.len())]).collect();
        let number = [0.0, -0.5, 0.999_999_99, 45_000.7, 1e308, 1e-308][random.usize(..6)];
        let shown = format_value(&Value::Number(number), &code, DateSystem::From1904);
        assert!(shown.len() < 1000, "{number} as {code}");
    }
}

#[test]
fn an_array_cannot_fill_the_memory_with_text() {
    let book = fixture::workbook(r#"A1: =ROWS(IF(SEQUENCE(100000),REPT("a",30000)))"#).unwrap();
    let model = Model::new(book, Pins::default());
    assert_eq!(model.value(Cell::new(0, 0, 0)), None);
    assert!(model.opaque(Cell::new(0, 0, 0)).unwrap().to_string().contains("512 MB of text"));
}
