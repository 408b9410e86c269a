//! The manifest of one install.

use std::path::Path;

use quick_xml::escape::escape;

/// Office ties the settings stored in a workbook to this id, so it never changes.
const ADDIN_ID: &str = "6f1d3c52-8a47-4e0b-9c35-d2b7a90e41f8";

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
It holds your token, so do not share it.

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
