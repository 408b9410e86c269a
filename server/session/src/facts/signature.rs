//! Who said something, and when.

use std::fmt;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::Clock;
use crate::stored::recorded::{Recorded, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub who: String,
    /// As in RFC 3339: `2026-03-31T17:05:09+02:00`.
    pub when: String,
}

/// Somebody has accepted the workbook as it was then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignOff {
    pub by: Signature,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Absent for a workbook that was open in Excel, or edited since it was uploaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_sha256: Option<String>,
    pub contents_sha256: String,
    /// The sign-off before this one, and what had changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Signature>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    pub workbook: Recorded,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    /// The date and seed under which the results in `workbook` were calculated, if any rest on those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
}

impl SignOff {
    /// One that names the other as the one before it is the later, whatever their clocks said.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let follows = |later: &Self, earlier: &Self| later.after.as_ref() == Some(&earlier.by);
        follows(other, self) || (!follows(self, other) && self.by.instant() < other.by.instant())
    }
}

impl Signature {
    pub fn now(who: String) -> Self {
        let now = OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc());
        let when = now.truncate_to_second().format(&Rfc3339).unwrap_or_default();
        Self { who, when }
    }

    pub(super) fn instant(&self) -> Option<OffsetDateTime> {
        OffsetDateTime::parse(&self.when, &Rfc3339).ok()
    }

    pub fn is_same_day(&self, other: &Self) -> bool {
        self.when.get(..10) == other.when.get(..10)
    }

    pub fn days_after(&self, earlier: &Self) -> Option<i64> {
        Some((self.instant()? - earlier.instant()?).whole_days())
    }

    /// To the minute, by the signer's own clock.
    pub fn moment(&self) -> String {
        self.when.get(..16).unwrap_or(&self.when).replace('T', " ")
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.who, self.moment())
    }
}

/// The name of the account that Crossfoot runs under.
pub fn account() -> String {
    let mut names = ["USERNAME", "USER"].into_iter().filter_map(|key| std::env::var(key).ok());
    names.find(|name| !name.is_empty()).unwrap_or_else(|| "Unnamed".to_owned())
}
