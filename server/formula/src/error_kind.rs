//! Excel's error values.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ErrorKind {
    Null,
    Div0,
    Value,
    Ref,
    Name,
    Num,
    NA,
    GettingData,
    Spill,
    Connect,
    Blocked,
    Unknown,
    Field,
    Calc,
    Busy,
}

const SPELLINGS: [(ErrorKind, &str); 15] = [
    (ErrorKind::Null, "#NULL!"),
    (ErrorKind::Div0, "#DIV/0!"),
    (ErrorKind::Value, "#VALUE!"),
    (ErrorKind::Ref, "#REF!"),
    (ErrorKind::Name, "#NAME?"),
    (ErrorKind::Num, "#NUM!"),
    (ErrorKind::NA, "#N/A"),
    (ErrorKind::GettingData, "#GETTING_DATA"),
    (ErrorKind::Spill, "#SPILL!"),
    (ErrorKind::Connect, "#CONNECT!"),
    (ErrorKind::Blocked, "#BLOCKED!"),
    (ErrorKind::Unknown, "#UNKNOWN!"),
    (ErrorKind::Field, "#FIELD!"),
    (ErrorKind::Calc, "#CALC!"),
    (ErrorKind::Busy, "#BUSY!"),
];

impl ErrorKind {
    pub const fn as_str(self) -> &'static str {
        SPELLINGS[self as usize].1
    }

    /// The number that `ERROR.TYPE` gives.
    pub const fn code(self) -> u8 {
        self as u8 + 1
    }

    /// Reads `#N/A` and its kin, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        Self::at_start_of(text).filter(|kind| kind.as_str().len() == text.len())
    }

    pub(crate) fn at_start_of(text: &str) -> Option<Self> {
        let starts =
            |name: &str| text.get(..name.len()).is_some_and(|s| s.eq_ignore_ascii_case(name));
        SPELLINGS.iter().find(|(_, name)| starts(name)).map(|&(kind, _)| kind)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
