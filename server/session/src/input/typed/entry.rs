//! What is typed or pasted into a grid, read as Excel reads it: a content, and a number format
//! under which it shows as it was typed.

use crossfoot_formula::{BinaryOp, Expr, ExprKind, Span, UnaryOp, parse, splice, storage_prefix};
use crossfoot_workbook::{Area, Content, FormatKind, NumberFormat, Value};

use super::{Reader, acceptable, date, number};
use crate::error::Result;

/// Excel closes the brackets that a formula leaves open. More than these are no oversight.
const MOST_CLOSED: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Entered {
    pub content: Content,
    /// `None` leaves the cell's own.
    pub format: Option<String>,
}

impl From<Value> for Entered {
    fn from(value: Value) -> Self {
        Self { content: Content::Value(value), format: None }
    }
}

impl Reader<'_> {
    pub fn typed(self, text: &str) -> Result<Entered> {
        let Some(formula) = self.as_formula(text) else {
            return Ok(self.with_format(text, self.content(text)?));
        };
        let formula = tidied(&formula);
        let is_plain = self.format().kind == FormatKind::General;
        let format = parse(&formula).ok().filter(|_| is_plain).and_then(|it| self.format_from(&it));
        Ok(Entered { content: acceptable(Content::Formula(formula))?, format })
    }

    /// Pasted text was not written for this cell: 0.15 is 15% also where typing it gives 0.15%,
    /// and `-x` or a formula that makes no sense is text.
    pub fn pasted(self, text: &str) -> Result<Entered> {
        let as_text =
            || Ok(Entered { content: acceptable(Content::Value(text.into()))?, format: None });
        match number::read(text, self.locale).first() {
            _ if text.starts_with('=') => self.typed(text).or_else(|_| as_text()),
            _ if text.starts_with('\'') => as_text(),
            Some(number) if self.format().kind != FormatKind::Text => {
                Ok(self.with_format(text, Content::Value(number.value.into())))
            }
            _ => Ok(self.with_format(text, self.content(text)?)),
        }
    }

    /// `+F9` and `-2*B1` are formulas. `-5` is a number, and `- see note` is text.
    fn as_formula(self, text: &str) -> Option<String> {
        if text.starts_with('=') && text.len() > 1 {
            return Some(text.to_owned());
        }
        let is_sign = text.starts_with(['+', '-']) && self.format().kind != FormatKind::Text;
        if !is_sign || !number::read(text, self.locale).is_empty() {
            return None;
        }
        let formula = tidied(&format!("={text}"));
        let is_meant = |expr: &Expr| match &expr.kind {
            ExprKind::Name { name, .. } => {
                self.book.defined_name(name, Some(self.cell.sheet)).is_some()
            }
            ExprKind::Binary { op, .. } => *op != BinaryOp::Intersect,
            _ => true,
        };
        parse(&formula).is_ok_and(|tree| tree.walk().all(is_meant)).then_some(formula)
    }

    fn with_format(self, text: &str, content: Content) -> Entered {
        let (kind, bare) = (self.format().kind, text.trim());
        match &content {
            _ if text.starts_with('\'') || kind == FormatKind::Text => {
                Entered { content, format: None }
            }
            Content::Value(Value::Number(_)) => {
                let format = match number::read(bare, self.locale).first() {
                    Some(number) => number_format(bare, *number, kind),
                    None => {
                        Some(date::format_for(bare, self.locale)).filter(|it| !serves(kind, it))
                    }
                };
                Entered { content, format }
            }
            Content::Value(Value::Text(_)) => {
                let is_numeric = matches!(kind, FormatKind::Number | FormatKind::Fraction);
                let dates = self.book.settings.dates;
                match (fraction(bare), date::partial(bare, self.locale, dates)) {
                    (Some(value), _) if is_numeric => Value::from(value).into(),
                    (_, Some((serial, code))) => Entered {
                        content: Content::Value(serial.into()),
                        format: (!serves(kind, code)).then(|| code.to_owned()),
                    },
                    _ => Entered { content, format: None },
                }
            }
            _ => Entered { content, format: None },
        }
    }

    /// A sum looks like its first term, but the days between two dates are no date.
    fn format_from(self, expr: &Expr) -> Option<String> {
        let is_date = |code: &String| NumberFormat::of(code).is_date();
        match &expr.kind {
            ExprKind::Reference { qualifier, reference, .. } => {
                let sheet = match qualifier {
                    Some(other) => self.book.sheet_id(&other.sheet)?,
                    None => self.cell.sheet,
                };
                let code = self.book.number_format(Area::of_reference(sheet, reference).first());
                let kind = NumberFormat::of(code).kind;
                (!matches!(kind, FormatKind::General | FormatKind::Text)).then(|| code.to_owned())
            }
            ExprKind::Parens(operand)
            | ExprKind::Unary { op: UnaryOp::Plus | UnaryOp::Minus, operand } => {
                self.format_from(operand)
            }
            ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, right, .. } => {
                let codes = [left, right].map(|it| self.format_from(it));
                let are_dates = codes.iter().all(|code| code.as_ref().is_some_and(is_date));
                codes.into_iter().next().flatten().filter(|_| !are_dates)
            }
            ExprKind::Call { name, args, .. } => match name.as_str() {
                "SUM" | "AVERAGE" | "MIN" | "MAX" | "ROUND" => self.format_from(args.first()?),
                "DATE" | "TODAY" => Some(date::usual_format(self.locale).to_owned()),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Whether a cell of this kind already shows what `code` is for.
fn serves(kind: FormatKind, code: &str) -> bool {
    match NumberFormat::of(code).kind {
        FormatKind::Time => matches!(kind, FormatKind::Time | FormatKind::DateTime),
        _ => matches!(kind, FormatKind::Date | FormatKind::DateTime),
    }
}

fn number_format(text: &str, number: number::Number, kind: FormatKind) -> Option<String> {
    let has_decimals = number.places > 2 * i32::from(number.percent);
    let decimals = if has_decimals { ".00" } else { "" };
    let is_grouped = text.matches(['.', ',']).count() > usize::from(has_decimals);
    match text.chars().find(|c| number::CURRENCY_SIGNS.contains(c)) {
        _ if number.percent => (kind != FormatKind::Percentage).then(|| format!("0{decimals}%")),
        _ if kind != FormatKind::General => None,
        Some(sign) => Some(format!("\"{sign}\"#,##0{decimals}")),
        None => (is_grouped && number.value.abs() >= 1000.0).then(|| format!("#,##0{decimals}")),
    }
}

fn fraction(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/')?;
    let (above, below) = (above.parse::<u32>().ok()?, below.parse::<u32>().ok()?);
    (below > 0).then(|| f64::from(above) / f64::from(below))
}

/// With its brackets closed, and its addresses and functions in capitals.
fn tidied(formula: &str) -> String {
    let closings = (0..=MOST_CLOSED).map(|count| formula.to_owned() + &")".repeat(count));
    let Some((tree, text)) = closings.filter_map(|it| Some((parse(&it).ok()?, it))).next() else {
        return formula.to_owned();
    };
    let capitals = |expr: &Expr| -> Option<(Span, String)> {
        let span = match &expr.kind {
            ExprKind::Reference { address, .. } => *address,
            ExprKind::Call { name, name_span, .. }
                if storage_prefix(name).is_some() && name_span.of(&text).len() == name.len() =>
            {
                *name_span
            }
            _ => return None,
        };
        Some((span, span.of(&text).to_uppercase()))
    };
    splice(&text, &tree.walk().filter_map(capitals).collect::<Vec<_>>())
}
