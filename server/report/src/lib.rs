//! Results as terminal text, JSON, HTML, JUnit and SARIF.
//!
//! A user's text stays text in all of them.

mod books_page;
mod diff_page;
mod heat_map;
mod html;
pub mod json;
mod junit;
mod markup;
mod overview_page;
mod record_page;
mod sarif;
pub mod text;

pub use books_page::{audits_html, overviews_html, test_runs_html};
pub use diff_page::diff_html;
pub use html::html;
pub use junit::junit;
pub use overview_page::overview_html;
pub use record_page::record_html;
pub use sarif::sarif;
