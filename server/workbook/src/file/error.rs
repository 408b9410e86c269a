//! Why a file cannot be read, and what to do about it.

use std::fmt::Display;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("there is no such file; check the name and the folder")]
    Missing,
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
    #[error("the file is empty; save or copy the workbook again")]
    Empty,
    #[error(
        "the workbook is protected by a password; open it in Excel and save a copy without one \
         (File > Info > Protect Workbook > Encrypt with Password)"
    )]
    PasswordProtected,
    #[error(
        "this is a CSV or other text file, not a workbook, so it holds no formulas to test; use \
         the workbook that it was exported from, or save it from Excel as .xlsx"
    )]
    Text,
    #[error(
        "this is {0}, not a workbook; Crossfoot reads .xlsx, .xlsm, .xlsb, .xls and .ods files"
    )]
    NotAWorkbook(&'static str),
    #[error("this is {0}, not a workbook file; open it in Excel and save it as .xlsx")]
    NeedsConverting(&'static str),
    #[error("the workbook is damaged ({0}); open it in Excel, let it repair, and save a copy")]
    Damaged(String),
    #[error(
        "the workbook unpacks to more than the limit of 1 GB; save a copy without the sheets that \
         you do not need"
    )]
    TooLarge,
    #[error(
        "the workbook spreads over more than the limit of 33 million cells; save a copy without \
         the sheets that you do not need"
    )]
    TooManyCells,
}

/// A [`ReadError`] with the file that it is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct OpenError {
    pub path: PathBuf,
    pub cause: ReadError,
}

impl ReadError {
    pub(crate) fn damaged(detail: impl Display) -> Self {
        Self::Damaged(detail.to_string())
    }
}

impl From<quick_xml::Error> for ReadError {
    fn from(error: quick_xml::Error) -> Self {
        Self::damaged(error)
    }
}

/// Names a file that is neither a zip archive nor a compound file.
pub(super) fn describe_other(bytes: &[u8]) -> ReadError {
    const SIGNATURES: [(&[u8], &str); 4] = [
        (b"%PDF", "a PDF document"),
        (b"\x89PNG", "an image"),
        (b"\xFF\xD8\xFF", "an image"),
        (b"\x1F\x8B", "a gzip archive"),
    ];
    if let Some((_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return ReadError::NotAWorkbook(kind);
    }
    let head = &bytes[..bytes.len().min(4096)];
    let wide = head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF");
    if matches!(head, [9, 0 | 2 | 4, 4 | 6, 0, ..]) {
        return ReadError::NeedsConverting("a sheet from Excel 4 or earlier");
    }
    if !wide && head.iter().any(|byte| matches!(byte, 0..=8 | 14..=25)) {
        return ReadError::NotAWorkbook("a file of an unknown kind");
    }
    match String::from_utf8_lossy(head).trim_start_matches('\u{feff}').trim_start().chars().next() {
        Some('<') => ReadError::NeedsConverting("a web page or an XML file"),
        Some('{') => ReadError::NotAWorkbook("a JSON file"),
        _ => ReadError::Text,
    }
}
