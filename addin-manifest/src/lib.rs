//! What Excel needs in order to load the pane: the XML manifest, its icons and a certificate, and
//! the changes to each system that make Excel find and trust them.

mod certificate;
mod change;
mod check;
mod icons;
mod manifest;
mod systems;

pub use certificate::{Certificate, CertificateError, Particulars};
pub use change::{Change, Command, Machine};
pub use check::check;
pub use icons::icon;
pub use manifest::{SHORTCUTS, WEB_STEPS, manifest, sideloading_steps};
pub use systems::{Link, Setup, Step, System};
