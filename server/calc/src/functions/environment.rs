//! Functions that ask about the file, the machine or the world, which we can rarely answer.

use crossfoot_formula::column_name;
use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::Args;
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] = &[Function::new("CELL", 1, "vp", cell).reaching_out()];

/// Functions that are known, and whose result only Excel can give, with the reason.
pub const BEYOND_REACH: &[(&[&str], &str)] = &[
    (&["GETPIVOTDATA"], "reads a pivot table"),
    (&["GROUPBY", "PIVOTBY"], "lays out a summary as a pivot table does"),
    (&["FILTERXML"], "searches XML"),
    (&["INFO"], "asks about the computer that Excel runs on"),
    (&["PHONETIC"], "reads the pronunciation stored with a cell"),
    (&["DBCS", "JIS"], "depends on the language that Excel is set to"),
    (
        &["FORECAST.ETS", "FORECAST.ETS.CONFINT", "FORECAST.ETS.SEASONALITY", "FORECAST.ETS.STAT"],
        "fits a model by a method that is not published",
    ),
    (
        &[
            "CUBEKPIMEMBER",
            "CUBEMEMBER",
            "CUBEMEMBERPROPERTY",
            "CUBERANKEDMEMBER",
            "CUBESET",
            "CUBESETCOUNT",
            "CUBEVALUE",
            "FIELDVALUE",
            "RTD",
        ],
        "reads a data source outside the sheets",
    ),
    (
        &["COPILOT", "DETECTLANGUAGE", "IMAGE", "PY", "STOCKHISTORY", "TRANSLATE", "WEBSERVICE"],
        "works with a service on the web",
    ),
];

/// Why no result can be given for a function of Excel's, as in "it calls RTD, which …".
pub fn beyond_reach(name: &str) -> Option<&'static str> {
    BEYOND_REACH.iter().find(|(names, _)| names.contains(&name)).map(|&(_, reason)| reason)
}

fn cell(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let asked = args.text(0)?.to_ascii_lowercase();
    if args.given(1).is_none() {
        cx.give_up("it asks CELL about the file, or about whichever cell was changed last");
        return Err(ErrorKind::NA);
    }
    let cell = args.area(1)?.first();
    Ok(match asked.as_str() {
        "row" => f64::from(cell.row + 1).into(),
        "col" => f64::from(cell.col + 1).into(),
        "contents" => cx.cell(cell).into(),
        "type" => match cx.cell(cell) {
            Value::Blank => "b".into(),
            Value::Text(_) => "l".into(),
            _ => "v".into(),
        },
        // That of another sheet holds the name of the file.
        "address" if cell.sheet == cx.here().sheet => {
            format!("${}${}", column_name(cell.col), cell.row + 1).into()
        }
        _ => {
            cx.give_up(&format!("it asks CELL for \"{asked}\", which only Excel knows"));
            return Err(ErrorKind::NA);
        }
    })
}
