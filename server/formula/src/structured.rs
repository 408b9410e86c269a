//! Structured references such as `Sales[[#Totals],[Net]]`.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableRef {
    /// `None` inside the table itself.
    pub table: Option<String>,
    pub rows: TableRows,
    /// The first and last column; `None` for all of them.
    pub columns: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableRows {
    Data,
    All,
    Headers,
    Totals,
    HeadersAndData,
    DataAndTotals,
    ThisRow,
}

impl TableRef {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (table, inner) = text.strip_suffix(']')?.split_once('[')?;
        let mut specifiers = Vec::new();
        let inner = match inner.trim_start().strip_prefix('@') {
            Some(rest) => {
                specifiers.push("#this row".to_owned());
                rest
            }
            None => inner,
        };
        let mut columns = Vec::new();
        for item in items(inner) {
            if item.starts_with('#') {
                specifiers.push(item.to_lowercase());
            } else {
                columns.push(unescape(item));
            }
        }
        let specifiers: Vec<&str> = specifiers.iter().map(|item| item.trim()).collect();
        let rows = match specifiers[..] {
            [] | ["#data"] => TableRows::Data,
            ["#all"] => TableRows::All,
            ["#headers"] => TableRows::Headers,
            ["#totals"] => TableRows::Totals,
            ["#headers", "#data"] => TableRows::HeadersAndData,
            ["#data", "#totals"] => TableRows::DataAndTotals,
            ["#this row"] => TableRows::ThisRow,
            _ => return None,
        };
        let columns = match &columns[..] {
            [] => None,
            [only] => Some((only.clone(), only.clone())),
            [first, last] => Some((first.clone(), last.clone())),
            _ => return None,
        };
        Some(Self { table: (!table.is_empty()).then(|| table.to_owned()), rows, columns })
    }
}

/// The bracketed items of `inner`, or `inner` itself when it has no brackets.
fn items(inner: &str) -> Vec<&str> {
    if !inner.trim_start().starts_with('[') {
        return if inner.is_empty() { Vec::new() } else { vec![inner] };
    }
    let (mut found, mut start, mut escaped) = (Vec::new(), 0, false);
    for (at, c) in inner.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\'' => escaped = true,
            '[' => start = at + 1,
            ']' => found.push(&inner[start..at]),
            _ => {}
        }
    }
    found
}

fn unescape(name: &str) -> String {
    let mut chars = name.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\'' { chars.next() } else { Some(c) }))
        .collect()
}

fn escape(name: &str) -> String {
    let special = |c: char| "[]#'@".contains(c);
    name.chars().flat_map(|c| special(c).then_some('\'').into_iter().chain([c])).collect()
}

impl fmt::Display for TableRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = match self.rows {
            TableRows::Data => "[#Data]",
            TableRows::All => "[#All]",
            TableRows::Headers => "[#Headers]",
            TableRows::Totals => "[#Totals]",
            TableRows::HeadersAndData => "[#Headers],[#Data]",
            TableRows::DataAndTotals => "[#Data],[#Totals]",
            TableRows::ThisRow => "[#This Row]",
        };
        write!(f, "{}[{rows}", self.table.as_deref().unwrap_or_default())?;
        match &self.columns {
            Some((first, last)) if first == last => write!(f, ",[{}]]", escape(first)),
            Some((first, last)) => write!(f, ",[{}]:[{}]]", escape(first), escape(last)),
            None => f.write_str("]"),
        }
    }
}
