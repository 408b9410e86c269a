//! The manifest of one install.

use quick_xml::escape::escape;

/// Office ties the settings stored in a workbook to this id, so it never changes.
pub const ADDIN_ID: &str = "6f1d3c52-8a47-4e0b-9c35-d2b7a90e41f8";

/// The manifest for a service on this port. It holds the token, so only the user should read it.
pub fn manifest(port: u16, token: &str) -> String {
    include_str!("../manifest.xml")
        .replace("{id}", ADDIN_ID)
        .replace("{origin}", &format!("https://localhost:{port}"))
        .replace("{token}", &escape(token))
}
