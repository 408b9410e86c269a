//! All that is tied to cells without being one: merges, filters, notes, pictures, charts, controls,
//! page breaks and frozen panes. Their parts use the same few elements, so one walk serves all.

use crossfoot_formula::Position;

use super::{Mover, edit_formula, rules};
use crate::Lines;
use crate::file::write::markup::Tag;

/// The attributes of shapes and controls that hold a reference.
const LINKS: [&str; 7] =
    ["textlink", "linkedCell", "listFillRange", "fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"];

/// Excel repairs a file in which one of these is empty.
const LISTS: &str = "cols mergeCells hyperlinks dataValidations conditionalFormattings \
    ignoredErrors protectedRanges rowBreaks colBreaks sparklines sparklineGroups cellWatches \
    scenario scenarios ext extLst";

impl Mover<'_> {
    pub(super) fn root(self, root: &mut Tag) {
        self.keeps(root);
    }

    /// Moves an element and all within it. False if its cells are gone.
    fn keeps(self, tag: &mut Tag) -> bool {
        for key in LINKS {
            self.link(tag, key);
        }
        let had_children = tag.children().next().is_some();
        tag.replace_children(|mut child| match child.local_name() {
            "conditionalFormatting" | "dataValidation" => rules::moved(child, self),
            _ => Vec::from_iter(self.keeps(&mut child).then_some(child)),
        });
        let name = tag.local_name().to_owned();
        if had_children && LISTS.split(' ').any(|list| list == name) {
            if name == "rowBreaks" || name == "colBreaks" {
                self.page_breaks(
                    tag,
                    if name == "rowBreaks" { Lines::Rows } else { Lines::Columns },
                );
            }
            let count = tag.children().count();
            if tag.get("count").is_some() {
                tag.set("count", count);
            }
            return count > 0;
        }
        match name.as_str() {
            "f" | "totalsRowFormula" | "FmlaLink" | "FmlaRange" | "FmlaGroup" | "FmlaTxbx"
            | "FmlaPict" => edit_formula(tag, |text| self.formula(text)),
            // In a chart, it holds a formula.
            "sqref" if self.home.is_none() => edit_formula(tag, |text| self.formula(text)),
            "sparklineGroup" => return tag.child("sparklines").is_some(),
            _ if self.is_home() => return self.keeps_place(tag, &name),
            _ => {}
        }
        true
    }

    pub(super) fn link(self, tag: &mut Tag, key: &str) {
        if let Some(old) = tag.value(key)
            && let new = self.formula(&old)
            && new != old
        {
            tag.set(key, new);
        }
    }

    fn keeps_place(self, tag: &mut Tag, name: &str) -> bool {
        match name {
            "hyperlink" | "comment" | "threadedComment" => return self.keeps_cells(tag, "ref"),
            "ignoredError" | "protectedRange" if tag.get("sqref").is_some() => {
                return self.keeps_cells(tag, "sqref");
            }
            "sparkline" | "ignoredError" | "protectedRange" => {
                return tag.child("sqref").is_none_or(|place| {
                    self.list(&place.text()).map(|list| place.set_text(list)).is_some()
                });
            }
            "cellWatch" | "inputCells" => return self.keeps_cells(tag, "r"),
            "mergeCell" => {
                return self.keeps_cells(tag, "ref")
                    && tag.get("ref").is_some_and(|area| area.contains(':'));
            }
            "dimension" => return self.keeps_cells(tag, "ref"),
            // It only records the last sort.
            "sortState" => return false,
            "autoFilter" => return self.keeps_filter(tag),
            "col" if self.change.lines == Lines::Columns => return self.keeps_widths(tag),
            "shape" => return tag.child("ClientData").is_none_or(|it| self.keeps_shape(it)),
            "twoCellAnchor" | "oneCellAnchor" | "anchor" => self.picture(tag),
            "sheetView" | "customSheetView" => self.frozen_panes(tag),
            _ => {}
        }
        true
    }

    pub(super) fn keeps_cells(self, tag: &mut Tag, key: &str) -> bool {
        let Some(old) = tag.get(key) else { return true };
        self.list(old).map(|new| tag.set(key, new)).is_some()
    }

    fn keeps_filter(self, filter: &mut Tag) -> bool {
        let Some(&old) = self.areas(filter.get("ref").unwrap_or_default()).first() else {
            return true;
        };
        let Some(headings) = self.change.area(old.row(0)) else { return false };
        filter.replace_children(|mut column| {
            let Some(n) = column.number("colId").filter(|&n| n < old.cols()) else {
                return vec![column];
            };
            let Some(now) = self.change.cell(old.cell(0, n)) else { return Vec::new() };
            column.set("colId", now.col - headings.left);
            vec![column]
        });
        self.keeps_cells(filter, "ref")
    }

    /// Inserted columns are as wide as the one before them.
    fn keeps_widths(self, run: &mut Tag) -> bool {
        let ends = run.number("min").zip(run.number("max"));
        let Some((min @ 1.., max @ 1..)) = ends else { return true };
        let Some((low, mut high)) = self.change.span((min - 1, max - 1)) else { return false };
        let is_hidden = matches!(run.get("hidden"), Some("1" | "true"));
        if self.change.inserts && max == self.change.first && !is_hidden {
            high += self.change.count;
        }
        run.set("min", low + 1).set("max", high + 1);
        true
    }

    fn page_breaks(self, list: &mut Tag, lines: Lines) {
        if !self.is_home() || lines != self.change.lines {
            return;
        }
        list.replace_children(|mut it| match it.number("id").and_then(|id| self.change.line(id)) {
            Some(line @ 1..) => vec![it.set("id", line).clone()],
            _ => Vec::new(),
        });
        let manual = list.children().filter(|it| it.get("man").is_some()).count();
        list.set("manualBreakCount", manual);
    }

    fn corner(self, line: u32) -> u32 {
        self.change.border(line).min(self.change.lines.limit() - 1)
    }

    fn picture(self, anchor: &mut Tag) {
        let key = if self.change.lines == Lines::Rows { "row" } else { "col" };
        let (is_fixed, keeps_size) =
            (anchor.get("editAs") == Some("absolute"), anchor.get("editAs") == Some("oneCell"));
        let mut step = None;
        for end in ["from", "to"].into_iter().filter(|_| !is_fixed) {
            let Some(place) = anchor.child(end).and_then(|it| it.child(key)) else { continue };
            let Ok(old) = place.text().trim().parse::<u32>() else { continue };
            let own = i64::from(self.corner(old)) - i64::from(old);
            let step = if keeps_size { *step.get_or_insert(own) } else { own };
            let last = i64::from(self.change.lines.limit() - 1);
            place.set_text((i64::from(old) + step).clamp(0, last).to_string());
        }
    }

    /// The box of a note, or a control, in the older kind of drawing.
    fn keeps_shape(self, data: &mut Tag) -> bool {
        let is_rows = self.change.lines == Lines::Rows;
        if let Some(place) = data.child(if is_rows { "Row" } else { "Column" })
            && let Ok(old) = place.text().trim().parse()
        {
            let Some(new) = self.change.line(old) else { return false };
            place.set_text(new.to_string());
        }
        // Two corners, each as a column, an offset, a row and an offset.
        if let Some(anchor) = data.child("Anchor")
            && let Ok(mut numbers) =
                anchor.text().split(',').map(|it| it.trim().parse()).collect::<Result<Vec<_>, _>>()
        {
            let lines = numbers.iter_mut().skip(if is_rows { 2 } else { 0 }).step_by(4);
            lines.for_each(|line| *line = self.corner(*line));
            anchor.set_text(numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", "));
        }
        true
    }

    fn frozen_panes(self, view: &mut Tag) {
        let is_frozen =
            |pane: &&mut Tag| pane.get("state").is_some_and(|it| it.starts_with("frozen"));
        let Some(pane) = view.child("pane").filter(is_frozen) else { return };
        let key = if self.change.lines == Lines::Rows { "ySplit" } else { "xSplit" };
        let Some(old @ 1..) = pane.number(key) else { return };
        let new = self.change.span((0, old - 1)).map_or(0, |(_, last)| last + 1);
        if new == old {
            return;
        }
        pane.set(key, new.min(self.change.lines.limit() - 1));
        let [rows, cols] = ["ySplit", "xSplit"].map(|key| pane.number(key).unwrap_or(0));
        let active = match (rows, cols) {
            (_, 0) => "bottomLeft",
            (0, _) => "topRight",
            _ => "bottomRight",
        };
        pane.set("topLeftCell", Position::new(rows, cols)).set("activePane", active);
        view.unset("topLeftCell");
        view.remove_children(|it| it.is("selection") || (it.is("pane") && (rows, cols) == (0, 0)));
    }
}
