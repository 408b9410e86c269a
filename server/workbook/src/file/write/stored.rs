//! A formula as a file spells it.

use crossfoot_formula::{Expr, ExprKind, Span, TableRef, TableRows, UnaryOp, parse, splice};

use crate::{Cell, Workbook, same_name};

/// The functions added since Excel 2007, which files spell with `_xlfn.`.
const NEWER: &str = "ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT \
    BITXOR BYCOL BYROW CHOOSECOLS CHOOSEROWS COMBINA CONCAT COT COTH CSC CSCH DAYS DECIMAL \
    DETECTLANGUAGE DROP ENCODEURL EXPAND FIELDVALUE FILTERXML FORMULATEXT GAMMA GAUSS GROUPBY \
    HSTACK IFNA IFS IMAGE IMCOSH IMCOT IMCSC IMCSCH IMSEC IMSECH IMSINH IMTAN ISFORMULA ISOMITTED \
    ISOWEEKNUM LAMBDA LET MAKEARRAY MAP MAXIFS MINIFS MUNIT NUMBERVALUE PDURATION PERCENTOF \
    PERMUTATIONA PHI PIVOTBY RANDARRAY REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC \
    SECH SEQUENCE SHEET SHEETS SORTBY STOCKHISTORY SWITCH TAKE TEXTAFTER TEXTBEFORE TEXTJOIN \
    TEXTSPLIT TOCOL TOROW TRANSLATE TRIMRANGE UNICHAR UNICODE UNIQUE VALUETOTEXT VSTACK \
    WEBSERVICE WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR";

/// So are the functions whose names begin with one of these and a dot, as `STDEV.S` does.
const NEWER_FAMILIES: &str = "BETA BINOM CEILING CHISQ CONFIDENCE COVARIANCE ERF ERFC EXPON F \
    FLOOR FORECAST GAMMA GAMMALN HYPGEOM LOGNORM MODE NEGBINOM NORM PERCENTILE PERCENTRANK POISSON \
    QUARTILE RANK SKEW STDEV T VAR WEIBULL Z";

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|item| item == name)
}

fn prefix_of_function(name: &str) -> &'static str {
    let family = name.split_once('.').is_some_and(|(family, _)| listed(NEWER_FAMILIES, family));
    match name {
        "FILTER" | "SORT" => "_xlfn._xlws.",
        _ if family || listed(NEWER, name) => "_xlfn.",
        _ => "",
    }
}

/// Without the `=`, with storage prefixes, and with `@`, `#` and table references written out.
pub fn as_stored(book: &Workbook, cell: Cell, typed: &str) -> String {
    let table = book.tables.iter().find(|table| table.area.contains(cell));
    let mut speller =
        Speller { text: typed, table: table.map(|t| t.name.as_str()), variables: Vec::new() };
    let stored = match parse(typed) {
        Ok(tree) => splice(typed, &[(tree.span, speller.spell(&tree))]),
        Err(_) => typed.to_owned(),
    };
    stored.strip_prefix('=').unwrap_or(&stored).to_owned()
}

struct Speller<'a> {
    text: &'a str,
    /// The table that the formula stands in.
    table: Option<&'a str>,
    variables: Vec<String>,
}

impl Speller<'_> {
    fn is_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| same_name(variable, name))
    }

    fn spell(&mut self, expr: &Expr) -> String {
        let own = expr.span.of(self.text);
        let mut edits = Vec::new();
        let in_scope = self.variables.len();
        match &expr.kind {
            ExprKind::Name { qualifier: None, name } if self.is_variable(name) => {
                return format!("_xlpm.{own}");
            }
            ExprKind::Unary { op: UnaryOp::Single, operand } => {
                return format!("_xlfn.SINGLE({})", self.spell(operand.without_parens()));
            }
            ExprKind::Unary { op: UnaryOp::Spill, operand } => {
                return format!("_xlfn.ANCHORARRAY({})", self.spell(operand));
            }
            ExprKind::Table(table) if table.table.is_none() || table.rows == TableRows::ThisRow => {
                let name = table.table.clone().or(self.table.map(str::to_owned));
                return TableRef { table: name, ..(**table).clone() }.to_string();
            }
            ExprKind::Call { name, name_span, args } => {
                let prefix =
                    if self.is_variable(name) { "_xlpm." } else { prefix_of_function(name) };
                edits.push((Span { end: name_span.start, ..*name_span }, prefix.to_owned()));
                for (index, arg) in args.iter().enumerate() {
                    let declares = name == "LAMBDA" || (name == "LET" && index % 2 == 0);
                    let written = arg.span.of(self.text);
                    let spelling = match written.strip_prefix('[') {
                        _ if !declares || index + 1 == args.len() => self.spell(arg),
                        Some(optional) => format!("_xlop.{}", optional.trim_end_matches(']')),
                        None => format!("_xlpm.{written}"),
                    };
                    edits.push((arg.span, spelling));
                    // A name of LET is in scope only after its value.
                    let declared = match name.as_str() {
                        "LAMBDA" => Some(arg),
                        "LET" if index % 2 == 1 => args.get(index - 1),
                        _ => None,
                    };
                    let name =
                        |arg: &Expr| arg.span.of(self.text).trim_matches(['[', ']']).to_owned();
                    self.variables.extend(declared.map(name));
                }
            }
            _ => edits.extend(expr.children().into_iter().map(|c| (c.span, self.spell(c)))),
        }
        self.variables.truncate(in_scope);
        for (span, _) in &mut edits {
            *span = Span { start: span.start - expr.span.start, end: span.end - expr.span.start };
        }
        splice(own, &edits)
    }
}

/// False only where a plain formula, with its implicit intersection, surely means the same.
pub fn may_work_on_arrays(book: &Workbook, cell: Cell, tree: &Expr) -> bool {
    const ARRAY_MAKERS: &str =
        "COLUMN INDIRECT MAKEARRAY MUNIT OFFSET RANDARRAY ROW SEQUENCE TEXTSPLIT";
    tree.walk_with_parents().any(|(expr, parent)| {
        let several = match &expr.kind {
            ExprKind::Reference { reference, .. } => reference.last.is_some(),
            ExprKind::Table(table) => table.rows != TableRows::ThisRow,
            ExprKind::Name { name, .. } => {
                let name = book.defined_name(name, Some(cell.sheet));
                !name.and_then(|name| book.area_of_name(name)).is_some_and(|area| area.is_cell())
            }
            ExprKind::Binary { op, .. } => op.joins_references(),
            ExprKind::Array(_) | ExprKind::Unary { op: UnaryOp::Spill, .. } => true,
            ExprKind::Call { name, args, .. } => !args.is_empty() && listed(ARRAY_MAKERS, name),
            _ => false,
        };
        several && !parent.is_some_and(|parent| takes_range(parent, expr))
    })
}

fn takes_range(call: &Expr, argument: &Expr) -> bool {
    let ExprKind::Call { name, args, .. } = &call.kind else { return false };
    let index = args.iter().position(|arg| arg.span == argument.span).unwrap_or(0);
    match name.as_str() {
        "SUM" | "AVERAGE" | "MIN" | "MAX" | "COUNT" | "COUNTA" | "PRODUCT" | "MEDIAN" => true,
        "SUMPRODUCT" | "STDEV" | "AND" | "OR" => true,
        "VLOOKUP" | "HLOOKUP" | "MATCH" => index == 1,
        "NPV" | "SUBTOTAL" | "LOOKUP" => index > 0,
        "IRR" | "LARGE" | "SMALL" => index == 0,
        "SUMIF" | "AVERAGEIF" | "COUNTIF" | "COUNTIFS" => index % 2 == 0,
        "SUMIFS" | "AVERAGEIFS" | "MAXIFS" | "MINIFS" => index == 0 || index % 2 == 1,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crossfoot_formula::as_typed;

    use super::*;
    use crate::fixture;

    #[test]
    fn formulas_get_the_spelling_of_files() {
        let book = fixture::workbook("A1:B1: Units | Net\ntable Sales: A1:B3").unwrap();
        let stored = |typed| as_stored(&book, Cell::new(0, 1, 1), typed);
        for (typed, expected) in [
            ("=IF(A1, stdev.s(B:B), \"XOR(\")", "IF(A1, _xlfn.stdev.s(B:B), \"XOR(\")"),
            ("=SORT(D1#)+@E:E", "_xlfn._xlws.SORT(_xlfn.ANCHORARRAY(D1))+_xlfn.SINGLE(E:E)"),
            ("=LET(x,x+1,x*2)+x", "_xlfn.LET(_xlpm.x,x+1,_xlpm.x*2)+x"),
            (
                "=LET(f,LAMBDA(a,[b],a+b),f(1))",
                "_xlfn.LET(_xlpm.f,_xlfn.LAMBDA(_xlpm.a,_xlop.b,_xlpm.a+_xlpm.b),_xlpm.f(1))",
            ),
        ] {
            assert_eq!(stored(typed), expected);
            assert_eq!(as_typed(expected), typed);
        }
        assert_eq!(stored("=[@Units]*2"), "Sales[[#This Row],[Units]]*2");
    }
}
