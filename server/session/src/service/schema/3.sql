-- What tells the workbooks with the same formulas, as a JSON list of hashes. A row is worked out
-- when it is first needed, and deleted when the formulas may have changed.
CREATE TABLE fingerprints (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    hashes TEXT NOT NULL
) STRICT;
