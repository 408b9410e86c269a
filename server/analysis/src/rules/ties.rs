//! The ties that every accountant checks, where the labels show them and no check cell makes them.

use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell, Value};

use super::Offer;
use crate::layout::Axis;
use crate::layout::blocks::says_total;
use crate::layout::headlines::spaced_words;

const LONGEST_LABEL: usize = 70;
/// So many cells that hold no number, such as a unit or a note, may lie between a label and its amounts.
const LONGEST_GAP: usize = 12;
/// A closing balance lies within so many lines of its opening one.
const LONGEST_ACCOUNT: u32 = 40;
/// No workbook has more statements than so many such labels make.
const MOST_LINES: usize = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Tie {
    pub name: String,
    /// "Total assets (B12:G12) should equal Total liabilities and equity (B16:G16)."
    pub sentence: String,
    pub claim: TieClaim,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TieClaim {
    /// Each cell, and the one that it should equal. Never empty.
    Pairs(Vec<(Cell, Cell)>),
    /// Cells in a line, and the formula that gives the first of them.
    Sum { cells: Vec<Cell>, formula: String },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Assets,
    NetAssets,
    Liabilities,
    Equity,
    Funding,
    Sources,
    Uses,
    Opening,
    Closing,
}

/// A label, and the amounts that follow it.
struct Line {
    meaning: Meaning,
    label: Cell,
    axis: Axis,
    amounts: Vec<Cell>,
}

/// `checks` are the workbook's own.
pub fn ties(model: &Model, checks: &[Offer]) -> Vec<Tie> {
    let book = model.workbook();
    let lines: Vec<Line> =
        book.cells().filter_map(|cell| Line::at(model, cell)).take(MOST_LINES).collect();
    let mut found: Vec<Tie> = lines.iter().filter_map(|line| tie_of(model, line, &lines)).collect();
    found.extend(model.computed().iter().filter_map(|cell| cross_foot(model, cell)));
    let is_checked = |&(a, b): &(Cell, Cell)| {
        let readers = model.dependents(a);
        let reads_both = |cell: &Cell| {
            readers.contains(cell) && model.precedents(*cell).any(|area| area.contains(b))
        };
        checks.iter().any(|check| check.cells.iter().any(reads_both))
    };
    found.retain(
        |tie| !matches!(&tie.claim, TieClaim::Pairs(pairs) if pairs.last().is_some_and(is_checked)),
    );
    found
}

/// "Total assets" and "Opening balance", but not "Total current assets" or "Closing date".
fn meaning(label: &str) -> Option<Meaning> {
    const FILLERS: [&str; 12] = [
        "and",
        "of",
        "s",
        "the",
        "funds",
        "shareholders",
        "shareholder",
        "stockholders",
        "stockholder",
        "owners",
        "owner",
        "members",
    ];
    let spaced = spaced_words(label);
    let mut words: Vec<&str> =
        spaced.split_whitespace().filter(|word| !FILLERS.contains(word)).collect();
    words.sort_unstable();
    let has =
        |phrases: &[&str]| phrases.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")));
    Some(match words[..] {
        ["assets", "total"] => Meaning::Assets,
        ["assets", "net"] | ["assets", "net", "total"] => Meaning::NetAssets,
        ["liabilities", "total"] => Meaning::Liabilities,
        ["equity", "total"] => Meaning::Equity,
        ["equity" | "capital", "liabilities"] | ["equity" | "capital", "liabilities", "total"] => {
            Meaning::Funding
        }
        ["sources", "total"] => Meaning::Sources,
        ["total", "uses"] => Meaning::Uses,
        _ if has(&["date", "day"]) => return None,
        _ if has(&["opening", "beginning", "brought forward", "b f", "bop"]) => Meaning::Opening,
        _ if has(&["closing", "ending", "end of", "carried forward", "c f", "eop"]) => {
            Meaning::Closing
        }
        _ => return None,
    })
}

fn number(model: &Model, cell: Cell) -> Option<f64> {
    model.value(cell)?.as_number()
}

impl Line {
    fn at(model: &Model, label: Cell) -> Option<Self> {
        let book = model.workbook();
        let text = book
            .value(label)
            .as_text()
            .filter(|text| book.is_input(label) && text.len() <= LONGEST_LABEL)?;
        let meaning = meaning(text)?;
        let is_text = |cell: Cell| {
            model.value(cell).and_then(Value::as_text).is_some_and(|text| !text.trim().is_empty())
        };
        let is_heading = label.moved(1, 0).is_some_and(|below| number(model, below).is_some());
        let axis = if is_heading { Axis::Down } else { Axis::Across };
        let (mut amounts, mut gap) = (Vec::new(), 0);
        for cell in axis.from(label, 1) {
            if matches!(model.value(cell), Some(Value::Number(_) | Value::Error(_))) {
                amounts.push(cell);
                gap = 0;
            } else if gap == LONGEST_GAP || (is_text(cell) && !amounts.is_empty()) {
                break;
            } else {
                gap += 1;
            }
        }
        (!amounts.is_empty()).then_some(Self { meaning, label, axis, amounts })
    }

    /// Which row it is, or which column.
    fn place(&self) -> u32 {
        self.axis.other().place(self.label)
    }

    /// Its amount in the period of another line's `cell`.
    fn beside(&self, cell: Cell) -> Option<Cell> {
        let own = self.axis.cell(cell.sheet, self.axis.place(cell), self.place());
        self.amounts.binary_search(&own).is_ok().then_some(own)
    }

    /// Period by period, or in order where two statements stand side by side.
    fn paired_with(&self, other: &Self) -> Vec<(Cell, Cell)> {
        let own = self.amounts.iter().copied();
        let pairs: Vec<_> = own
            .clone()
            .filter_map(|cell| Some((cell, other.beside(cell)?)))
            .filter(|(a, b)| a != b)
            .collect();
        match pairs.is_empty() && self.amounts.len() == other.amounts.len() {
            true => own.zip(other.amounts.iter().copied()).collect(),
            false => pairs,
        }
    }
}

fn tie_of(model: &Model, line: &Line, all: &[Line]) -> Option<Tie> {
    let nearest = |meaning: Meaning| {
        let like = all.iter().filter(|it| {
            (it.meaning, it.axis, it.label.sheet) == (meaning, line.axis, line.label.sheet)
        });
        // The other side follows, and what lies before may be another statement's.
        like.min_by_key(|it| (it.place() < line.place(), it.place().abs_diff(line.place())))
    };
    let with = |name: &str, other: &Line| of_pairs(model, name, line.paired_with(other), "");
    match line.meaning {
        Meaning::Assets => match nearest(Meaning::Funding) {
            Some(funding) => with("Assets equal liabilities and equity", funding),
            None if nearest(Meaning::NetAssets).is_some() => None,
            None => {
                of_sum(model, line, [nearest(Meaning::Liabilities)?, nearest(Meaning::Equity)?])
            }
        },
        Meaning::NetAssets => with("Net assets equal equity", nearest(Meaning::Equity)?),
        Meaning::Sources => with("Sources equal uses", nearest(Meaning::Uses)?),
        Meaning::Opening => {
            let closing = nearest(Meaning::Closing)
                .filter(|it| it.place().abs_diff(line.place()) <= LONGEST_ACCOUNT)?;
            let previous = |&cell: &Cell| Some((cell, closing.beside(line.axis.step(cell, -1)?)?));
            let is_period = |(cell, _): &(Cell, Cell)| {
                !model.workbook().label(*cell).as_deref().is_some_and(says_total)
            };
            let pairs: Vec<_> =
                line.amounts.iter().filter_map(previous).filter(is_period).collect();
            // The stock of one article after another also has an opening and a closing column.
            let amounts = pairs
                .iter()
                .map(|&(a, b)| (number(model, a), number(model, b)))
                .filter(|it| *it != (Some(0.0), Some(0.0)));
            let ties: Vec<bool> = amounts
                .map(|(a, b)| a.zip(b).is_some_and(|(a, b)| (a - b).abs() < 0.005))
                .collect();
            let runs_on =
                !ties.is_empty() && 2 * ties.iter().filter(|&&holds| holds).count() >= ties.len();
            of_pairs(model, "Opening equals the previous closing", pairs, " of the period before")
                .filter(|_| runs_on)
        }
        _ => None,
    }
}

fn described(model: &Model, cells: impl Iterator<Item = Cell>) -> Option<String> {
    Some(model.workbook().describe(cells.map(Area::from).reduce(Area::hull)?))
}

fn of_pairs(model: &Model, name: &str, pairs: Vec<(Cell, Cell)>, when: &str) -> Option<Tie> {
    let (own, other) = (
        described(model, pairs.iter().map(|pair| pair.0))?,
        described(model, pairs.iter().map(|pair| pair.1))?,
    );
    Some(Tie {
        name: name.to_owned(),
        sentence: format!("{own} should equal {other}{when}."),
        claim: TieClaim::Pairs(pairs),
    })
}

/// A balance sheet that has no line for liabilities and equity together.
fn of_sum(model: &Model, assets: &Line, parts: [&Line; 2]) -> Option<Tie> {
    let has_parts = |cell: &Cell| parts.iter().all(|part| part.beside(*cell).is_some());
    let cells: Vec<Cell> = assets.amounts.iter().copied().filter(has_parts).collect();
    let [liabilities, equity] =
        parts.map(|part| described(model, cells.iter().filter_map(|&cell| part.beside(cell))));
    let [a, b] = parts.map(|part| Some(part.beside(*cells.first()?)?.position()));
    Some(Tie {
        name: "Assets equal liabilities and equity".to_owned(),
        sentence: format!(
            "{} should equal {} plus {}.",
            described(model, cells.iter().copied())?,
            liabilities?,
            equity?
        ),
        claim: TieClaim::Sum { formula: format!("={}+{}", a?, b?), cells },
    })
}

/// The cells in line before `cell`, if it reads nothing else and is their sum.
fn added_up(model: &Model, cell: Cell) -> Option<(Axis, Area)> {
    let mut read = model.precedents(cell);
    let range = read.next().filter(|_| read.next().is_none())?;
    let axis = Axis::of(range)?;
    let is_before = range.sheet == cell.sheet
        && axis.other().place(range.first()) == axis.other().place(cell)
        && axis.place(range.last()) < axis.place(cell);
    let sum =
        || model.view().values_in(range).filter_map(|(_, value)| value.as_number()).sum::<f64>();
    (is_before && model.value(cell)?.agrees_with(&sum().into())).then_some((axis, range))
}

/// A grand total adds up the totals one way, and should be what they come to the other way.
fn cross_foot(model: &Model, corner: Cell) -> Option<Tie> {
    let (axis, totals) = added_up(model, corner)?;
    let (way, line) = added_up(model, model.computed().first_in(totals)?)?;
    let others = way.between(corner.into(), way.place(line.first()), way.place(line.last()));
    let (own_way, _) = added_up(model, model.computed().first_in(others).filter(|_| way != axis)?)?;
    let book = model.workbook();
    (own_way == axis && book.label(corner).as_deref().is_some_and(says_total)).then(|| Tie {
        name: "Rows agree with columns".to_owned(),
        sentence: format!(
            "{} adds up {}, and should also be the sum of {}.",
            book.describe(corner),
            totals.to_a1(),
            others.to_a1()
        ),
        claim: TieClaim::Sum { cells: vec![corner], formula: format!("=SUM({})", others.to_a1()) },
    })
}
