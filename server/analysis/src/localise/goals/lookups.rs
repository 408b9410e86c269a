//! Goals through lookups: another value where it looked, or another place to look.

use crossfoot_calc::{Call, Node};
use crossfoot_workbook::{Area, Cell, Value};

use super::Goal;
use super::push::Pusher;

/// How many other rows that hold the wanted value are followed up.
const MAX_PLACES: usize = 2;

impl<'a> Pusher<'a> {
    /// `None` where the arguments are not plain ranges and numbers.
    pub(super) fn lookup(&mut self, node: &Node, call: &'a Call, goal: &Goal) -> Option<()> {
        match (call.function.name, &*call.args) {
            (name @ ("VLOOKUP" | "HLOOKUP"), [key, table, index, ..]) => {
                let (table, is_vertical) = (self.area(table)?, name == "VLOOKUP");
                let line = |n| if is_vertical { table.column(n) } else { table.row(n) };
                let lines = if is_vertical { table.cols() } else { table.rows() };
                let n = (self.number(index)? as u32).checked_sub(1).filter(|&n| n < lines)?;
                let found = self.keyed(node, key, line(0), line(n), goal)?;
                let record = if is_vertical {
                    table.row(found.row - table.top)
                } else {
                    table.column(found.col - table.left)
                };
                self.push_places(index, record, goal);
            }
            ("LOOKUP", [key, keys, results]) | ("XLOOKUP", [key, keys, results, ..]) => {
                self.keyed(node, key, self.area(keys)?, self.area(results)?, goal);
            }
            ("INDEX", [table, place]) => self.push_places(place, self.area(table)?, goal),
            ("INDEX", [table, row, col]) => {
                let (table, found) =
                    (self.area(table)?, self.area(node).filter(|found| found.is_cell())?);
                self.push_places(row, table.column(found.left - table.left), goal);
                self.push_places(col, table.row(found.top - table.top), goal);
            }
            ("MATCH" | "XMATCH", [key, keys, ..]) => {
                let place = (goal.roundest()?.as_number()? as u32).checked_sub(1)?;
                self.push_key(key, self.area(keys)?, place);
            }
            _ => {}
        }
        Some(())
    }

    fn area(&self, node: &Node) -> Option<Area> {
        self.operand(node)?.areas().first().copied()
    }

    /// Pushes into a lookup of `key` in `keys`, and returns the cell of `results` that it found.
    fn keyed(
        &mut self,
        node: &Node,
        key: &'a Node,
        keys: Area,
        results: Area,
        goal: &Goal,
    ) -> Option<Cell> {
        for place in self.places(results, goal) {
            self.push_key(key, keys, place);
        }
        let is_result = |read: &&Area| {
            read.is_cell()
                && results.contains(read.first())
                && self.view.value(read.first()).cloned() == self.value(node)
        };
        let found = self.trace.reads.iter().find(is_result)?.first();
        if !self.operand(node)?.areas().iter().any(|area| area.is_cell()) {
            self.aim_at(found, Some(goal.clone()));
        }
        Some(found)
    }

    /// Where along a row or column the goal is met, from zero.
    fn places(&self, line: Area, goal: &Goal) -> Vec<u32> {
        let meeting =
            self.view.values_in(line).take(20_000).filter(|(_, value)| goal.is_met_by(value));
        meeting
            .map(|(cell, _)| (cell.row - line.top) + (cell.col - line.left))
            .take(MAX_PLACES)
            .collect()
    }

    fn push_places(&mut self, index: &'a Node, line: Area, goal: &Goal) {
        for place in self.places(line, goal) {
            self.push(index, Some(Goal::jump_to(&Value::from(f64::from(place + 1)))));
        }
    }

    fn push_key(&mut self, key: &'a Node, keys: Area, place: u32) {
        let cell = if keys.rows() > 1 {
            keys.cell(place.min(keys.rows()), 0)
        } else {
            keys.cell(0, place.min(keys.cols()))
        };
        let wanted = self.view.value(cell).filter(|value| keys.contains(cell) && !value.is_blank());
        self.push(key, wanted.map(Goal::jump_to));
    }
}
