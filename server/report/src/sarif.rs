//! The audit as SARIF 2.1.0, for code-scanning dashboards.

use std::collections::HashMap;

use crossfoot_session::commands::audit::{Audit, AuditEntry, detectors};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::json::list;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// Each audit comes with the path of its workbook, as the command line named it.
pub fn sarif<'a>(audits: impl IntoIterator<Item = (&'a Audit, &'a str)>) -> String {
    let rules =
        list(detectors(), |(name, title)| json!({"id": name, "shortDescription": {"text": title}}));
    let driver = json!({"name": "Crossfoot", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let results: Vec<_> =
        audits.into_iter().flat_map(|(audit, path)| results(audit, path)).collect();
    let run = json!({"tool": {"driver": driver}, "results": results});
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn results(audit: &Audit, path: &str) -> Vec<serde_json::Value> {
    let (uri, mut seen) = (uri(path), HashMap::new());
    let result = |AuditEntry { finding, areas, .. }: &AuditEntry| {
        let effect = finding.effect.as_ref().map(|effect| format!(" {effect}")).unwrap_or_default();
        let cells = list(areas, |area| json!({"fullyQualifiedName": area, "kind": "element"}));
        let identity = format!("{}@{}", finding.rule, finding.cell.address);
        json!({
            "ruleId": finding.rule,
            "ruleIndex": detectors().position(|(name, _)| name == finding.rule),
            "level": finding.level,
            "message": {"text": plain(&format!("{}: {}{effect}", finding.title, finding.why))},
            // Dashboards want a line, and a workbook has none.
            "locations": [{
                "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}},
                "logicalLocations": cells,
            }],
            "partialFingerprints": {
                "cell/v1": identity,
                "primaryLocationLineHash": line_hash(&uri, &identity, &mut seen),
            },
        })
    };
    audit.findings.iter().map(result).collect()
}

/// In a message, square brackets make a link and curly ones a placeholder.
fn plain(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

/// GitHub tells alerts apart by this alone. Left to itself it would hash the first "line" of the
/// workbook, which is the same for every finding and changes at every save.
fn line_hash(uri: &str, identity: &str, seen: &mut HashMap<String, u32>) -> String {
    let occurrence = seen.entry(identity.to_owned()).and_modify(|n| *n += 1).or_insert(1);
    let digest = Sha256::digest(format!("{uri} {identity}"));
    let hex: String = digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    format!("{hex}:{occurrence}")
}

/// A relative path stays relative, so that a dashboard finds the file in the repository.
fn uri(path: &str) -> String {
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]);
    let is_windows = cfg!(windows) || has_drive || path.starts_with("\\\\");
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let spelt = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).into()
        }
        _ => format!("%{byte:02X}"),
    };
    let encoded = |text: &str| text.bytes().map(spelt).collect::<String>();
    match path.as_bytes() {
        _ if has_drive => format!("file:///{}{}", &path[..2], encoded(&path[2..])),
        [b'/', b'/', ..] if is_windows => format!("file:{}", encoded(&path)),
        [b'/', ..] => format!("file://{}", encoded(&path)),
        _ => encoded(path.trim_start_matches("./")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_the_uris_of_rfc_8089() {
        assert_eq!(uri(r"C:\My books\a.xlsx"), "file:///C:/My%20books/a.xlsx");
        assert_eq!(uri(r"\\server\share\a.xlsx"), "file://server/share/a.xlsx");
        assert_eq!(uri("/books/a#1.xlsx"), "file:///books/a%231.xlsx");
        assert_eq!(uri("./books/a:b.xlsx"), "books/a%3Ab.xlsx");
    }

    #[test]
    fn each_finding_has_a_hash_of_its_own_that_others_do_not_move() {
        let hashes = |uri, identities: &[&str]| -> Vec<String> {
            let mut seen = HashMap::new();
            identities.iter().map(|identity| line_hash(uri, identity, &mut seen)).collect()
        };
        let all = hashes("a.xlsx", &["cycle@S!A1", "cycle@S!A2", "cycle@S!A2"]);
        assert!(all[0] != all[1] && all[1] != all[2]);
        assert_eq!(hashes("a.xlsx", &["cycle@S!A2"])[0], all[1]);
        assert_ne!(hashes("b.xlsx", &["cycle@S!A2"])[0], all[1]);
    }
}
