//! The record of a sign-off. It is kept as finished text, so that nothing that happens later can change it.
//!
//! It is part of the database and of the tests file.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Fact, Facts, Signature};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Preparer,
    /// Somebody else, who signs what a preparer has signed.
    Reviewer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The version of Crossfoot that made it, and the workbook's name.
    pub version: String,
    pub workbook: String,
    pub role: Role,
    pub by: Signature,
    /// On a reviewer's record.
    pub prepared_by: Option<Signature>,
    pub note: Option<String>,
    /// Why it was signed though a check failed.
    pub reason: Option<String>,
    pub file_sha256: Option<String>,
    pub contents_sha256: String,
    pub account: Account,
    /// The digest of each statement that stood, and its words.
    pub statements: Vec<(String, String)>,
}

/// How a review stands at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Account {
    /// The title and the value of each.
    pub headlines: Vec<(String, String)>,
    pub are_headlines_named: bool,
    pub outcome: Outcome,
    pub verdict: String,
    pub open: Vec<Listing>,
    pub checked: Vec<Listing>,
    pub unchecked: Vec<Listing>,
    pub accepted: Vec<Listing>,
    pub changed: Vec<Listing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Every check passed, and no warning is open.
    Clear,
    Incomplete,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub heading: String,
    pub columns: Vec<String>,
    /// The first rows, and how many there are in all.
    pub rows: Vec<Vec<String>>,
    pub total: usize,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Preparer => "preparer",
            Self::Reviewer => "reviewer",
        }
    }
}

impl Record {
    /// "Signed off by Finance, 2026-03-31 17:05, as reviewer. Prepared by Payroll, 2026-03-30 09:12."
    pub fn sentence(&self) -> String {
        let prepared =
            self.prepared_by.as_ref().map(|by| format!(" Prepared by {by}.")).unwrap_or_default();
        format!("Signed off by {}, as {}.{prepared}", self.by, self.role.word())
    }
}

impl Facts {
    /// The oldest first.
    pub fn records(&self) -> Vec<&Record> {
        let records = self.iter().filter_map(|(_, fact)| {
            if let Fact::Record(record) = fact { Some(&**record) } else { None }
        });
        let mut records: Vec<_> = records.collect();
        records.sort_by_key(|record| record.by.instant());
        records
    }

    /// That of the last sign-off. One from before records were kept has none.
    pub fn record_of_sign_off(&self) -> Option<&Record> {
        let signed = self.sign_off()?;
        self.records().into_iter().rfind(|record| record.by == signed.by)
    }
}
