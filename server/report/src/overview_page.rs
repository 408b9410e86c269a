//! The overview as HTML: headlines, tornado charts, inputs, check cells and the map of sheets.

use std::fmt::Write;

use crossfoot_session::wire::{
    Driver, Figure, Headlines, Overview, SheetNode, Swing, TestState, Tornado,
};

use crate::html::{grid, page, table};
use crate::markup::Escaped;
use crate::text::{heading_of, value_of};

/// The height of a sheet on the map, and the room to its left for the arcs.
const ROW: usize = 28;
const ARCS: usize = 220;
const INPUTS_SHOWN: usize = 40;

pub fn overview_html(name: &str, found: &Overview) -> String {
    page(
        name,
        "model overview",
        "It describes the workbook, and checks nothing.",
        &(headlines(&found.headlines) + &sections(found)),
    )
}

pub fn headlines(headlines: &Headlines) -> String {
    let card = |figure: &Figure| {
        format!("<p><b>{}</b>{}</p>", Escaped(value_of(figure)), Escaped(&figure.cell.title))
    };
    match headlines.figures.iter().map(card).collect::<String>() {
        cards if cards.is_empty() => cards,
        cards => {
            format!("<h2>{}</h2>\n<div class=\"levels\">{cards}</div>\n", heading_of(headlines))
        }
    }
}

/// All but the headlines.
pub fn sections(found: &Overview) -> String {
    let checks = found.checks.iter().map(|check| {
        vec![
            if check.state == TestState::Passed { "✓" } else { "✗" }.to_owned(),
            check.sentence.clone(),
        ]
    });
    let inputs = found
        .inputs
        .iter()
        .take(INPUTS_SHOWN)
        .map(|input| vec![input.title.clone(), input.text.clone()]);
    let inputs = match found.inputs.len() + found.more_inputs {
        0 => String::new(),
        all => format!(
            "<h2>Inputs, the most influential first ({all})</h2>\n{}",
            grid(&["Input", "Value"], &inputs.collect::<Vec<_>>(), all)
        ),
    };
    let outputs = found
        .outputs
        .iter()
        .map(|figure| vec![figure.cell.title.clone(), value_of(figure).to_owned()]);
    [
        table("The workbook's own checks", &["Result", "Check"], checks.collect()),
        found.tornadoes.iter().map(tornado).collect(),
        inputs,
        table("Other results", &["Result", "Value"], outputs.collect()),
        sheet_map(&found.sheets),
    ]
    .concat()
}

fn tornado(Tornado { headline, drivers, sentence }: &Tornado) -> String {
    let bar = |class: &str, swing: &Swing| {
        let (left, width) = (50.0 + 50.0 * swing.share.min(0.0), 50.0 * swing.share.abs());
        format!("<span class=\"{class}\" style=\"left:{left:.2}%;width:{width:.2}%\"></span>")
    };
    let row = |Driver { input, lowered, raised }: &Driver| {
        let (title, down, up) =
            (Escaped(&input.title), Escaped(&lowered.text), Escaped(&raised.text));
        format!(
            "<tr><th>{title}</th><td>{down}</td><td>{up}</td><td>{}{}</td></tr>\n",
            bar("lowered", lowered),
            bar("raised", raised)
        )
    };
    let head = r#"<tr><th>Input</th><td><i class="lowered"></i> Lower</td><td><i class="raised"></i> Higher</td><td></td></tr>"#;
    let chart = match drivers.iter().map(row).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("<table class=\"tornado\">\n{head}\n{rows}</table>\n"),
    };
    format!(
        "<h2>What moves {}</h2>\n{chart}<p class=\"note\">{}</p>\n",
        Escaped(&headline.cell.title),
        Escaped(sentence)
    )
}

/// The sheets in a column, with an arc from each to those that read it.
fn sheet_map(sheets: &[SheetNode]) -> String {
    if sheets.len() < 2 {
        return String::new();
    }
    let (middle, mut shapes) = (|place: usize| ROW * place + ROW / 2, String::new());
    for (place, sheet) in sheets.iter().enumerate() {
        let to = middle(place);
        // Writing to a string cannot fail.
        for from in
            sheet.reads.iter().filter_map(|link| sheets.iter().position(|it| it.name == link.name))
        {
            let (bulge, from) =
                (ARCS - 20 - (ARCS - 20) * from.abs_diff(place) / sheets.len(), middle(from));
            let _ = write!(
                shapes,
                "<path d=\"M{ARCS} {}C{bulge} {from} {bulge} {} {ARCS} {}l-7 -3v6l7 -3\"/>",
                from + 4,
                to - 4,
                to - 4
            );
        }
        let reads: Vec<_> = sheet.reads.iter().map(|link| link.name.as_str()).collect();
        let reads =
            if reads.is_empty() { String::new() } else { format!("reads {}", reads.join(", ")) };
        let _ = write!(
            shapes,
            "<text x=\"{}\" y=\"{}\">{}<tspan dx=\"12\">{}</tspan></text>",
            ARCS + 8,
            to + 5,
            Escaped(&sheet.name),
            Escaped(&reads)
        );
    }
    format!(
        "<h2>Which sheet feeds which</h2>\n<svg class=\"sheets\" style=\"height:{}px\">{shapes}</svg>\n",
        ROW * sheets.len()
    )
}
