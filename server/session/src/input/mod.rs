//! What comes in: typed values, arguments, files, and workbooks that Excel posts.

pub mod arguments;
mod book_file;
pub mod figures;
pub mod invariant;
pub mod posted;
pub mod series;
pub mod typed;

pub use book_file::{BookFile, file_name, read_workbook, today};
pub use typed::{Locale, Reader};
