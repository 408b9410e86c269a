//! Several workbooks in one report, the most worrying first.

use crossfoot_analysis::audit::{Finding, Level};
use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value};

use crate::english::counted;
use crate::present::{self, words};
use crate::wire::{CellValue, CheckCell, Headlines, Movement, Tally, TestState};

/// The fixes of so many warnings of a workbook are tried on its headlines.
const MOST_WEIGHED: usize = 20;

/// A file, and what a command made of it or why it could not.
pub struct Book<T> {
    pub path: String,
    pub outcome: Result<(T, Concern), String>,
}

/// What is worrying about one workbook.
#[derive(Clone, Debug, Default)]
pub struct Concern {
    pub headlines: Headlines,
    /// Final results that are error values, and a sentence about the first.
    pub errors: usize,
    pub first_error: Option<String>,
    /// A sentence for each of the workbook's own checks that fails.
    pub broken_checks: Vec<String>,
    /// If the tests were run.
    pub tally: Option<Tally>,
    /// If the first look was taken.
    pub warnings: Option<usize>,
    /// The most that the fix of one warning would move a headline.
    pub at_stake: Option<(f64, Movement)>,
}

/// In the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It has errors, or checks that fail.
    Broken,
    /// It has warnings, or checks that could not run.
    Doubtful,
    Unreadable,
    Quiet,
}

impl Concern {
    pub(crate) fn of(model: &Model, headlines: Headlines, checks: &[CheckCell]) -> Self {
        let error = |cell: Cell| {
            Some((cell, model.value(cell).and_then(Value::as_error)?))
                .filter(|_| !model.has_dependents(cell))
        };
        let errors: Vec<_> = model.computed().iter().filter_map(error).collect();
        let broken = checks.iter().filter(|check| check.state == TestState::Failed);
        Self {
            headlines,
            errors: errors.len(),
            first_error: errors
                .first()
                .map(|(cell, error)| format!("{} is {error}.", model.workbook().describe(*cell))),
            broken_checks: broken.map(|check| check.sentence.clone()).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn with_findings(
        self,
        model: &Model,
        headlines: &[Cell],
        open: &[&Finding],
    ) -> Self {
        let warnings = || open.iter().filter(|finding| finding.level == Level::Warning);
        let fixable = warnings().filter(|finding| !finding.fix.is_empty()).take(MOST_WEIGHED);
        let amounts = fixable
            .flat_map(|finding| present::headlines::moves(model, headlines, &finding.fix))
            .filter_map(|moved| {
                let (from, to) = (moved.from?, moved.to?);
                let amount = (to.as_number()? - from.as_number()?).abs();
                Some((
                    amount,
                    words::movement(model.workbook(), moved.cell, Some(&from), Some(&to)),
                ))
            });
        Self {
            warnings: Some(warnings().count()),
            at_stake: amounts.max_by(|a, b| a.0.total_cmp(&b.0)),
            ..self
        }
    }

    fn has_error_in_headline(&self) -> bool {
        let values = self.headlines.figures.iter().filter_map(|figure| figure.value.as_ref());
        values.into_iter().any(|shown| matches!(shown.value, CellValue::Error { .. }))
    }

    pub fn rank(&self) -> Rank {
        let failed = self.tally.as_ref().map_or(0, |tally| tally.failed);
        if self.errors + self.broken_checks.len() + failed > 0 || self.has_error_in_headline() {
            Rank::Broken
        } else if self.warnings > Some(0)
            || self.tally.as_ref().is_some_and(|tally| !tally.is_pass())
        {
            Rank::Doubtful
        } else {
            Rank::Quiet
        }
    }

    /// "2 results with an error; 1 failing check cell; 3 warnings; 3,510.00 at stake."
    pub fn sentence(&self) -> String {
        let some = |count: usize, noun: &str| (count > 0).then(|| counted(count, noun));
        let parts = [
            some(self.errors, "result").map(|results| format!("{results} with an error")),
            some(self.broken_checks.len(), "failing check cell"),
            self.warnings.map(|count| counted(count, "warning")),
            self.at_stake.as_ref().and_then(|(_, moved)| {
                Some(format!("{} at stake", moved.by.as_ref()?.trim_start_matches(['+', '−'])))
            }),
            self.tally.as_ref().map(|tally| tally.sentence.trim_end_matches('.').to_owned()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            "No result is an error, and no check cell fails.".to_owned()
        } else {
            parts.join("; ") + "."
        }
    }
}

impl<T> Book<T> {
    pub fn concern(&self) -> Option<&Concern> {
        self.outcome.as_ref().ok().map(|(_, concern)| concern)
    }

    pub fn rank(&self) -> Rank {
        self.concern().map_or(Rank::Unreadable, Concern::rank)
    }

    pub fn sentence(&self) -> String {
        self.outcome
            .as_ref()
            .map_or_else(|why| crate::english::capitalised(why), |(_, concern)| concern.sentence())
    }
}

pub fn sort<T>(books: &mut [Book<T>]) {
    let weights = |book: &Book<T>| {
        book.concern().map_or([0.0; 4], |it| {
            let broken = it.broken_checks.len() + it.tally.as_ref().map_or(0, |tally| tally.failed);
            let stake = it.at_stake.as_ref().map_or(0.0, |stake| stake.0);
            [
                f64::from(it.has_error_in_headline()),
                f64::from(broken > 0),
                stake,
                (broken + it.warnings.unwrap_or(0)) as f64,
            ]
        })
    };
    books.sort_by(|a, b| {
        let by_weight = weights(b).partial_cmp(&weights(a)).unwrap_or(std::cmp::Ordering::Equal);
        a.rank().cmp(&b.rank()).then(by_weight).then_with(|| a.path.cmp(&b.path))
    });
}

/// "12 workbooks: 2 with errors or failing checks, 3 more to look into, 1 unreadable."
pub fn summary<T>(books: &[Book<T>]) -> String {
    let ranks = [
        (Rank::Broken, "with errors or failing checks"),
        (Rank::Doubtful, "to look into"),
        (Rank::Unreadable, "that could not be read"),
        (Rank::Quiet, "with nothing to report"),
    ];
    let part = |(rank, words)| {
        let count = books.iter().filter(|book| book.rank() == rank).count();
        (count > 0).then(|| format!("{count} {words}"))
    };
    format!(
        "{}: {}.",
        counted(books.len(), "workbook"),
        Vec::from_iter(ranks.into_iter().filter_map(part)).join(", ")
    )
}
