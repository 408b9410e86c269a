//! Records the formulas of a workbook, and learns what holds of its values.

use crossfoot_analysis::diff::{self, Relocation, Tracker};
use crossfoot_analysis::invariants::{self, Earlier, Outcome};

use super::{Monitor, Subject};
use crate::error::{Error, Result};
use crate::formats::{TestsFile, baseline_file, copy};
use crate::input::BookFile;
use crate::{present, wire};

pub struct Request {
    /// The oldest first. The baseline is that of the last.
    pub versions: Vec<BookFile>,
    /// Of the last. The invariants that it keeps are added, and those that it dismisses left out.
    pub tests: Option<TestsFile>,
    /// Also make a copy of the last with a sheet of checks.
    pub with_sheet: bool,
}

#[derive(Clone, Debug)]
pub struct NewBaseline {
    pub invariants: Vec<wire::Invariant>,
    /// How many versions it was learnt from.
    pub versions: usize,
    /// The baseline file, and if asked for, the workbook with a sheet of checks.
    pub file: Vec<u8>,
    pub sheet: Option<Vec<u8>>,
}

pub fn run(
    Request { versions, tests, with_sheet }: Request,
    monitor: &impl Monitor,
) -> Result<NewBaseline> {
    let models = versions.iter().map(BookFile::model).collect::<Result<Vec<_>>>()?;
    let ((model, older), latest) = models
        .split_last()
        .zip(versions.last())
        .ok_or_else(|| Error::invalid("name a workbook"))?;
    if let Some((_, stranger)) =
        older.iter().zip(&versions).find(|(old, _)| !diff::related(old, model))
    {
        return Err(Error::invalid(format!(
            "{} does not look like a version of {}",
            stranger.name, latest.name
        )));
    }
    let alignments: Vec<_> = older.iter().map(|old| diff::align(model, old)).collect();
    let trackers = older
        .iter()
        .zip(&alignments)
        .map(|(old, a)| Tracker::new(a, model.workbook(), old.workbook()));
    let places: Vec<_> = trackers.map(|tracker| move |cell| tracker.cell(cell)).collect();
    let earlier = older.iter().zip(&places).map(|(old, cell)| Earlier {
        model: old,
        relocation: Relocation { from: model.workbook(), to: old.workbook(), cell },
    });
    let mut found = invariants::infer(model, &earlier.collect::<Vec<_>>());

    let facts = Subject { book: latest.clone(), tests }.facts(model, monitor)?;
    found.retain(|invariant| !facts.has_settled(invariant));
    found.splice(..0, facts.invariants().map(|(_, kept)| kept.clone()));
    let entries: Vec<_> = found
        .iter()
        .map(|i| present::invariant_entry(model, String::new(), i, &Outcome::default()))
        .collect();
    let sheet = with_sheet.then(|| copy::with_checks(&latest.bytes, model, &found)).transpose()?;
    let worded: Vec<_> =
        found.into_iter().zip(entries.iter().map(|entry| entry.sentence.clone())).collect();
    Ok(NewBaseline {
        file: baseline_file::write(model, &worded)?,
        invariants: entries,
        versions: versions.len(),
        sheet,
    })
}
