//! The report of `diff`.

use crossfoot_session::commands::diff::{Details, Diff};
use crossfoot_session::counted;
use crossfoot_session::wire::{BarKind, Bridge, ChangeKind, VersionChange};

use super::entries::FAILS;
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, SHOWN};
use crate::diff_page::SECTIONS;

/// With `all`, no list is cut short.
pub fn diff(found: &Diff, all: bool) -> String {
    let (mut page, shown) = (Page::default(), if all { usize::MAX } else { 2 * SHOWN });
    found.comparison.bridges.iter().for_each(|bridge| page.bridge(bridge));
    let mut is_cut = false;
    for (kind, heading) in SECTIONS {
        let mut changes: Vec<_> = found
            .comparison
            .changes
            .iter()
            .zip(&found.details)
            .filter(|(change, _)| change.kind == kind)
            .collect();
        changes.sort_by_key(|(_, details)| !details.is_barred);
        is_cut |= changes.len() > shown;
        page.section(heading, (&changes, changes.len(), shown), |page, &(change, details)| {
            page.version_change(change, details)
        });
    }
    page.paragraph(BOLD, &found.comparison.sentence);
    if is_cut {
        page.line(0, DIM, "--all lists every change.");
    }
    match found.barred() {
        _ if !found.is_gated => {}
        0 => page.line(0, GOOD, "No change is barred."),
        count => page.line(0, BAD, &format!("Barred: {}, marked ✗.", counted(count, "change"))),
    }
    page.cut_short(found.comparison.cut_short);
    page.finish()
}

impl Page {
    pub(super) fn bridge(&mut self, bridge: &Bridge) {
        self.paragraph(BOLD, &bridge.sentence);
        let steps = || bridge.bars.iter().filter(|bar| bar.kind != BarKind::Value);
        let width = steps().map(|bar| bar.text.chars().count()).max().unwrap_or(0);
        steps()
            .for_each(|bar| self.line(2, PLAIN, &format!("{:>width$}  {}", bar.text, bar.label)));
    }

    fn version_change(&mut self, change: &VersionChange, details: &Details) {
        self.styled(
            2,
            details
                .is_barred
                .then_some(FAILS)
                .into_iter()
                .chain([(PLAIN, change.sentence.as_str())]),
        );
        if matches!(change.kind, ChangeKind::Formula | ChangeKind::Definition) {
            self.pieces("was  ", &change.before, BAD);
            self.pieces("is   ", &change.after, GOOD);
        }
    }
}
