//! The report on a review as it stands now. Unlike the record of a sign-off, it changes with the review.

use crossfoot_calc::CellSet;
use crossfoot_workbook::{Area, Cell};

use super::test::{self, TestRun};
use crate::error::Result;
use crate::facts::record::Account;
use crate::live::Session;
use crate::live::derived::shading::Shading;
use crate::present::{self, account};
use crate::wire::{GridCell, Overview, Patch, Review, SheetSummary};

/// The top left part of a sheet that a heat map shows cell by cell.
const MAP_SIZE: (u32, u32) = (200, 40);

#[derive(Clone, Debug)]
pub struct Report {
    pub run: TestRun,
    pub review: Review,
    pub account: Account,
    pub overview: Overview,
    pub maps: Vec<HeatMap>,
}

#[derive(Clone, Debug)]
pub struct HeatMap {
    pub sheet: SheetSummary,
    /// The shading of the whole sheet.
    pub patches: Vec<Patch>,
    /// The size of the top left part that `cells` covers.
    pub rows: u32,
    pub columns: u32,
    pub cells: Vec<GridCell>,
}

pub fn of(session: &Session) -> Result<Report> {
    with_run(session, test::of(session)?)
}

pub(crate) fn with_run(session: &Session, run: TestRun) -> Result<Report> {
    let review = present::review(session)?;
    Ok(Report {
        account: account_of(session, &run, &review),
        overview: super::overview::of(session),
        maps: heat_maps(session, &run.summary.sheets),
        review,
        run,
    })
}

pub(crate) fn account_of(session: &Session, run: &TestRun, review: &Review) -> Account {
    let results = account::Results {
        tally: run.tally(),
        summary: &run.summary,
        entries: &run.results,
        cases: &run.cases.cases,
        challenges: run.challenges.as_deref().unwrap_or_default(),
        outstanding: &review.outstanding,
    };
    account::of(session, &results)
}

fn heat_maps(session: &Session, sheets: &[SheetSummary]) -> Vec<HeatMap> {
    let patches = Shading::of_coverage(session.book(), session.coverage()).patches();
    let map = |(id, sheet): (u32, &SheetSummary)| {
        let (rows, columns) = (sheet.rows.min(MAP_SIZE.0), sheet.columns.min(MAP_SIZE.1));
        let window = Area::sized(Cell::new(id, 0, 0), rows, columns).filter(|_| sheet.formulas > 0);
        HeatMap {
            sheet: sheet.clone(),
            patches: patches
                .iter()
                .filter(|patch| patch.area.sheet == sheet.name)
                .cloned()
                .collect(),
            rows,
            columns,
            cells: window.map_or(Vec::new(), |window| {
                present::grid_cells(session, window, &CellSet::default())
            }),
        }
    };
    (0..).zip(sheets).map(map).collect()
}
