//! A1 references as written: which parts carry a `$`, and which sheet they name.

use std::fmt;

use crate::position::{MAX_COLUMNS, MAX_ROWS, Offset, Position, column_name};

/// A row or column, counted from zero, and whether it has a `$`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Coord {
    pub index: u32,
    pub absolute: bool,
}

/// One end of a reference. Whole columns have no row, and whole rows no column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corner {
    pub row: Option<Coord>,
    pub col: Option<Coord>,
}

/// `A1`, `$A$1:B9`, `A:C` or `1:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub first: Corner,
    pub last: Option<Corner>,
}

/// What stands before the `!`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Qualifier {
    /// Another workbook: its file name, or its number in the file's list of links.
    pub book: Option<String>,
    pub sheet: String,
    /// The far end of a 3-D reference.
    pub last_sheet: Option<String>,
}

impl Coord {
    pub const fn relative(index: u32) -> Self {
        Self { index, absolute: false }
    }

    fn copied(self, by: i32, limit: u32) -> Option<Self> {
        if self.absolute {
            return Some(self);
        }
        self.index.checked_add_signed(by).filter(|&index| index < limit).map(Self::relative)
    }
}

impl Corner {
    pub const fn relative(at: Position) -> Self {
        Self { row: Some(Coord::relative(at.row)), col: Some(Coord::relative(at.col)) }
    }

    fn copied(self, by: Offset) -> Option<Self> {
        let copy = |coord: Option<Coord>, by, limit| match coord {
            Some(coord) => coord.copied(by, limit).map(Some),
            None => Some(None),
        };
        Some(Self {
            row: copy(self.row, by.rows, MAX_ROWS)?,
            col: copy(self.col, by.cols, MAX_COLUMNS)?,
        })
    }

    /// The corner at the start of `text`, and its length.
    fn scan(text: &[u8]) -> Option<(Self, usize)> {
        let (col, col_length) = scan_coord(text, 3, 26, MAX_COLUMNS, |byte| {
            byte.is_ascii_alphabetic().then(|| byte.to_ascii_uppercase() - b'A' + 1)
        });
        let (row, row_length) = scan_coord(&text[col_length..], 7, 10, MAX_ROWS, |byte| {
            byte.is_ascii_digit().then(|| byte - b'0')
        });
        (col.is_some() || row.is_some()).then_some((Self { row, col }, col_length + row_length))
    }
}

/// The column or row at the start of `text`, and its length; zero if there is none.
#[inline]
fn scan_coord(
    text: &[u8],
    most_digits: usize,
    base: u32,
    limit: u32,
    digit: impl Fn(u8) -> Option<u8>,
) -> (Option<Coord>, usize) {
    let absolute = text.first() == Some(&b'$');
    let start = usize::from(absolute);
    let (mut number, mut end) = (0, start);
    while let Some(next) = text.get(end).and_then(|&byte| digit(byte)) {
        if end - start == most_digits {
            return (None, 0);
        }
        number = number * base + u32::from(next);
        end += 1;
    }
    if (1..=limit).contains(&number) {
        (Some(Coord { index: number - 1, absolute }), end)
    } else {
        (None, 0)
    }
}

impl Reference {
    pub const fn cell(at: Position) -> Self {
        Self { first: Corner::relative(at), last: None }
    }

    pub const fn range(first: Position, last: Position) -> Self {
        Self { first: Corner::relative(first), last: Some(Corner::relative(last)) }
    }

    /// Reads a whole text such as `$b$2` or `A:A`.
    pub fn parse(text: &str) -> Option<Self> {
        let (reference, length) = Self::scan(text.as_bytes(), |rest| rest.is_empty())?;
        (length == text.len()).then_some(reference)
    }

    /// The longest reference at the start of `text` whose remainder satisfies `ends`.
    pub(crate) fn scan(text: &[u8], ends: impl Fn(&[u8]) -> bool) -> Option<(Self, usize)> {
        let (first, length) = Corner::scan(text)?;
        if text.get(length) == Some(&b':')
            && let Some((last, more)) = Corner::scan(&text[length + 1..])
            && last.row.is_some() == first.row.is_some()
            && last.col.is_some() == first.col.is_some()
            && ends(&text[length + 1 + more..])
        {
            return Some((Self { first, last: Some(last) }, length + 1 + more));
        }
        (first.row.is_some() && first.col.is_some() && ends(&text[length..]))
            .then_some((Self { first, last: None }, length))
    }

    /// The top left and bottom right cells.
    pub fn bounds(&self) -> (Position, Position) {
        let last = self.last.unwrap_or(self.first);
        let extent = |a: Option<Coord>, b: Option<Coord>, limit: u32| match (a, b) {
            (Some(a), Some(b)) => (a.index.min(b.index), a.index.max(b.index)),
            _ => (0, limit - 1),
        };
        let (top, bottom) = extent(self.first.row, last.row, MAX_ROWS);
        let (left, right) = extent(self.first.col, last.col, MAX_COLUMNS);
        (Position::new(top, left), Position::new(bottom, right))
    }

    /// The reference after its formula is copied by `by`; `None` if it falls off the sheet.
    pub fn copied(&self, by: Offset) -> Option<Self> {
        let last = match self.last {
            Some(last) => Some(last.copied(by)?),
            None => None,
        };
        Some(Self { first: self.first.copied(by)?, last })
    }

    /// Writes the form that all copies share: R1C1, seen from `from`.
    pub(crate) fn write_r1c1(&self, from: Position, out: &mut String) {
        for (n, corner) in std::iter::once(self.first).chain(self.last).enumerate() {
            if n > 0 {
                out.push(':');
            }
            for (letter, coord, origin) in
                [('R', corner.row, from.row), ('C', corner.col, from.col)]
            {
                let Some(coord) = coord else { continue };
                out.push(letter);
                if coord.absolute {
                    push_digits(coord.index + 1, out);
                } else {
                    out.push_str(if coord.index < origin { "[-" } else { "[" });
                    push_digits(coord.index.abs_diff(origin), out);
                    out.push(']');
                }
            }
        }
    }
}

/// Runs for every reference of every cell on opening, where `write!` is measurably slower.
fn push_digits(number: u32, out: &mut String) {
    if number >= 10 {
        push_digits(number / 10, out);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

impl fmt::Display for Corner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dollar = |coord: Coord| if coord.absolute { "$" } else { "" };
        if let Some(col) = self.col {
            write!(f, "{}{}", dollar(col), column_name(col.index))?;
        }
        if let Some(row) = self.row {
            write!(f, "{}{}", dollar(row), row.index + 1)?;
        }
        Ok(())
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            Some(last) => write!(f, "{}:{last}", self.first),
            None => self.first.fmt(f),
        }
    }
}

impl Qualifier {
    /// Reads `Sheet1`, `'Q1 Sales'`, `Jan:Mar` or `'C:\[Book.xlsx]Sheet1'`.
    pub(crate) fn parse(text: &str) -> Self {
        let plain = match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Some(inner) => inner.replace("''", "'"),
            None => text.to_owned(),
        };
        let (book, sheets) = match plain.rsplit_once(']') {
            Some((book, sheets)) => (Some(book.replacen('[', "", 1)), sheets),
            None => (None, plain.as_str()),
        };
        let (sheet, last_sheet) = match sheets.split_once(':') {
            Some((first, last)) => (first, Some(last.to_owned())),
            None => (sheets, None),
        };
        Self { book, sheet: sheet.to_owned(), last_sheet }
    }
}

impl fmt::Display for Qualifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let book = self.book.as_ref().map(|book| format!("[{book}]")).unwrap_or_default();
        let last = self.last_sheet.as_ref().map(|last| format!(":{last}")).unwrap_or_default();
        let whole = format!("{book}{}{last}", self.sheet);
        let mut sheets = std::iter::once(&self.sheet).chain(&self.last_sheet);
        if sheets.any(|sheet| needs_quotes(sheet)) || !book.is_empty() {
            write!(f, "'{}'!", whole.replace('\'', "''"))
        } else {
            write!(f, "{whole}!")
        }
    }
}

/// A sheet's name as a formula must spell it.
pub fn quote_sheet(name: &str) -> String {
    if needs_quotes(name) { format!("'{}'", name.replace('\'', "''")) } else { name.to_owned() }
}

fn needs_quotes(name: &str) -> bool {
    let looks_like_r1c1 = name.chars().all(|c| matches!(c, 'R' | 'r' | 'C' | 'c' | '0'..='9'));
    looks_like_r1c1
        || name.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
        || Reference::parse(name).is_some()
}
