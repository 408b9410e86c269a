//! The expressions that laws are made of.

use crossfoot_calc::{Model, coerce};
use crossfoot_formula::{BinaryOp, Offset, quote_sheet};
use crossfoot_workbook::{Area, Cell, SheetId, Value, Workbook};

use crate::formulas::anchored;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aggregate {
    Sum,
    Average,
    Max,
    Min,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    /// A cell, and its bit among those that tell which references are fixed.
    Cell(Cell, u32),
    Number(f64),
    Over(Aggregate, Area),
    Binary(BinaryOp, Box<[Term; 2]>),
}

/// A term that gives one cell's value, and the bits that it takes to write it down.
pub(super) struct Lead {
    pub term: Term,
    pub cost: f64,
}

fn moved(area: Area, by: Offset) -> Option<Area> {
    Some(Area::spanning(
        area.first().moved(by.rows, by.cols)?,
        area.last().moved(by.rows, by.cols)?,
    ))
}

impl Term {
    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        match (op, &left, &right) {
            // People write factors in the order of their columns.
            (BinaryOp::Multiply, Self::Cell(a, _), Self::Cell(b, _)) if a > b => {
                Self::Binary(op, Box::new([right, left]))
            }
            _ => Self::Binary(op, Box::new([left, right])),
        }
    }

    pub fn is_total(&self) -> bool {
        matches!(self, Self::Over(Aggregate::Sum, _))
    }

    pub fn is_extreme(&self) -> bool {
        matches!(self, Self::Over(Aggregate::Max | Aggregate::Min, _))
    }

    /// The bits of all the references that could be fixed.
    pub fn bits(&self) -> u32 {
        match self {
            Self::Cell(_, bit) => *bit,
            Self::Binary(_, pair) => pair[0].bits() | pair[1].bits(),
            _ => 0,
        }
    }

    /// Its value when copied by `by`; `None` where that is no number.
    pub fn value(&self, model: &Model, by: Offset, fixed: u32) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Cell(cell, bit) => {
                let cell = if fixed & bit != 0 { *cell } else { cell.moved(by.rows, by.cols)? };
                match model.value(cell)? {
                    Value::Blank => Some(0.0),
                    value => value.as_number(),
                }
            }
            Self::Over(aggregate, area) => {
                let numbers =
                    model.view().values_in(moved(*area, by)?).filter_map(|(_, v)| v.as_number());
                match aggregate {
                    Aggregate::Sum => Some(numbers.sum()),
                    Aggregate::Max => numbers.reduce(f64::max),
                    Aggregate::Min => numbers.reduce(f64::min),
                    Aggregate::Average => {
                        let (sum, count) = numbers.fold((0.0, 0.0), |(s, c), n| (s + n, c + 1.0));
                        (count > 0.0).then(|| sum / count)
                    }
                }
            }
            Self::Binary(op, pair) => {
                let (a, b) = (pair[0].value(model, by, fixed)?, pair[1].value(model, by, fixed)?);
                match op {
                    BinaryOp::Add => Some(a + b),
                    BinaryOp::Subtract => Some(a - b),
                    BinaryOp::Multiply => Some(a * b),
                    _ => (b != 0.0).then(|| a / b),
                }
            }
        }
    }

    pub fn areas(&self, by: Offset, fixed: u32) -> Vec<Area> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Cell(cell, bit) if fixed & bit != 0 => vec![(*cell).into()],
            Self::Cell(cell, _) => Vec::from_iter(moved((*cell).into(), by)),
            Self::Over(_, area) => Vec::from_iter(moved(*area, by)),
            Self::Binary(_, pair) => pair.iter().flat_map(|part| part.areas(by, fixed)).collect(),
        }
    }

    /// As a formula on the sheet `home` spells it.
    pub fn text(&self, book: &Workbook, home: SheetId, by: Offset, fixed: u32) -> String {
        let address = |is_fixed| {
            let Some(&area) = self.areas(by, fixed).first() else { return "#REF!".to_owned() };
            let reference = anchored(area.reference(), is_fixed, is_fixed);
            if area.sheet == home {
                reference.to_string()
            } else {
                format!("{}!{reference}", quote_sheet(book.sheet_name(area.sheet)))
            }
        };
        match self {
            Self::Number(number) => coerce::number_text(*number),
            Self::Cell(_, bit) => address(fixed & bit != 0),
            Self::Over(aggregate, _) => {
                let name = ["SUM", "AVERAGE", "MAX", "MIN"][*aggregate as usize];
                format!("{name}({})", address(false))
            }
            Self::Binary(op, pair) => {
                let part = |part: &Self, least: u8| {
                    let text = part.text(book, home, by, fixed);
                    let is_loose =
                        matches!(part, Self::Binary(inner, _) if inner.precedence() < least);
                    if is_loose { format!("({text})") } else { text }
                };
                let own = op.precedence();
                format!("{}{}{}", part(&pair[0], own), op.symbol(), part(&pair[1], own + 1))
            }
        }
    }
}
