//! Sessions in SQLite. A change is acknowledged only after its transaction is on disk.

mod backups;
mod fingerprints;
mod versions;

use std::collections::BTreeMap;
use std::path::Path;

use crossfoot_workbook::Content;
use rusqlite::{Connection, OptionalExtension, params};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::facts::{Entry, Facts};
use crate::live::{Archived, Header, Saved, Unsaved};
use crate::wire::{Host, SessionEntry};

/// Append only. SQLite's `user_version` counts how many have run.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../schema/1.sql")),
    M::up(include_str!("../schema/2.sql")),
    M::up(include_str!("../schema/3.sql")),
];

pub struct Store(Connection);

/// A version that was put aside.
pub struct StoredVersion {
    pub number: u32,
    /// When, as in RFC 3339.
    pub ended: String,
    pub edits: u32,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        Self::migrated(path, MIGRATIONS).map_err(|error| error.at(path.display()))
    }

    fn migrated(path: &Path, migrations: &[M]) -> Result<Self> {
        let mut db = Connection::open(path)?;
        let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let known = migrations.len() as u32;
        if version > known {
            return Err(Error::storage(format!(
                "it has format version {version}, and this Crossfoot reads up to {known}"
            )));
        }
        if (1..known).contains(&version) {
            backups::make(&db, path, version)?;
        }
        // On macOS a plain fsync leaves the data in the disk's own cache.
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA checkpoint_fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
        Migrations::from_slice(migrations).to_latest(&mut db).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Error::storage(other),
        })?;
        Ok(Self(db))
    }

    pub fn list(&self) -> Result<Vec<SessionEntry>> {
        let sql = r#"SELECT id, name, in_excel, updated,
            (SELECT count(*) FROM facts WHERE session = sessions.id AND NOT retired AND body LIKE '{"check":%'),
            NOT in_excel AND EXISTS (SELECT 1 FROM edits WHERE session = sessions.id)
            FROM sessions ORDER BY updated DESC, rowid DESC"#;
        let mut statement = self.0.prepare(sql)?;
        let rows = statement.query_map([], |row| {
            let (host, updated) = (host(row.get(2)?), row.get(3)?);
            let (tests, edited) = (row.get(4)?, row.get(5)?);
            Ok(SessionEntry { id: row.get(0)?, name: row.get(1)?, host, updated, tests, edited })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The latest session of the Excel workbook at `location`.
    pub fn at_location(&self, location: &str) -> Result<Option<String>> {
        let sql = "SELECT id FROM sessions WHERE location = ? ORDER BY updated DESC, rowid DESC";
        Ok(self.0.query_row(sql, [location], |row| row.get(0)).optional()?)
    }

    pub fn load(&self, id: &str) -> Result<Option<Saved>> {
        let sql =
            "SELECT name, in_excel, location, locale, revision, last_fact, bytes, shading_digest, proved
                   FROM sessions JOIN sources ON session = id WHERE id = ?";
        let found = self.0.query_row(sql, [id], |row| {
            let header = Header {
                id: id.to_owned(),
                name: row.get(0)?,
                host: host(row.get(1)?),
                location: row.get(2)?,
                locale: row.get(3)?,
                revision: row.get::<_, i64>(4)? as u64,
                shading_digest: row.get(7)?,
                // They only say where to look for proofs.
                proved: from_json(row.get(8)?).unwrap_or_default(),
            };
            Ok((header, row.get::<_, i64>(5)? as u64, row.get(6)?))
        });
        let Some((header, last_fact, source)) = found.optional()? else { return Ok(None) };

        let mut edits =
            self.0.prepare("SELECT body FROM edits WHERE session = ? ORDER BY number")?;
        let edits =
            edits.query_and_then([id], |row| from_json(row.get(0)?))?.collect::<Result<_>>()?;
        let mut facts = self.0.prepare("SELECT id, retired, body FROM facts WHERE session = ?")?;
        let entries = facts.query_and_then([id], |row| {
            let entry = Entry { retired: row.get(1)?, fact: from_json(row.get(2)?)? };
            Ok((row.get::<_, i64>(0)? as u64, entry))
        })?;
        let facts = Facts::restored(entries.collect::<Result<BTreeMap<_, _>>>()?, last_fact);
        Ok(Some(Saved { header, source, edits, facts }))
    }

    pub fn save(&mut self, unsaved: Unsaved) -> Result<()> {
        let Header { id, name, host, location, locale, revision, shading_digest, proved } =
            unsaved.header;
        let db = self.0.transaction()?;
        db.execute(
            "INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, unixepoch(), ?9)
             ON CONFLICT (id) DO UPDATE SET name = ?2, location = ?4, locale = ?5, revision = ?6,
                 last_fact = ?7, shading_digest = ?8, proved = ?9, updated = unixepoch()",
            params![
                id,
                name,
                *host == Host::Excel,
                location,
                locale,
                *revision as i64,
                unsaved.last_fact as i64,
                shading_digest,
                to_json(proved)?
            ],
        )?;
        match &unsaved.archived {
            Some(Archived::Kept { number, ended }) => versions::keep(&db, id, *number, ended)?,
            Some(Archived::Reinstated { number }) => versions::reinstate(&db, id, *number)?,
            None => {}
        }
        let mut edited = unsaved.edits.iter().flat_map(|edit| &edit.cells);
        if unsaved.source.is_some()
            || unsaved.archived.is_some()
            || edited.any(|it| matches!(it.content, Content::Formula(_)))
        {
            db.execute("DELETE FROM fingerprints WHERE session = ?", [id])?;
        }
        if let Some(source) = unsaved.source {
            db.execute("DELETE FROM edits WHERE session = ?", [id])?;
            db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?)", params![id, source])?;
        }
        for edit in &unsaved.edits {
            db.execute("INSERT INTO edits (session, body) VALUES (?, ?)", [id, &to_json(edit)?])?;
        }
        for (fact, entry) in unsaved.facts {
            match entry {
                Some(entry) => db
                    .prepare_cached("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)")?
                    .execute(params![id, fact as i64, entry.retired, to_json(&entry.fact)?])?,
                None => db
                    .prepare_cached("DELETE FROM facts WHERE session = ? AND id = ?")?
                    .execute(params![id, fact as i64])?,
            };
        }
        Ok(db.commit()?)
    }

    /// The latest first.
    pub fn versions(&self, id: &str) -> Result<Vec<StoredVersion>> {
        versions::list(&self.0, id)
    }

    /// The number under which to keep the session for undo alone.
    pub fn next_undo_point(&self, id: &str) -> Result<u32> {
        versions::next_undo_point(&self.0, id)
    }

    /// The session as it was when this version was put aside.
    pub fn load_version(&self, id: &str, number: u32) -> Result<Saved> {
        let present = self.load(id)?.ok_or_else(|| Error::not_found("session"))?;
        versions::load(&self.0, present, number)
    }

    /// Whether there was such a session.
    pub fn delete(&self, id: &str) -> Result<bool> {
        let existed = self.0.execute("DELETE FROM sessions WHERE id = ?", [id])? > 0;
        // The freed pages are overwritten, but the log would still hold their old contents.
        self.0.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        self.0
            .path()
            .iter()
            .try_for_each(|path| backups::erase_from(Path::new(path), MIGRATIONS.len(), id))?;
        Ok(existed)
    }
}

fn host(in_excel: bool) -> Host {
    if in_excel { Host::Excel } else { Host::Browser }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::storage)
}

fn from_json<T: DeserializeOwned>(text: String) -> Result<T> {
    serde_json::from_str(&text).map_err(Error::storage)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_database_is_refused_by_its_version() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("db");
        Store::open(&path).unwrap().0.pragma_update(None, "user_version", 99).unwrap();
        let complaint = Store::open(&path).err().unwrap().to_string();
        assert!(complaint.contains("format version 99"), "{complaint}");
    }

    /// A database of the present version with one session, and what a later Crossfoot makes of it.
    fn migrate(path: &Path, step: &str) -> Result<Store> {
        let row = "INSERT INTO sessions VALUES ('s', 'Pay.xlsx', 0, NULL, NULL, 1, 0, 0, 0, '[]')";
        Store::open(path)?.0.execute(row, [])?;
        Store::migrated(path, &[MIGRATIONS, &[M::up(step)]].concat())
    }

    fn names(store: &Store) -> Vec<String> {
        store.list().unwrap().into_iter().map(|entry| entry.name).collect()
    }

    #[test]
    fn an_older_database_is_backed_up_before_it_is_migrated() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("db");
        let migrated = migrate(&path, "UPDATE sessions SET name = upper(name)").unwrap();
        assert_eq!(names(&migrated), ["PAY.XLSX"]);
        let backup = path.with_added_extension(format!("v{}", MIGRATIONS.len()));
        assert_eq!(names(&Store::open(&backup).unwrap()), ["Pay.xlsx"]);
    }

    #[test]
    fn a_full_disk_and_a_read_only_database_are_named() {
        let folder = tempfile::tempdir().unwrap();
        let Store(db) = Store::open(&folder.path().join("db")).unwrap();
        let complaint = |pragma: &str| {
            db.execute_batch(pragma).unwrap();
            let row = "INSERT INTO sessions VALUES ('s', hex(zeroblob(99999)), 0, NULL, NULL, 1, 0, 0, 0, '')";
            Error::from(db.execute(row, []).unwrap_err()).to_string()
        };
        assert!(complaint("PRAGMA max_page_count = 1").contains("the disk is full"));
        assert!(complaint("PRAGMA query_only = ON").contains("it is read-only"));
    }

    #[test]
    fn commits_reach_the_disk_itself_on_macos() {
        let folder = tempfile::tempdir().unwrap();
        let Store(db) = Store::open(&folder.path().join("db")).unwrap();
        assert!(db.pragma_query_value(None, "fullfsync", |row| row.get::<_, bool>(0)).unwrap());
    }

    #[test]
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("db");
        assert!(migrate(&path, "DELETE FROM sessions; DROP TABLE missing").is_err());
        assert_eq!(names(&Store::open(&path).unwrap()), ["Pay.xlsx"]);
    }
}
