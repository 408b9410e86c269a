//! The audit as SARIF 2.1.0, for code-scanning dashboards.

use crossfoot_session::audit_rules;
use crossfoot_session::results::{Audit, AuditEntry};
use serde_json::json;

use crate::json::list;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// `path` is the workbook as the command line named it.
pub fn sarif(audit: &Audit, path: &str) -> String {
    let result = |AuditEntry { finding, areas, .. }: &AuditEntry| {
        let effect = finding.effect.as_ref().map(|effect| format!(" {effect}")).unwrap_or_default();
        let cells = list(areas, |area| json!({"fullyQualifiedName": area, "kind": "element"}));
        json!({
            "ruleId": finding.rule,
            "ruleIndex": audit_rules().position(|(name, _)| name == finding.rule),
            "level": finding.level,
            "message": {"text": plain(&format!("{}: {}{effect}", finding.title, finding.why))},
            // Dashboards want a line, and a workbook has none.
            "locations": [{
                "physicalLocation": {"artifactLocation": {"uri": uri(path)}, "region": {"startLine": 1}},
                "logicalLocations": cells,
            }],
            "partialFingerprints": {"cell/v1": format!("{}@{}", finding.rule, finding.cell.address)},
        })
    };
    let rules = list(
        audit_rules(),
        |(name, title)| json!({"id": name, "shortDescription": {"text": title}}),
    );
    let driver = json!({"name": "Crossfoot", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let run = json!({"tool": {"driver": driver}, "results": list(&audit.findings, result)});
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

/// In a message, square brackets make a link and curly ones a placeholder.
fn plain(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

fn uri(path: &str) -> String {
    let spelt = |byte: u8| match byte {
        b'\\' if cfg!(windows) => "/".to_owned(),
        b'/' | b'.' | b'-' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).into()
        }
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(spelt).collect()
}
