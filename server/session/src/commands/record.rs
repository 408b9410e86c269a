//! The sign-off record: what someone who accepts a workbook needs to see.

use crossfoot_analysis::audit::Finding;
use crossfoot_calc::CellSet;
use crossfoot_workbook::{Area, Cell};

use super::test::{self, TestRun};
use crate::error::Result;
use crate::live::Session;
use crate::live::derived::shading::Shading;
use crate::present;
use crate::wire::{self, Case, CaseState, GridCell, OpaqueList, Patch, Review, Rule, SheetSummary};

/// The top left part of a sheet that a heat map shows cell by cell.
const MAP_SIZE: (u32, u32) = (200, 40);

#[derive(Clone, Debug)]
pub struct Record {
    pub run: TestRun,
    pub review: Review,
    pub overview: wire::Overview,
    pub rules: Vec<Rule>,
    /// What the first look finds, and what the user has dismissed of it.
    pub open_findings: Vec<wire::Finding>,
    pub accepted_findings: Vec<wire::Finding>,
    pub waived: Vec<Case>,
    pub opaque: OpaqueList,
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

pub fn of(session: &Session) -> Result<Record> {
    with_run(session, test::of(session)?)
}

pub(crate) fn with_run(session: &Session, run: TestRun) -> Result<Record> {
    let all = session.derived.survey.findings(&session.model);
    let waived = session.facts.waivers().flat_map(|waiver| {
        let cases = session.coverage().cases(&session.model, waiver.cell).into_iter();
        cases.filter(|case| case.key == waiver.case).map(|case| present::case(session, case))
    });
    let dismissals = session.facts.dismissed_findings(session.book());
    let (accepted, open): (Vec<&Finding>, _) =
        all.iter().partition(|finding| finding.is_dismissed(&dismissals));
    let worded =
        |some: &[&Finding]| present::findings(&session.model, all, some, 0..usize::MAX).findings;
    Ok(Record {
        review: present::review(session)?,
        overview: super::overview::of(session),
        rules: present::rules(session).rules,
        open_findings: worded(&open),
        accepted_findings: worded(&accepted),
        waived: waived.filter(|case| case.state == CaseState::Waived).collect(),
        opaque: present::opaque(session, 0..usize::MAX),
        maps: heat_maps(session, &run.summary.sheets),
        run,
    })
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
