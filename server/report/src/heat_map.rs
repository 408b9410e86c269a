//! A sheet of the report, shaded by testedness.

use std::collections::HashMap;

use crossfoot_formula::column_name;
use crossfoot_session::commands::report::HeatMap;
use crossfoot_session::counted;
use crossfoot_session::wire::{Align, CellKind, GridCell, Layer, MarkState, Patch, Shade};

use crate::markup::Escaped;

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

pub fn heat_map(map: &HeatMap) -> String {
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
