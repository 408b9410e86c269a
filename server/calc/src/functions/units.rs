//! CONVERT, between units of measure.

use crossfoot_workbook::ErrorKind;

use super::Function;
use super::support::{Args, require};
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] = &[Function::new("CONVERT", 3, "sss", convert)];

const INCH: f64 = 0.0254;
const FOOT: f64 = 0.3048;
const MILE: f64 = 1609.344;
const LIGHT_YEAR: f64 = 9_460_730_472_580_800.0;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const CUBIC_FOOT: f64 = FOOT * FOOT * FOOT;
const GALLON: f64 = 231.0 * INCH * INCH * INCH;
const IMPERIAL_GALLON: f64 = 0.004_546_09;
const POUND: f64 = 453.592_37;
const GRAVITY: f64 = 9.806_65;
const POUND_FORCE: f64 = POUND / 1000.0 * GRAVITY;
const HORSEPOWER: f64 = 550.0 * FOOT * POUND_FORCE;

/// Names with spaces between them, and their worth in the first unit of their quantity. A `*`
/// marks those that take a prefix, and a `^` the lengths that may also be squared or cubed.
type Units = &'static [(&'static str, f64)];

const LENGTH: usize = 0;
const INFORMATION: usize = 3;
const TEMPERATURE: usize = 4;

/// Lengths, areas and volumes come first, so that a power of a length finds its quantity.
#[rustfmt::skip]
const QUANTITIES: &[Units] = &[
    &[
        ("*^ m", 1.0), ("*^ ang", 1e-10), ("*^ ly", LIGHT_YEAR), ("^ mi", MILE), ("^ Nmi", 1852.0),
        ("^ in", INCH), ("^ ft", FOOT), ("^ yd", 0.9144), ("^ Pica Picapt", INCH / 72.0),
        ("pica", INCH / 6.0), ("ell", 45.0 * INCH), ("* parsec pc", 3.085_677_581_281_553e16),
        ("survey_mi", 5280.0 * SURVEY_FOOT),
    ],
    &[
        ("* ar", 100.0), ("ha", 1e4), ("Morgen", 2500.0), ("uk_acre", 43_560.0 * FOOT * FOOT),
        ("us_acre", 43_560.0 * SURVEY_FOOT * SURVEY_FOOT),
    ],
    &[
        ("* l L lt", 1e-3), ("tspm", 5e-6), ("tsp", GALLON / 768.0), ("tbs", GALLON / 256.0),
        ("oz", GALLON / 128.0), ("cup", GALLON / 16.0), ("pt us_pt", GALLON / 8.0),
        ("qt", GALLON / 4.0), ("gal", GALLON), ("barrel", 42.0 * GALLON),
        ("* uk_pt", IMPERIAL_GALLON / 8.0), ("uk_qt", IMPERIAL_GALLON / 4.0),
        ("uk_gal", IMPERIAL_GALLON), ("bushel", 2150.42 * INCH * INCH * INCH),
        ("GRT regton", 100.0 * CUBIC_FOOT), ("MTON", 40.0 * CUBIC_FOOT),
    ],
    &[("* bit", 1.0), ("* byte", 8.0)],
    &[("* K kel", 1.0), ("C cel", 1.0), ("F fah Rank", 5.0 / 9.0), ("Reau", 1.25)],
    &[
        ("* g", 1.0), ("* u", 1.660_538_782e-24), ("lbm", POUND), ("ozm", POUND / 16.0),
        ("grain", POUND / 7000.0), ("sg", POUND * GRAVITY / FOOT), ("stone", 14.0 * POUND),
        ("cwt shweight", 100.0 * POUND), ("uk_cwt lcwt hweight", 112.0 * POUND),
        ("ton", 2000.0 * POUND), ("uk_ton LTON brton", 2240.0 * POUND),
    ],
    &[("* s sec", 1.0), ("mn min", 60.0), ("hr", 3600.0), ("d day", 86_400.0), ("yr", 31_557_600.0)],
    &[
        ("* Pa p", 1.0), ("* atm at", 101_325.0), ("* mmHg", 133.322),
        ("psi", POUND_FORCE / INCH / INCH), ("Torr", 101_325.0 / 760.0),
    ],
    &[("* N", 1.0), ("* dyn dy", 1e-5), ("* pond", GRAVITY / 1000.0), ("lbf", POUND_FORCE)],
    &[
        ("* J", 1.0), ("* e", 1e-7), ("* c", 4.184), ("* cal", 4.1868),
        ("* eV ev", 1.602_176_487e-19), ("* Wh wh", 3600.0), ("HPh hh", 3600.0 * HORSEPOWER),
        ("flb", FOOT * POUND_FORCE), ("BTU btu", 1_055.055_852_62),
    ],
    &[("* W w", 1.0), ("HP h", HORSEPOWER), ("PS", 75.0 * GRAVITY)],
    &[("* T", 1.0), ("* ga", 1e-4)],
    &[
        ("* m/s m/sec", 1.0), ("* m/h m/hr", 1.0 / 3600.0), ("* mph", MILE / 3600.0),
        ("kn", 1852.0 / 3600.0), ("admkn", 6080.0 * FOOT / 3600.0),
    ],
];

#[rustfmt::skip]
const PREFIXES: [(&str, i32); 21] = [
    ("Y", 24), ("Z", 21), ("E", 18), ("P", 15), ("T", 12), ("G", 9), ("M", 6), ("k", 3), ("h", 2),
    ("da", 1), ("e", 1), ("d", -1), ("c", -2), ("m", -3), ("u", -6), ("n", -9), ("p", -12),
    ("f", -15), ("a", -18), ("z", -21), ("y", -24),
];

const BINARY_PREFIXES: [&str; 8] = ["ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"];

#[derive(Clone, Copy)]
struct Unit {
    quantity: usize,
    worth: f64,
    /// The power to which a prefix is raised, if it takes one.
    prefix_power: Option<i32>,
}

impl Unit {
    fn listed(name: &str, mark: &str) -> Option<Self> {
        let all =
            QUANTITIES.iter().enumerate().flat_map(|(n, units)| units.iter().map(move |u| (n, u)));
        let is_word = !name.contains(['*', '^']);
        let mut named =
            all.filter(|(_, (names, _))| is_word && names.split(' ').any(|n| n == name));
        let (quantity, &(names, worth)) = named.find(|(_, (names, _))| names.contains(mark))?;
        Some(Self { quantity, worth, prefix_power: names.starts_with('*').then_some(1) })
    }

    fn without_prefix(name: &str) -> Option<Self> {
        let raised = |(digit, power): (char, i32)| {
            let base = name.strip_suffix(digit)?;
            let base = base.strip_suffix('^').unwrap_or(base);
            let length = Self::listed(base, "^")?;
            Some(Self {
                quantity: LENGTH + power as usize - 1,
                worth: length.worth.powi(power),
                prefix_power: length.prefix_power.filter(|_| base != "ly").map(|_| power),
            })
        };
        Self::listed(name, "").or_else(|| [('2', 2), ('3', 3)].into_iter().find_map(raised))
    }

    fn named(name: &str) -> Option<Self> {
        let scaled = |prefix: &str, base: f64, exponent: i32| {
            let unit = Self::without_prefix(name.strip_prefix(prefix)?)?;
            Some(Self { worth: unit.worth * base.powi(exponent * unit.prefix_power?), ..unit })
        };
        let binary =
            || (1..).zip(BINARY_PREFIXES).find_map(|(n, prefix)| scaled(prefix, 1024.0, n));
        Self::without_prefix(name)
            .or_else(|| PREFIXES.iter().find_map(|&(prefix, power)| scaled(prefix, 10.0, power)))
            .or_else(|| binary().filter(|unit| unit.quantity == INFORMATION))
    }
}

/// What a scale of temperature reads where water freezes.
fn freezing_point(name: &str, unit: Unit) -> f64 {
    match name {
        "C" | "cel" | "Reau" => 0.0,
        "F" | "fah" => 32.0,
        _ => 273.15 / unit.worth,
    }
}

fn convert(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (amount, from_name, to_name) = (args.strict_number(cx, 0)?, args.text(1)?, args.text(2)?);
    let (from, to) = Unit::named(&from_name).zip(Unit::named(&to_name)).ok_or(ErrorKind::NA)?;
    require(from.quantity == to.quantity, ErrorKind::NA)?;
    let zero = |name, unit: Unit| {
        if unit.quantity == TEMPERATURE { freezing_point(name, unit) } else { 0.0 }
    };
    Ok(((amount - zero(&from_name, from)) * from.worth / to.worth + zero(&to_name, to)).into())
}
