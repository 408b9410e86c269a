//! The fingerprints of the reviewed workbooks, so that finding one's like does not load them all.

use crossfoot_analysis::diff::Fingerprint;
use rusqlite::params;

use super::{Store, from_json, to_json};
use crate::error::Result;
use crate::wire::Predecessor;

/// A period's workbook is looked for among so many of the latest reviews.
const MOST_COMPARED: u32 = 200;

impl Store {
    /// The sessions of which something has been said, the latest first.
    pub fn reviewed(&self) -> Result<Vec<(Predecessor, Option<Fingerprint>)>> {
        let sql = r#"SELECT id, name, updated, hashes FROM sessions LEFT JOIN fingerprints ON session = id
            WHERE EXISTS (SELECT 1 FROM facts WHERE facts.session = sessions.id AND NOT retired
                AND substr(body, 3, 5) IN ('check', 'invar', 'headl', 'dismi', 'sign_'))
            ORDER BY updated DESC, sessions.rowid DESC LIMIT ?"#;
        let mut statement = self.0.prepare(sql)?;
        let rows = statement.query_and_then([MOST_COMPARED], |row| {
            let fingerprint =
                row.get::<_, Option<String>>(3)?.map(from_json).transpose()?.map(Fingerprint);
            Ok((
                Predecessor { id: row.get(0)?, name: row.get(1)?, updated: row.get(2)? },
                fingerprint,
            ))
        })?;
        rows.collect()
    }

    pub fn keep_fingerprint(&self, id: &str, fingerprint: &Fingerprint) -> Result<()> {
        self.0.execute(
            "INSERT OR REPLACE INTO fingerprints VALUES (?, ?)",
            params![id, to_json(&fingerprint.0)?],
        )?;
        Ok(())
    }
}
