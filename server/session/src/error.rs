//! Failures, each with a code for programs and a sentence for the user.

use crossfoot_workbook::AddressError;

use crate::wire::ProblemCode;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: ProblemCode,
    message: String,
}

impl Error {
    pub fn new(code: ProblemCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn internal() -> Self {
        Self::new(ProblemCode::Internal, "Crossfoot hit a fault of its own. Your marks are safe.")
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ProblemCode::Invalid, message)
    }

    pub(crate) fn not_found(what: &str) -> Self {
        Self::new(ProblemCode::NotFound, format!("There is no such {what}."))
    }

    pub(crate) fn storage(cause: impl std::fmt::Display) -> Self {
        Self::new(ProblemCode::Storage, format!("Crossfoot cannot use its database: {cause}"))
    }

    /// Says where the failure lies.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn code(&self) -> ProblemCode {
        self.code
    }
}

impl From<AddressError> for Error {
    fn from(error: AddressError) -> Self {
        Self::invalid(error.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::storage(error)
    }
}
