//! FFR.

use crossfoot_calc::functions;
use crossfoot_formula::ExprKind;

use super::{Edit, Spot};

/// Functions that are mistaken for one another.
const FAMILIES: [&[&str]; 16] = [
    &["SUM", "AVERAGE", "MAX", "MIN", "COUNT"],
    &["COUNT", "COUNTA"],
    &["MEDIAN", "AVERAGE"],
    &["PRODUCT", "SUM"],
    &["SUMIF", "AVERAGEIF"],
    &["SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"],
    &["ROUND", "ROUNDUP", "ROUNDDOWN"],
    &["INT", "TRUNC"],
    &["FLOOR", "CEILING"],
    &["LARGE", "SMALL"],
    &["STDEV", "STDEVP"],
    &["LEFT", "RIGHT"],
    &["VLOOKUP", "HLOOKUP"],
    &["YEAR", "MONTH", "DAY"],
    &["EDATE", "EOMONTH"],
    &["IFERROR", "IFNA"],
];

pub fn replace_function(spot: &Spot) -> Vec<Edit> {
    let ExprKind::Call { name, name_span, args } = &spot.expr.kind else { return Vec::new() };
    let fits = |other: &&&str| {
        *other != name
            && functions::find(other)
                .is_none_or(|f| (f.min_args..=f.max_args).contains(&args.len()))
    };
    let kin =
        FAMILIES.iter().filter(|family| family.contains(&name.as_str())).flat_map(|family| *family);
    kin.filter(fits).map(|&other| (*name_span, other.to_owned())).collect()
}
