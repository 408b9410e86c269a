//! The manifest of one install.

use std::path::Path;

use quick_xml::escape::escape;

/// Office ties the settings stored in a workbook to this id, so it never changes.
pub(crate) const ADDIN_ID: &str = "6f1d3c52-8a47-4e0b-9c35-d2b7a90e41f8";

/// The keyboard shortcuts, which the manifest expects at `/shortcuts.json`.
pub const SHORTCUTS: &str = include_str!("../shortcuts.json");

/// Excel on the web keeps its add-ins in the browser, where no installer can reach.
pub const WEB_STEPS: [&str; 3] = [
    "Open a workbook and choose Home > Add-ins > More Add-ins > My Add-ins > Upload My Add-in.",
    "Choose the manifest. It holds your token, so do not share it.",
    "If the browser asks to reach devices on your local network, allow it.",
];

/// The manifest for a service on this port. It holds the token, so only the user should read it.
pub fn manifest(port: u16, token: &str) -> String {
    include_str!("../manifest.xml")
        .replace("{id}", ADDIN_ID)
        .replace("{origin}", &format!("https://localhost:{port}"))
        .replace("{token}", &escape(token))
}

/// How to load the add-in by hand on each system. `serve` is the command that starts the service.
pub fn sideloading_steps(manifest: &Path, authority: &Path, serve: &str) -> String {
    let (manifest, authority) = (manifest.display(), authority.display());
    format!(
        r#"Wrote {manifest}
It holds your token, so do not share it. `crossfoot install` does steps 1 to 3 for you.

1. Have your system trust the certificate for localhost.
     Windows  certutil -user -addstore Root "{authority}"
     macOS    security add-trusted-cert -r trustRoot -k ~/Library/Keychains/login.keychain-db "{authority}"
     Linux    import {authority} as an authority in your browser's certificate settings

2. Give Excel the manifest, then restart Excel.
     Windows  reg add HKCU\SOFTWARE\Microsoft\Office\16.0\Wef\Developer /v {ADDIN_ID} /d "{manifest}"
     macOS    copy it into ~/Library/Containers/com.microsoft.Excel/Data/Documents/wef (create the folder)
     Web      Home > Add-ins > More Add-ins > My Add-ins > Upload My Add-in

3. Start the service and leave it running.
     {serve}

4. In Excel, choose Crossfoot under Home > Add-ins, then "Test workbook" on the Home tab.
"#
    )
}
