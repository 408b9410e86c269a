//! The earlier versions of an uploaded workbook, each with the edits and facts that it had.

use rusqlite::{Connection, OptionalExtension, params};

use super::{StoredVersion, from_json};
use crate::error::{Error, Result};
use crate::facts::{Entry, FactId, Facts};
use crate::live::Saved;

/// Copies from this number on are kept only to undo a change of rows or columns. They are not
/// among the versions that a user sees.
const FIRST_UNDO_POINT: u32 = 1 << 30;

/// Each holds a whole file.
const UNDO_POINTS_KEPT: u32 = 20;

pub fn next_undo_point(db: &Connection, id: &str) -> Result<u32> {
    let sql =
        "SELECT coalesce(max(number) + 1, ?2) FROM versions WHERE session = ?1 AND number >= ?2";
    Ok(db.query_row(sql, params![id, FIRST_UNDO_POINT], |row| row.get(0))?)
}

/// Copies what is stored of the session into version `number`.
pub fn keep(db: &Connection, id: &str, number: u32, ended: &str) -> Result<()> {
    let sql = "INSERT INTO versions SELECT ?1, ?2, ?3, bytes,
        (SELECT json_group_array(body ORDER BY number) FROM edits WHERE session = ?1),
        (SELECT json_group_array(json_array(id, retired, body)) FROM facts WHERE session = ?1)
        FROM sources WHERE session = ?1";
    db.execute(sql, params![id, number, ended])?;
    let sql = "DELETE FROM versions WHERE session = ? AND number BETWEEN ? AND ?";
    db.execute(sql, params![id, FIRST_UNDO_POINT, number.saturating_sub(UNDO_POINTS_KEPT)])?;
    Ok(())
}

/// Puts version `number` back in place of what is stored of the session.
pub fn reinstate(db: &Connection, id: &str, number: u32) -> Result<()> {
    db.execute("DELETE FROM edits WHERE session = ?", [id])?;
    db.execute("DELETE FROM facts WHERE session = ?", [id])?;
    for sql in [
        "INSERT OR REPLACE INTO sources SELECT session, bytes FROM versions
         WHERE session = ?1 AND number = ?2",
        "INSERT INTO edits (session, body) SELECT session, value FROM versions, json_each(edits)
         WHERE session = ?1 AND number = ?2 ORDER BY key",
        "INSERT INTO facts SELECT session, value ->> 0, value ->> 1, value ->> 2
         FROM versions, json_each(facts) WHERE session = ?1 AND number = ?2",
        "DELETE FROM versions WHERE session = ?1 AND number = ?2",
    ] {
        db.execute(sql, params![id, number])?;
    }
    Ok(())
}

pub fn list(db: &Connection, id: &str) -> Result<Vec<StoredVersion>> {
    let sql = "SELECT number, ended, json_array_length(edits) FROM versions WHERE session = ?
               AND number < ? ORDER BY number DESC";
    let mut statement = db.prepare(sql)?;
    let rows = statement.query_map(params![id, FIRST_UNDO_POINT], |row| {
        Ok(StoredVersion { number: row.get(0)?, ended: row.get(1)?, edits: row.get(2)? })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

pub fn load(db: &Connection, present: Saved, number: u32) -> Result<Saved> {
    let sql = "SELECT bytes, edits, facts FROM versions WHERE session = ? AND number = ?";
    let row = db.query_row(sql, params![present.header.id, number], |row| {
        Ok((row.get(0)?, row.get(1)?, row.get(2)?))
    });
    let (source, edits, facts) = row.optional()?.ok_or_else(|| Error::not_found("version"))?;
    let edits =
        from_json::<Vec<String>>(edits)?.into_iter().map(from_json).collect::<Result<_>>()?;
    let entry = |(id, retired, body): (FactId, u8, String)| {
        Ok((id, Entry { retired: retired == 1, fact: from_json(body)? }))
    };
    let entries = from_json::<Vec<_>>(facts)?.into_iter().map(entry).collect::<Result<_>>()?;
    Ok(Saved { source, edits, facts: Facts::restored(entries, present.facts.last_id()), ..present })
}
