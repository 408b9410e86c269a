//! A range that stops before either end of its data, in one copy or in all.
//!
//! It catches `=SUM(D2:D6)` under a list that goes on to D7. It spares a running total, a moving
//! average, and a group whose next row belongs to another subtotal.

use crossfoot_formula::{Lookup, Role};
use crossfoot_workbook::{Area, Cell, FormatKind, Value};

use crate::audit::survey::{Region, Survey, argument_of};
use crate::audit::{Finding, Level};
use crate::formulas::{Mention, Spelling};
use crate::layout::blocks::{is_period, says_total};
use crate::layout::{Axis, grows};

const MAX_MISSED: usize = 200;
/// So many blanks or dashes may lie between a range and its formula.
const MAX_FILLERS: usize = 4;
const MAX_READERS: usize = 40;
const MAX_RANGES: usize = 12;
/// How far inside a range its last datum is looked for, and how far beside a cell its label.
const MAX_TRAILING_BLANKS: usize = 12;
const LABEL_REACH: usize = 40;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let of_region = |region: &Region| {
        let ranges =
            region.mentions.iter().filter(|mention| !mention.area.is_cell()).take(MAX_RANGES);
        let ends = ranges.flat_map(|mention| [(mention, 1), (mention, -1)]);
        let found = ends.filter_map(|(mention, sign)| {
            region
                .samples()
                .into_iter()
                .find_map(|cell| Range::of(survey, region, mention, cell)?.finding(sign))
        });
        found.min_by_key(|finding| finding.level)
    };
    survey.regions.iter().filter_map(of_region).collect()
}

/// A range as one copy has it.
struct Range<'a> {
    survey: &'a Survey<'a>,
    region: &'a Region<'a>,
    mention: &'a Mention<'a>,
    own: Cell,
    area: Area,
    axis: Axis,
    is_searched: bool,
}

impl<'a> Range<'a> {
    fn of(survey: &'a Survey, region: &'a Region, mention: &'a Mention, own: Cell) -> Option<Self> {
        let (area, role) = (region.area_in(mention, own), argument_of(mention)?.role);
        let is_searched = role.searches();
        let axis = match role {
            Role::Lookup(Lookup::Vertical) => Axis::Down,
            Role::Lookup(Lookup::Horizontal) => Axis::Across,
            _ => Axis::of(area).filter(|_| is_searched || role.aggregates())?,
        };
        // A window and a running total end in the middle of their data by design.
        let is_partial = region.moves(mention, axis) || grows(mention.reference, axis);
        // A spill is as long as it needs to be, and a table's extent is a matter of its own.
        let has_ends = matches!(mention.spelling, Spelling::A1 { .. } | Spelling::Name(_));
        (has_ends && !is_partial).then_some(Self {
            survey,
            region,
            mention,
            own,
            area,
            axis,
            is_searched,
        })
    }

    fn is_in_line(&self) -> bool {
        self.own.sheet == self.area.sheet
            && self.axis.other().span(self.area).contains(&self.axis.other().place(self.own))
    }

    /// Whether `cell` looks like one more of the values that end with `inner`.
    fn continues(&self, inner: Cell, cell: Cell) -> bool {
        let (model, book) = (self.survey.model, self.survey.book);
        let is_alike = match (self.survey.value(inner), self.survey.value(cell)) {
            (Value::Number(_), Value::Number(_)) => {
                is_period(model, inner) == is_period(model, cell)
                    || book.number_format(inner) == book.number_format(cell)
                        && self.axis.place(cell) > self.axis.place(inner)
            }
            (Value::Text(_), Value::Text(text)) => {
                self.is_searched && !says_total(text) && cell > inner
            }
            _ => false,
        };
        let kind = |cell| book.format_of(cell).kind;
        let is_plain = |cell| matches!(kind(cell), FormatKind::General | FormatKind::Number);
        let sums_up = || {
            model.precedents(cell).any(|read| read.intersection(self.area).is_some())
                && book.shape(cell) != book.shape(inner)
        };
        let is_read = || {
            self.region
                .mentions
                .iter()
                .any(|other| self.region.area_in(other, self.own).contains(cell))
        };
        is_alike
            && (kind(inner) == kind(cell) || is_plain(inner) && is_plain(cell))
            && !(cell < inner && self.survey.is_year_heading(cell, self.axis))
            && !sums_up()
            && !is_read()
            && !self.is_labelled_total(cell)
    }

    fn is_labelled_total(&self, cell: Cell) -> bool {
        let before = self.axis.other().from(cell, -1).take(LABEL_REACH);
        before.filter_map(|cell| self.survey.value(cell).as_text()).take(2).any(says_total)
    }

    /// The data beyond one end, and whether the formula itself comes right after it.
    fn missed(&self, sign: i32) -> Option<(Vec<Cell>, bool)> {
        let Self { survey, axis, area, .. } = *self;
        let edge = axis.edge(area, sign);
        let end = axis.cell(area.sheet, edge, axis.other().place(area.first()));
        let mut inwards = std::iter::once(end)
            .chain(axis.from(end, -sign))
            .take((axis.length(area) as usize).min(MAX_TRAILING_BLANKS));
        let is_datum = |&cell: &Cell| {
            if self.is_searched { !survey.is_blank(cell) } else { survey.number(cell).is_some() }
        };
        let inner = inwards.find(is_datum)?;
        let faces_formula = self.is_in_line() && (axis.place(self.own) > edge) == (sign > 0);
        let mut missed = Vec::new();
        for (n, cell) in axis.from(end, sign).take(MAX_MISSED).enumerate() {
            let is_filler = survey.is_blank(cell)
                || survey.value(cell).as_text().is_some_and(|t| !t.contains(char::is_alphanumeric));
            if cell == self.own {
                return Some((missed, true));
            }
            if is_filler && faces_formula && n < missed.len() + MAX_FILLERS {
                continue;
            }
            // The heading before the data, or its total after, is where the data ends.
            if is_filler || (!faces_formula && inner != end) || !self.continues(inner, cell) {
                break;
            }
            missed.push(cell);
        }
        Some((missed, false))
    }

    /// Whether another formula takes the cell as part of a neighbouring group, or uses it apart.
    fn belongs_elsewhere(&self, cell: Cell) -> bool {
        let (model, axis) = (self.survey.model, self.axis);
        let readers =
            model.dependents(cell).into_iter().filter(|&reader| !self.region.area.contains(reader));
        readers.take(MAX_READERS).any(|reader| {
            let reads: Vec<Area> = model.precedents(reader).collect();
            let is_group = |read: &Area| {
                read.contains(cell)
                    && Axis::of(*read) == Some(axis)
                    && !(axis.span(*read).contains(&axis.place(self.area.first()))
                        && axis.span(*read).contains(&axis.place(self.area.last())))
            };
            let is_in_line = reader.sheet == cell.sheet
                && axis.other().place(reader) == axis.other().place(cell);
            let is_apart = reads.contains(&cell.into())
                && (is_in_line || reads.iter().any(|read| read.contains(self.own)));
            // Next year's salary reads this year's, for the missed line as for the others.
            let inwards = if axis.place(cell) < axis.place(self.area.first()) { 1 } else { -1 };
            let book = self.survey.book;
            let is_like_the_rest = axis
                .step(reader, inwards)
                .is_some_and(|next| book.shape(next) == book.shape(reader));
            reads.iter().any(is_group)
                || (is_apart
                    && !is_like_the_rest
                    && self.survey.book.shape(reader) != self.survey.book.shape(cell))
        })
    }

    fn finding(&self, sign: i32) -> Option<Finding> {
        let Self { survey, region, mention, axis, area, .. } = *self;
        let (missed, meets_formula) = self.missed(sign)?;
        let (&nearest, &farthest) = missed.first().zip(missed.last())?;
        let is_nil = missed.iter().all(|&cell| survey.number(cell) == Some(0.0));
        if missed.len() > (axis.length(area) as usize).max(3) || self.belongs_elsewhere(nearest) {
            return None;
        }
        let book = survey.book;
        let end = axis.step(nearest, -sign)?;
        let is_same_kind = book.shape(end) == book.shape(nearest)
            && book.number_format(end) == book.number_format(nearest);
        let follows_total =
            axis.step(farthest, sign).is_some_and(|beyond| self.is_labelled_total(beyond));
        let is_small_part = (if follows_total && sign < 0 { 2 } else { 3 }) * missed.len()
            <= axis.length(area) as usize;
        let (level, confidence) = match axis {
            _ if meets_formula && (axis == Axis::Down || is_same_kind) => (Level::Warning, 0.8),
            _ if !is_same_kind || !is_small_part || is_nil => return None,
            Axis::Down if sign > 0 || self.is_in_line() => (Level::Warning, 0.55),
            Axis::Across if sign > 0 && !self.is_in_line() => (Level::Warning, 0.5),
            Axis::Across if sign < 0 && !self.are_both_periods(end, nearest) => return None,
            _ => (Level::Note, 0.2),
        };
        let (left_out, whole) = (Area::spanning(nearest, farthest), area.hull(farthest.into()));
        let (first, last) = axis.span(whole).into_inner();
        let alike = region.mentions.iter().filter(|other| {
            other.area.sheet == area.sheet && axis.span(other.area) == axis.span(mention.area)
        });
        let longer: Vec<_> = alike.map(|it| (it, axis.between(it.area, first, last))).collect();
        let why = format!(
            "{} {} and leaves out {}, which looks like more of the same data.",
            survey.address(area, self.own),
            if sign > 0 { "stops short" } else { "starts late" },
            left_out.to_a1(),
        );
        let finding = Finding::new(level, region.area, confidence, why)
            .with_fix(survey.pointing(region, &longer));
        let cause = (area.sheet, axis, first, last);
        Some(Finding { explains: missed, ..finding }.caused_by(cause))
    }

    /// Whether the columns of both cells are headed by months or years.
    fn are_both_periods(&self, a: Cell, b: Cell) -> bool {
        let mut rows = Axis::Down.from(a, -1).zip(Axis::Down.from(b, -1)).take(MAX_MISSED);
        rows.any(|(a, b)| is_period(self.survey.model, a) && is_period(self.survey.model, b))
    }
}
