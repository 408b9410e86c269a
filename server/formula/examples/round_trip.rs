//! Counts the formulas of a file, one CSV field a line, that parse and print back unchanged.

#![expect(clippy::print_stdout, reason = "a measurement is read from the terminal")]

use crossfoot_formula::{ExprKind, canonical, parse, splice};

/// Prints every reference from the tree into the user's spelling, and checks that the tree
/// survives being printed from scratch.
fn survives(text: &str) -> bool {
    let Ok(tree) = parse(text) else { return false };
    let references: Vec<_> = tree
        .walk()
        .filter_map(|expr| match &expr.kind {
            ExprKind::Reference { reference, address, .. } => {
                Some((*address, reference.to_string()))
            }
            _ => None,
        })
        .collect();
    let printed = canonical(&tree, None);
    splice(text, &references) == text
        && parse(&printed).is_ok_and(|again| canonical(&again, None) == printed)
}

fn main() -> std::io::Result<()> {
    let path = std::env::args().nth(1).ok_or(std::io::Error::other("name a file of formulas"))?;
    let file = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
    let (mut total, mut kept) = (0, 0);
    let mut field = String::new();
    for line in file.trim_start_matches('\u{feff}').lines() {
        field.push_str(line);
        if field.matches('"').count() % 2 == 1 {
            field.push('\n');
            continue;
        }
        let quoted = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = quoted.map_or(field.clone(), |inner| inner.replace("\"\"", "\""));
        total += 1;
        if survives(&text) {
            kept += 1;
        } else {
            println!("{text}");
        }
        field.clear();
    }
    println!("{kept} of {total} formulas parse and print back unchanged");
    Ok(())
}
