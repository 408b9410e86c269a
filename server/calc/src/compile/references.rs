//! Resolves references, defined names and tables.

use crossfoot_formula::{Qualifier, Reference, Span, TableRef, TableRows, as_typed, parse};
use crossfoot_workbook::{Area, ErrorKind, Table, same_name};

use super::{Compiler, MAX_NODES};
use crate::functions::Param;
use crate::{Node, Op, Special, Target};

const EXTERNAL: &str = "it links to another workbook";
const MAX_NAME_DEPTH: usize = 256;

impl Compiler<'_> {
    pub(super) fn reference(
        &mut self,
        qualifier: Option<&Qualifier>,
        reference: &Reference,
        span: Span,
    ) -> Node {
        let sheets = match qualifier {
            Some(qualifier) if is_external(qualifier) => {
                return self.unsupported(EXTERNAL, Vec::new(), span);
            }
            Some(qualifier) if !qualifier.sheet.is_empty() => {
                let last = qualifier.last_sheet.as_ref().unwrap_or(&qualifier.sheet);
                self.book.sheet_id(&qualifier.sheet).zip(self.book.sheet_id(last))
            }
            _ => Some((self.origin.sheet, self.origin.sheet)),
        };
        let Some((first, last)) = sheets else { return self.constant(ErrorKind::Ref, span) };
        let target = |sheet| {
            if self.expanding.is_empty() {
                Target::written_at(sheet, reference, self.origin.position())
            } else {
                Target::in_name(sheet, reference)
            }
        };
        let targets = (first.min(last)..=first.max(last)).map(target).collect();
        self.node(Op::Reference(targets), span)
    }

    pub(super) fn name(&mut self, qualifier: Option<&Qualifier>, name: &str, span: Span) -> Node {
        let upper = name.to_uppercase();
        let scope = match qualifier {
            Some(qualifier) if is_external(qualifier) => {
                return self.unsupported(EXTERNAL, Vec::new(), span);
            }
            Some(qualifier) => self.book.sheet_id(&qualifier.sheet),
            None => match self.variables.iter().rposition(|variable| *variable == upper) {
                Some(index) => return self.node(Op::Variable(index), span),
                None => Some(self.origin.sheet),
            },
        };
        let Some(defined) = self.book.defined_name(name, scope) else {
            return match self.book.table(name) {
                Some(table) => self.table_part(table, TableRows::Data, None, span),
                None => self.constant(ErrorKind::Name, span),
            };
        };
        if self.expanding.iter().any(|(outer, _)| std::ptr::eq(*outer, defined.name.as_str())) {
            return self.node(Op::Special(Special::Recursion(name.into())), span);
        }
        if self.node_count > MAX_NODES || self.expanding.len() > MAX_NAME_DEPTH {
            let reason = format!("the name {name} expands to too large a formula");
            return self.unsupported(&reason, Vec::new(), span);
        }
        let Ok(tree) = parse(&as_typed(&defined.formula)) else {
            let reason = format!("the definition of the name {name} cannot be read");
            return self.unsupported(&reason, Vec::new(), span);
        };
        // The caller's variables keep their places, but the name cannot see them.
        let hidden = vec![String::new(); self.variables.len()];
        let outer = std::mem::replace(&mut self.variables, hidden);
        self.expanding.push((&defined.name, span));
        let node = self.compile(&tree, Param::Array);
        self.expanding.pop();
        self.variables = outer;
        node
    }

    pub(super) fn table(&mut self, reference: &TableRef, span: Span) -> Node {
        let table = match &reference.table {
            Some(name) => self.book.table(name),
            None => self.book.tables.iter().find(|table| table.area.contains(self.origin)),
        };
        match table {
            Some(table) => self.table_part(table, reference.rows, reference.columns.as_ref(), span),
            None => self.constant(ErrorKind::Ref, span),
        }
    }

    fn table_part(
        &mut self,
        table: &Table,
        rows: TableRows,
        columns: Option<&(String, String)>,
        span: Span,
    ) -> Node {
        let Some(area) = table_area(table, rows, columns) else {
            return self.constant(ErrorKind::Ref, span);
        };
        let target =
            if rows == TableRows::ThisRow { Target::own_row_of(area) } else { Target::fixed(area) };
        self.node(Op::Reference([target].into()), span)
    }
}

/// Files call their own workbook `[0]`.
fn is_external(qualifier: &Qualifier) -> bool {
    qualifier.book.as_ref().is_some_and(|book| book != "0")
}

fn table_area(table: &Table, rows: TableRows, columns: Option<&(String, String)>) -> Option<Area> {
    let whole = table.area;
    let first_data = whole.top + u32::from(table.has_header);
    let last_data = whole.bottom.checked_sub(u32::from(table.has_totals))?;
    let (top, bottom) = match rows {
        TableRows::Data | TableRows::ThisRow => (first_data, last_data),
        TableRows::All => (whole.top, whole.bottom),
        TableRows::Headers => table.has_header.then_some((whole.top, whole.top))?,
        TableRows::Totals => table.has_totals.then_some((whole.bottom, whole.bottom))?,
        TableRows::HeadersAndData => (whole.top, last_data),
        TableRows::DataAndTotals => (first_data, whole.bottom),
    };
    let column = |name: &str| {
        let position =
            |wanted: &str| table.columns.iter().position(|column| same_name(column, wanted));
        position(name).or_else(|| position(name.trim())).map(|n| whole.left + n as u32)
    };
    let (a, b) = match columns {
        Some((first, last)) => (column(first)?, column(last)?),
        None => (whole.left, whole.right),
    };
    (top <= bottom).then_some(Area { top, bottom, left: a.min(b), right: a.max(b), ..whole })
}
