//! The `--json` of `audit`, `baseline` and `check`.

use crossfoot_session::commands::audit::Audit;
use crossfoot_session::commands::baseline::NewBaseline;
use crossfoot_session::commands::check::BaselineCheck;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{content, list, moves};

/// Streams `cells`, of which there may be a million.
pub fn audit(audit: &Audit) -> impl Serialize {
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        about: Json,
        cells: &'a [String],
    }
    #[derive(Serialize)]
    struct Report<'a> {
        headlines: Json,
        findings: Vec<Entry<'a>>,
        dismissed: usize,
        unexamined: &'a [String],
    }
    let findings = audit.findings.iter().map(|entry| {
        let finding = &entry.finding;
        let fix = list(&entry.fix, |(cells, to)| json!({"cells": cells, "to": content(to)}));
        let about = json!({
            "rule": finding.rule, "level": finding.level, "title": finding.title, "why": finding.why,
            "fix": fix, "effect": finding.effect, "moves": moves(&finding.moves),
            "more_moves": finding.more_moves,
            "definitions": super::definitions(finding.fix.iter().flat_map(|fix| &fix.definitions)),
        });
        Entry { about, cells: &entry.cells }
    });
    Report {
        headlines: super::overview::headlines(&audit.concern.headlines),
        findings: findings.collect(),
        dismissed: audit.dismissed,
        unexamined: &audit.unexamined,
    }
}

pub fn baseline(baseline: &NewBaseline) -> Json {
    let invariants = list(
        &baseline.invariants,
        |i| json!({"invariant": i.sentence, "cells": i.address, "rule": i.rule}),
    );
    json!({"invariants": invariants, "versions": baseline.versions})
}

pub fn baseline_check(check: &BaselineCheck) -> Json {
    json!({
        "violations": list(&check.violations, |v| {
            json!({"invariant": v.invariant.sentence, "rule": v.invariant.rule, "cells": v.cells})
        }),
        "changes": list(&check.changes, |change| {
            json!({"kind": change.kind, "sentence": change.sentence, "cells": change.cells,
                   "from": content(&change.from), "to": content(&change.to),
                   "moves": change.more_moves.map(|_| moves(&change.moves)),
                   "more_moves": change.more_moves})
        }),
        "headline_moves": moves(&check.headlines),
    "checked": check.checked,
        "lost": check.lost,
        "unknown": check.unknown,
        "tally": check.tally(),
    })
}
