//! Reads workbook files, which are recognised by their content.

mod binary;
mod error;
mod ods;
mod package;
mod write;
pub(crate) mod xlsx;
mod xml;

use std::io::ErrorKind;
use std::path::Path;

pub use error::{OpenError, ReadError};
pub use write::{
    NewSheet, WriteError, check_typing, check_writable, with_lines, with_new_sheet, write_copy,
};

use crate::layout::slots_for;
use crate::{Area, Cell, MANUAL_CALCULATION, MAX_SLOTS, Workbook, library};
use package::{CONTENT_TYPES, Package};

/// No file may unpack to more bytes than this.
const MAX_UNPACKED: u64 = 1 << 30;

const ZIP_SIGNATURE: &[u8] = b"PK";
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// Also .xlsm and the templates. Only these can be written back.
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

impl FileFormat {
    /// What the bytes are, or why they are no workbook.
    pub fn of(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.is_empty() {
            Err(ReadError::Empty)
        } else if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
            Self::of_compound_file(bytes)
        } else if bytes.starts_with(ZIP_SIGNATURE) && bytes.get(2).is_some_and(|&byte| byte < 8) {
            Self::of_package(&mut Package::open(bytes)?)
        } else {
            Err(error::describe_other(bytes))
        }
    }

    fn of_compound_file(bytes: &[u8]) -> Result<Self, ReadError> {
        let has_stream = |name: &str| {
            let wide: Vec<u8> = name.bytes().chain([0]).flat_map(|byte| [byte, 0]).collect();
            // Directory entries are 128 bytes long and begin with their name.
            bytes.chunks(128).any(|entry| entry.starts_with(&wide))
        };
        if has_stream("EncryptedPackage") {
            Err(ReadError::PasswordProtected)
        } else if has_stream("WordDocument") && !has_stream("Workbook") {
            Err(ReadError::NotAWorkbook("a Word document"))
        } else {
            Ok(Self::Xls)
        }
    }

    fn of_package(package: &mut Package) -> Result<Self, ReadError> {
        if let Some(kind) = package.text("mimetype")? {
            let manifest = package.text("META-INF/manifest.xml")?.unwrap_or_default();
            return match kind.contains("opendocument.spreadsheet") {
                true if manifest.contains("encryption-data") => Err(ReadError::PasswordProtected),
                true => Ok(Self::Ods),
                false => Err(ReadError::NotAWorkbook("a document of another kind")),
            };
        }
        match package.main_part()? {
            Some(part) if part.ends_with(".bin") => Ok(Self::Xlsb),
            Some(part) if part.starts_with("word/") => {
                Err(ReadError::NotAWorkbook("a Word document"))
            }
            Some(part) if part.starts_with("ppt/") => {
                Err(ReadError::NotAWorkbook("a PowerPoint presentation"))
            }
            Some(_) => Ok(Self::Xlsx),
            None => Err(ReadError::NotAWorkbook("a zip archive")),
        }
    }
}

/// The ending, without its dot, under which Excel opens these bytes. It refuses a workbook with
/// macros that is called .xlsx, and the reverse.
pub fn file_ending(bytes: &[u8]) -> Result<&'static str, ReadError> {
    const BY_CONTENT_TYPE: [(&str, &str); 4] = [
        ("sheet.macroenabled.main+xml", "xlsm"),
        ("spreadsheetml.template.main+xml", "xltx"),
        ("template.macroenabled.main+xml", "xltm"),
        ("addin.macroenabled.main+xml", "xlam"),
    ];
    Ok(match FileFormat::of(bytes)? {
        FileFormat::Xls => "xls",
        FileFormat::Xlsb => "xlsb",
        FileFormat::Ods => "ods",
        FileFormat::Xlsx => {
            let types = Package::open(bytes)?.text(CONTENT_TYPES)?.unwrap_or_default();
            let types = types.to_ascii_lowercase();
            let found = BY_CONTENT_TYPE.iter().find(|(kind, _)| types.contains(kind));
            found.map_or("xlsx", |(_, ending)| ending)
        }
    })
}

/// Reads an .xlsx, .xlsm, .xlsb, .xls or .ods file.
pub fn read(bytes: &[u8]) -> Result<Workbook, ReadError> {
    let format = FileFormat::of(bytes)?;
    let mut book = match format {
        FileFormat::Xlsx => xlsx::read(&mut Package::open(bytes)?)?,
        FileFormat::Xls => library::read(bytes, FileFormat::Xls)?,
        zipped => {
            Package::open(bytes)?.check_unpacked_size()?;
            library::read(bytes, zipped)?
        }
    };
    match format {
        FileFormat::Xls => binary::complete_xls(&mut book, bytes)?,
        FileFormat::Xlsb => binary::complete_xlsb(&mut book, &mut Package::open(bytes)?)?,
        FileFormat::Ods => ods::complete(&mut book, &mut Package::open(bytes)?)?,
        FileFormat::Xlsx => {}
    }
    if book.sheets.is_empty() {
        return Err(ReadError::damaged("it has no sheets"));
    }
    let unsaved = |cell: Cell| book.value(cell).is_blank();
    if book.formula_id_count() > 0 && book.formula_cells().all(unsaved) {
        let reason = "the program that wrote the file saved no results";
        book.settings.stale_because = Some(reason.to_owned());
    }
    Ok(book)
}

/// [`read`] for the file at `path`, which also gives its bytes.
pub fn open(path: &Path) -> Result<(Workbook, Vec<u8>), OpenError> {
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => ReadError::Missing,
        _ if path.is_dir() => ReadError::NotAWorkbook("a folder"),
        _ => ReadError::Unreadable(error.to_string()),
    });
    let opened = bytes.and_then(|bytes| Ok((read(&bytes)?, bytes)));
    opened.map_err(|cause| OpenError { path: path.to_owned(), cause })
}

/// Declares the blocks that array formulas fill, once all cells are stored.
pub(crate) fn set_arrays(book: &mut Workbook, arrays: &[Area]) -> Result<(), ReadError> {
    let blocks = || arrays.iter().copied().filter(|area| !area.is_cell());
    let claimed: u64 = blocks().map(slots_for).sum();
    if claimed > 0 && claimed + book.layout().slot_count() as u64 > MAX_SLOTS {
        return Err(ReadError::TooManyCells);
    }
    blocks().for_each(|area| book.set_array(area));
    Ok(())
}
