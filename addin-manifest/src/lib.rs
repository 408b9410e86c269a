//! What Excel needs in order to load the pane: the XML manifest, its icons and a certificate.

mod certificate;
mod check;
mod icons;
mod manifest;

pub use certificate::{Certificate, CertificateError};
pub use check::check;
pub use icons::icon;
pub use manifest::{manifest, sideloading_steps};
