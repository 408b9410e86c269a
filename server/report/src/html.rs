//! One self-contained page for whoever signs a workbook off. It has no scripts and loads nothing.

use std::collections::HashMap;

use crossfoot_formula::column_name;
use crossfoot_session::counted;
use crossfoot_session::results::{HeatMap, SignOff, TestRun};
use crossfoot_session::wire::{
    Align, Case, CaseState, CellKind, GridCell, Layer, Level, MarkState, Patch, Shade, TestEntry,
    TestState,
};

use crate::markup::Escaped;

/// The most rows that a list of the report shows.
const LONGEST_LIST: usize = 500;

const LEGEND: &str = r#"<p class="legend"><span class="untested">Not tested</span><span class="partly-1">A little</span><span class="partly-2">Under half</span><span class="partly-3">Over half</span><span class="partly-4">Mostly</span><span class="tested">Fully tested</span> ✓ checked and right, ✗ checked and wrong</p>
"#;

pub fn html(report: &SignOff) -> String {
    let SignOff { run, waived, opaque, maps } = report;
    let results = |passed| {
        let wanted = run.results.iter().filter(move |r| (r.state == TestState::Passed) == passed);
        wanted.map(result_row).collect()
    };
    let cases = |state| run.cases.cases.iter().filter(|c| c.state == state).map(case_row).collect();
    let opaque = opaque.cells.iter().map(|r| vec![r.cell.title.clone(), r.sentence.clone()]);
    let body = [
        verdict(run),
        levels(run),
        table("Tests that need attention", &["Test", "Result", "Inputs"], results(false)),
        table("Formulas that Crossfoot cannot compute", &["Cell", "Why"], opaque.collect()),
        table("Waived", &["Cell", "Path", "Reason given"], waived.iter().map(case_row).collect()),
        format!("<h2>Heat maps</h2>\n{LEGEND}{}", maps.iter().map(heat_map).collect::<String>()),
        table("Not tested", &["Cell", "Path"], cases(CaseState::Untested)),
        table("Paths that can never run", &["Cell", "Path", "Why"], cases(CaseState::Infeasible)),
        table("Tests that pass", &["Test", "Result", "Inputs"], results(true)),
    ];
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}: test report</title>
<style>
{style}</style>
</head>
<body>
<h1>{name}</h1>
<p class="note">Test report by Crossfoot {version}. "Tested" means that a checked value rests on a path through the formulas. It does not mean correct.</p>
{body}</body>
</html>
"#,
        name = Escaped(&run.name),
        style = include_str!("report.css"),
        version = env!("CARGO_PKG_VERSION"),
        body = body.concat(),
    )
}

fn verdict(run: &TestRun) -> String {
    let (passed, failed) = (run.count(TestState::Passed), run.summary.failing);
    let (class, sentence) = match (passed, failed) {
        (0, 0) => ("none", "No tests have been run.".to_owned()),
        (_, 0) => ("passed", format!("✓ {} passed, and none failed.", counted(passed, "test"))),
        _ => ("failed", format!("✗ {} failed, and {passed} passed.", counted(failed, "test"))),
    };
    format!("<p class=\"verdict {class}\">{sentence}</p>\n")
}

fn levels(run: &TestRun) -> String {
    let card =
        |level: &Level| format!("<p><b>{}%</b>{}</p>", level.percent, Escaped(&level.sentence));
    let unmeasured = || "<p><b>–</b>Faults caught: not measured</p>".to_owned();
    let caught = run.summary.caught.as_ref().map_or_else(unmeasured, card);
    let (checked, tested) = (card(&run.summary.checked), card(&run.summary.tested));
    format!("<div class=\"levels\">{checked}{tested}{caught}</div>\n")
}

fn result_row(result: &TestEntry) -> Vec<String> {
    let inputs = result.inputs.iter().map(|input| format!("{} = {}", input.cell.title, input.text));
    let more = (result.more_inputs > 0).then(|| format!("and {} more", result.more_inputs));
    let inputs = inputs.chain(more).reduce(|all, input| format!("{all}; {input}"));
    let inputs = inputs.unwrap_or_else(|| "As on the sheet".to_owned());
    vec![result.name.clone(), result.sentence.clone(), inputs]
}

fn case_row(case: &Case) -> Vec<String> {
    [&case.cell.title, &case.sentence].into_iter().chain(&case.reason).cloned().collect()
}

fn table(heading: &str, columns: &[&str], rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let header: String = columns.iter().map(|column| format!("<th>{column}</th>")).collect();
    let row = |cells: &Vec<String>| {
        let cells: String =
            cells.iter().map(|text| format!("<td>{}</td>", Escaped(text))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = rows.iter().take(LONGEST_LIST).map(row).collect();
    let rest = match rows.len().saturating_sub(LONGEST_LIST) {
        0 => String::new(),
        rest => format!("<p class=\"note\">And {rest} more.</p>\n"),
    };
    format!(
        "<h2>{heading} ({})</h2>\n<table>\n<tr>{header}</tr>\n{body}</table>\n{rest}",
        rows.len()
    )
}

fn class(shade: Shade) -> &'static str {
    match shade {
        Shade::Partly1 => "partly-1",
        Shade::Partly2 => "partly-2",
        Shade::Partly3 => "partly-3",
        Shade::Partly4 => "partly-4",
        Shade::Tested => "tested",
        _ => "untested",
    }
}

fn heat_map(map: &HeatMap) -> String {
    let sheet = &map.sheet;
    let hidden = if sheet.hidden { " (hidden)" } else { "" };
    let heading = format!("<h3>{}{hidden}</h3>\n", Escaped(&sheet.name));
    let Some(tested) = &sheet.tested else {
        return heading + "<p class=\"note\">No formulas.</p>\n";
    };
    let formulas = counted(sheet.formulas, "formula");
    let summary =
        format!("<p>{formulas}; {} ({}%).</p>\n", Escaped(&tested.sentence), tested.percent);
    let patches: Vec<_> = map.patches.iter().filter(|patch| patch.layer == Layer::Tested).collect();
    let whole = (map.rows, map.columns) == (sheet.rows, sheet.columns);
    let overview = if whole { String::new() } else { overview(map, &patches) };
    heading + &summary + &overview + &grid(map, &patches)
}

/// The whole of a sheet that is too large to show cell by cell.
fn overview(map: &HeatMap, patches: &[&Patch]) -> String {
    let (rows, columns) = (map.sheet.rows, map.sheet.columns);
    // The least tested are drawn last and at least a pixel high, so that none is lost from sight.
    let mut patches = patches.to_vec();
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.shade));
    let rectangle = |Patch { shade, area, .. }: &Patch| {
        let (width, height) = (area.right - area.left + 1, area.bottom - area.top + 1);
        let (class, height) = (class(*shade), height.max(rows / 200));
        let (x, y) = (area.left, area.top.min(rows.saturating_sub(height)));
        format!(r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
    };
    format!(
        r#"<svg role="img" aria-label="The whole sheet" viewBox="0 0 {columns} {rows}" preserveAspectRatio="none">{}</svg>
<p class="note">Above, all {rows} rows and {columns} columns. Below, the first {} rows and {} columns.</p>
"#,
        patches.into_iter().map(rectangle).collect::<String>(),
        map.rows,
        map.columns,
    )
}

fn grid(map: &HeatMap, patches: &[&Patch]) -> String {
    let cells: HashMap<_, _> =
        map.cells.iter().map(|cell| ((cell.row, cell.column), cell)).collect();
    let mut shades = HashMap::new();
    for Patch { area, shade, .. } in patches {
        for row in area.top..map.rows.min(area.bottom + 1) {
            shades.extend(
                (area.left..map.columns.min(area.right + 1)).map(|col| ((row, col), *shade)),
            );
        }
    }
    let header: String =
        (0..map.columns).map(|col| format!("<th>{}</th>", column_name(col))).collect();
    let mut html =
        format!("<div class=\"scroll\"><table class=\"map\">\n<tr><th></th>{header}</tr>\n");
    for row in 0..map.rows {
        html += &format!("<tr><th>{}</th>", row + 1);
        let mut column = 0;
        while column < map.columns {
            let cell = cells.get(&(row, column));
            // Text runs on into the empty cells to its right, as it does in Excel.
            let runs_on = cell
                .is_some_and(|cell| cell.align == Align::Left && cell.kind == CellKind::Constant);
            let empty =
                (column + 1..map.columns).take_while(|&next| !cells.contains_key(&(row, next)));
            let span = 1 + if runs_on { empty.count() as u32 } else { 0 };
            html +=
                &cell.map_or("<td></td>".into(), |cell| td(cell, shades.get(&(row, column)), span));
            column += span;
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}

fn td(cell: &GridCell, shade: Option<&Shade>, span: u32) -> String {
    let align = match cell.align {
        Align::Left => None,
        Align::Center => Some("center"),
        Align::Right => Some("right"),
    };
    let classes = [align, cell.bold.then_some("bold"), shade.copied().map(class)];
    let classes = classes.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let mark = match cell.mark {
        Some(MarkState::Right) => "✓ ",
        Some(MarkState::Wrong) => "✗ ",
        _ => "",
    };
    let (entry, text) = (Escaped(&cell.entry), Escaped(&cell.text));
    let span = if span > 1 { format!(" colspan=\"{span}\"") } else { String::new() };
    format!(r#"<td class="{classes}" title="{entry}"{span}>{mark}{text}</td>"#)
}
