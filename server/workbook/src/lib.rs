//! The workbook model of Crossfoot, and reading and writing workbook files.
