//! SUMIF, COUNTIFS and their kin.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crossfoot_workbook::{Area, ErrorKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Function;
use super::support::{
    Args, Criterion, Fallible, Keys, MEMO_ROWS, Pattern, Tally, dates, each_match, recall,
    recall_or_start, require, share_of, sorted_if_often,
};
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("AVERAGEIF", 2, "rvr", |cx, args| Ok(one_test(cx, args)?.average()?.into())),
    Function::new("AVERAGEIFS", 3, "r|rv", |cx, args| Ok(many_tests(cx, args)?.average()?.into())),
    Function::new("COUNTBLANK", 1, "r", count_blank),
    Function::new("COUNTIF", 2, "rv", count),
    Function::new("COUNTIFS", 2, "|rv", count),
    Function::new("MAXIFS", 3, "r|rv", |cx, args| Ok(many_tests(cx, args)?.max()?.into())),
    Function::new("MINIFS", 3, "r|rv", |cx, args| Ok(many_tests(cx, args)?.min()?.into())),
    Function::new("SUMIF", 2, "rvr", |cx, args| Ok(one_test(cx, args)?.sum()?.into())),
    Function::new("SUMIFS", 3, "r|rv", |cx, args| Ok(many_tests(cx, args)?.sum()?.into())),
];

/// Columns and rows within the areas of a question, in the order of a scan.
type Places = SmallVec<[(u32, u32); 64]>;

/// So many cells are read one by one, and not by a scan.
const FEW_PLACES: usize = 16;

/// With fewer places than one in so many rows, reading them one by one beats a scan.
const SPARSE_ROWS: usize = 256;

/// Beyond this share of a column, putting the places of a span in order costs more than a scan.
const MAX_SORTED_SHARE: f64 = 0.1;

struct Test<'a> {
    area: Area,
    written: &'a Value,
    criterion: Criterion<'a>,
}

/// At least one test, and the amounts to take where all pass. All areas have one size.
struct Question<'a> {
    tests: SmallVec<[Test<'a>; 4]>,
    amounts: Option<Area>,
}

fn count(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let question = Question::new(cx, args, None)?;
    // Counting those above each value of a column is a common way to rank it.
    if let [Test { area, criterion, .. }] = question.tests[..]
        && !cx.is_traced()
        && let Some(count) = criterion.count_among(|| sorted_if_often(cx, area))
    {
        return Ok((count as f64).into());
    }
    Ok((question.answer(cx).numbers as f64).into())
}

fn count_blank(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let area = args.area(0)?;
    let mut blanks = area.cell_count();
    cx.scan(area, &mut |_, values| {
        let filled = values.iter().filter(|value| !value.is_blank() && value.as_text() != Some(""));
        blanks -= filled.count() as u64;
    });
    Ok((blanks as f64).into())
}

/// Only the first cell of the amounts matters: they take the size of the tested range.
fn one_test(cx: &mut dyn Context, args: &[Operand]) -> Fallible<Tally> {
    let tested = args.area(0)?;
    let first = if args.given(2).is_some() { args.area(2)? } else { tested }.first();
    let sheet = Area::whole_sheet(first.sheet);
    let rows = tested.rows().min(sheet.rows() - first.row);
    let cols = tested.cols().min(sheet.cols() - first.col);
    let sized = |first| Area::sized(first, rows, cols).ok_or(ErrorKind::Ref);
    let pair = [Operand::Area(sized(tested.first())?), args.at(1).clone()];
    Ok(Question::new(cx, &pair, Some(sized(first)?))?.answer(cx))
}

fn many_tests(cx: &mut dyn Context, args: &[Operand]) -> Fallible<Tally> {
    Ok(Question::new(cx, &args[1..], Some(args.area(0)?))?.answer(cx))
}

impl<'a> Question<'a> {
    fn new(cx: &dyn Context, pairs: &'a [Operand], amounts: Option<Area>) -> Fallible<Self> {
        require(pairs.len().is_multiple_of(2), ErrorKind::Value)?;
        let size = amounts.unwrap_or(pairs.area(0)?);
        let mut tests = SmallVec::new();
        for pair in pairs.chunks(2) {
            let (area, written) = (pair.area(0)?, pair.value(1));
            require((area.rows(), area.cols()) == (size.rows(), size.cols()), ErrorKind::Value)?;
            require(
                written.as_text().is_none_or(|text| Pattern(text).is_short()),
                ErrorKind::Value,
            )?;
            tests.push(Test { area, written, criterion: Criterion::new(written, dates(cx)) });
        }
        Ok(Self { tests, amounts })
    }

    fn areas(&self) -> impl Iterator<Item = Area> {
        self.tests.iter().map(|test| test.area).chain(self.amounts)
    }

    /// The tally of the amounts; without amounts, its count of numbers is that of the places.
    fn answer(&self, cx: &mut dyn Context) -> Tally {
        if self.tests[0].area.rows() < MEMO_ROWS || cx.is_traced() {
            return self.work_out(cx).0;
        }
        let versions: Option<SmallVec<[Arc<Version>; 5]>> =
            self.areas().map(|area| recall(cx, area, Version::TAG)).collect();
        let asked = versions.as_ref().map(|versions| {
            let criteria = self.tests.iter().map(|test| test.written.clone());
            (&versions[0], (versions.iter().map(|v| v.id).collect(), criteria.collect()))
        });
        if let Some(tally) = asked.as_ref().and_then(|(version, asked)| version.answer(asked)) {
            return tally;
        }
        let (tally, was_costly) = self.work_out(cx);
        match asked {
            Some((version, asked)) if was_costly => version.keep(asked, tally),
            None if was_costly => {
                for area in self.areas() {
                    recall_or_start::<Version>(cx, area, Version::TAG);
                }
            }
            _ => {}
        }
        tally
    }

    /// The range to start from: that whose index leaves the fewest places, or else one in which
    /// blanks fail, which spares looking at the unused part of a column.
    fn lead(&self, cx: &mut dyn Context) -> Option<(Area, Option<Keys>)> {
        let keyed = |area: Area| {
            let on_it = self.tests.iter().filter(|test| test.area == area);
            let spans = on_it.filter_map(|test| test.criterion.keys());
            let keys = spans.reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)))?;
            (area.cols() == 1 && area.rows() >= MEMO_ROWS).then_some((area, keys))
        };
        let keyed: SmallVec<[_; 4]> =
            self.tests.iter().filter_map(|test| keyed(test.area)).collect();
        let best = match keyed[..] {
            [only @ (_, (first, last))] if first == last => Some(only),
            _ => (keyed.iter().map(|&(area, keys)| (share_of(cx, area, keys), (area, keys))))
                .filter(|&(share, (_, (first, last)))| first == last || share < MAX_SORTED_SHARE)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, best)| best),
        };
        let strict = || self.tests.iter().find(|test| !test.criterion.accepts(&Value::Blank));
        best.map(|(area, keys)| (area, Some(keys))).or_else(|| Some((strict()?.area, None)))
    }

    /// Also says whether it took enough reading to be worth keeping.
    fn work_out(&self, cx: &mut dyn Context) -> (Tally, bool) {
        let (mut tally, mut places, mut is_costly) = (Tally::EMPTY, Places::new(), true);
        let lead = self.lead(cx);
        let leads = |test: &&Test| lead.is_some_and(|(area, _)| area == test.area);
        let first: SmallVec<[_; 4]> =
            self.tests.iter().filter(leads).map(|test| test.criterion).collect();
        let passes = |value: &Value| first.iter().all(|criterion| criterion.accepts(value));
        match (lead, self.amounts) {
            (Some((area, Some(keys))), _) => {
                each_match(cx, area, keys, |row, value| {
                    if passes(value) {
                        places.push((0, row));
                    }
                    false
                });
                places.sort_unstable();
                is_costly = places.len() > FEW_PLACES;
            }
            (Some((area, None)), _) => find_places(cx, area, &mut places, passes),
            (None, Some(amounts)) => find_places(cx, amounts, &mut places, |v| !v.is_blank()),
            (None, None) => {
                for Test { area, criterion, .. } in &self.tests {
                    find_places(cx, *area, &mut places, |value| !criterion.accepts(value));
                }
                places.sort_unstable();
                places.dedup();
                tally.numbers = self.tests[0].area.cell_count() - places.len() as u64;
                return (tally, true);
            }
        }
        for test in self.tests.iter().filter(|test| !leads(test)) {
            let mut passed = Places::new();
            read_places(cx, test.area, &places, |place, value| {
                if test.criterion.accepts(value) {
                    passed.push(place);
                }
            });
            places = passed;
        }
        match self.amounts {
            Some(amounts) => read_places(cx, amounts, &places, |_, value| tally.add(value)),
            None => tally.numbers = places.len() as u64,
        }
        if cx.is_traced() {
            self.report(cx, &places);
        }
        (tally, is_costly)
    }

    /// When nothing passed, every tested cell had its say and no amount had.
    fn report(&self, cx: &mut dyn Context, places: &Places) {
        let skipped = if places.is_empty() { self.tests.len() } else { 0 };
        for (index, area) in self.areas().enumerate() {
            if index < skipped {
                cx.decided_by(area, &[area]);
                continue;
            }
            let runs = places.chunk_by(|above, below| *below == (above.0, above.1 + 1));
            let stretch = |run: &[(u32, u32)]| {
                let (col, row) = run[0];
                Area::spanning(area.cell(row, col), area.cell(row + run.len() as u32 - 1, col))
            };
            cx.decided_by(area, &runs.map(stretch).collect::<Vec<_>>());
        }
    }
}

fn find_places(
    cx: &mut dyn Context,
    area: Area,
    places: &mut Places,
    accepts: impl Fn(&Value) -> bool,
) {
    cx.scan(area, &mut |first, values| {
        for (row, value) in (first.row - area.top..).zip(values) {
            if accepts(value) {
                places.push((first.col - area.left, row));
            }
        }
    });
}

/// Whether a scan would mostly pass over the rows down to the last place.
fn is_sparse(places: &Places) -> bool {
    places.last().is_some_and(|&(_, row)| places.len() < row as usize / SPARSE_ROWS)
}

/// Shows the value at each of the places, blank or not.
fn read_places(
    cx: &mut dyn Context,
    area: Area,
    places: &Places,
    mut visit: impl FnMut((u32, u32), &Value),
) {
    if places.len() <= FEW_PLACES || is_sparse(places) {
        return places
            .iter()
            .for_each(|&(col, row)| visit((col, row), &cx.cell(area.cell(row, col))));
    }
    let mut rest = places.iter().copied().peekable();
    cx.scan(area, &mut |first, values| {
        let (col, top) = (first.col - area.left, first.row - area.top);
        while let Some(place) = rest.next_if(|&place| place < (col, top + values.len() as u32)) {
            let held = (place >= (col, top)).then(|| &values[(place.1 - top) as usize]);
            visit(place, held.unwrap_or(&Value::Blank));
        }
    });
    rest.for_each(|place| visit(place, &Value::Blank));
}

/// The versions of a question's areas, and its criteria.
type Asked = (SmallVec<[u64; 5]>, SmallVec<[Value; 4]>);

/// Stands for the values of an area for as long as none changes. Thousands of rows often ask the
/// same few questions, so the version of a question's first area keeps the answers.
struct Version {
    id: u64,
    answers: Mutex<FxHashMap<Asked, Tally>>,
}

impl Default for Version {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), answers: Mutex::default() }
    }
}

impl Version {
    const TAG: &str = "version";
    const MAX_ANSWERS: usize = 1 << 15;

    fn answer(&self, asked: &Asked) -> Option<Tally> {
        self.answers.lock().ok()?.get(asked).copied()
    }

    fn keep(&self, asked: Asked, tally: Tally) {
        if let Ok(mut answers) = self.answers.lock() {
            if answers.len() == Self::MAX_ANSWERS {
                answers.clear();
            }
            answers.insert(asked, tally);
        }
    }
}
