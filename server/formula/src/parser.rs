//! Tokens to a syntax tree, by precedence climbing.

use crate::lexer::{Kind, Token, tokens, without_storage_prefix};
use crate::{BinaryOp, ErrorKind, Expr, ExprKind, Qualifier, Span, TableRef, UnaryOp};

/// Excel allows 8,192 characters as typed; files add prefixes and paths to that.
pub const MAX_FORMULA_LENGTH: usize = 16_384;
/// Excel allows 64 levels of functions; parentheses and signs count here as well.
const MAX_NESTING: usize = 512;

const PERCENT_PRECEDENCE: u8 = 6;
const SIGN_PRECEDENCE: u8 = 7;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub message: String,
    pub span: Span,
}

type Parsed = Result<Expr, ParseError>;

/// Parses a formula. Spans count from the start of `text`, any leading `=` included.
pub fn parse(text: &str) -> Result<Expr, ParseError> {
    if text.len() > MAX_FORMULA_LENGTH && text.chars().count() > MAX_FORMULA_LENGTH {
        let message = format!("the formula is longer than {MAX_FORMULA_LENGTH} characters");
        return Err(ParseError { message, span: Span::new(0, text.len()) });
    }
    let tokens = tokens(text).filter(|token| token.kind != Kind::Space).collect();
    let mut parser = Parser { text, tokens, next: 0, nesting: 0, comma_joins: true };
    let expr = parser.expression(0)?;
    match parser.peek() {
        None => Ok(expr),
        Some(_) => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
    /// Whether a comma is the union operator here, rather than a separator.
    comma_joins: bool,
}

impl Parser<'_> {
    fn peek(&self) -> Option<Token> {
        self.tokens.get(self.next).copied()
    }

    /// The next token, if no space parts it from `span`.
    fn touching(&self, span: Span) -> Option<Token> {
        self.peek().filter(|token| token.span.start == span.end)
    }

    fn take(&mut self, kind: Kind) -> Option<Span> {
        let token = self.peek().filter(|token| token.kind == kind)?;
        self.next += 1;
        Some(token.span)
    }

    fn expect(&mut self, symbol: u8) -> Result<Span, ParseError> {
        let wanted = || format!("\"{}\"", char::from(symbol));
        self.take(Kind::Symbol(symbol)).ok_or_else(|| self.unexpected(&wanted()))
    }

    fn unexpected(&self, wanted: &str) -> ParseError {
        let Some(Token { span, .. }) = self.peek() else {
            let message = format!("the formula ends where {wanted} should follow");
            return ParseError { message, span: Span::new(self.text.len(), self.text.len()) };
        };
        let found: String = span.of(self.text).chars().take(20).collect();
        let place = self.text[..span.start as usize].chars().count() + 1;
        ParseError {
            message: format!("expected {wanted} at character {place}, found {found}"),
            span,
        }
    }

    fn expression(&mut self, weakest: u8) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("the formula nests more than {MAX_NESTING} levels deep");
            return Err(ParseError { message, span: Span::new(0, self.text.len()) });
        }
        let mut left = self.prefixed()?;
        while let Some(token) = self.peek() {
            if token.kind == Kind::Symbol(b'%') && weakest <= PERCENT_PRECEDENCE {
                self.next += 1;
                left = unary(UnaryOp::Percent, left.span.to(token.span), left);
                continue;
            }
            let Some((op, op_span)) = self.operator(&left, token) else { break };
            if op.precedence() < weakest {
                break;
            }
            self.next += usize::from(op != BinaryOp::Intersect);
            let right = Box::new(self.expression(op.precedence() + 1)?);
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary { op, op_span, left: left.into(), right }, span };
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operator(&self, left: &Expr, token: Token) -> Option<(BinaryOp, Span)> {
        match token.kind {
            Kind::Operator(op) => Some((op, token.span)),
            Kind::Symbol(b',') if self.comma_joins && may_be_reference(left) => {
                Some((BinaryOp::Union, token.span))
            }
            Kind::Qualifier
            | Kind::Reference(_)
            | Kind::Name
            | Kind::Function
            | Kind::Table
            | Kind::Error(ErrorKind::Ref)
            | Kind::Symbol(b'(')
                if token.span.start > left.span.end && may_be_reference(left) =>
            {
                Some((BinaryOp::Intersect, Span { start: left.span.end, end: token.span.start }))
            }
            _ => None,
        }
    }

    fn prefixed(&mut self) -> Parsed {
        let token = self.peek().ok_or_else(|| self.unexpected("a value"))?;
        let (op, binds) = match token.kind {
            Kind::Operator(BinaryOp::Add) => (UnaryOp::Plus, SIGN_PRECEDENCE),
            Kind::Operator(BinaryOp::Subtract) => (UnaryOp::Minus, SIGN_PRECEDENCE),
            Kind::Symbol(b'@') => (UnaryOp::Single, BinaryOp::Range.precedence()),
            _ => return self.suffixed(token),
        };
        self.next += 1;
        let operand = self.expression(binds)?;
        Ok(unary(op, token.span.to(operand.span), operand))
    }

    fn suffixed(&mut self, first: Token) -> Parsed {
        let mut expr = self.primary(first, None)?;
        while let Some(token) = self.touching(expr.span) {
            let callable = matches!(
                expr.kind,
                ExprKind::Call { .. } | ExprKind::Apply { .. } | ExprKind::Parens(_)
            );
            expr = match token.kind {
                Kind::Symbol(b'#') => {
                    self.next += 1;
                    unary(UnaryOp::Spill, expr.span.to(token.span), expr)
                }
                Kind::Symbol(b'(') if callable => {
                    let (args, close) = self.arguments()?;
                    let span = expr.span.to(close);
                    Expr { kind: ExprKind::Apply { callee: expr.into(), args }, span }
                }
                _ => break,
            };
        }
        Ok(expr)
    }

    fn primary(&mut self, token: Token, qualifier: Option<Box<Qualifier>>) -> Parsed {
        let (source, mut span) = (token.span.of(self.text), token.span);
        self.next += 1;
        let kind = match token.kind {
            Kind::Qualifier if qualifier.is_none() => return self.qualified(token),
            Kind::Number => {
                source.parse().ok().filter(|n: &f64| n.is_finite()).map(ExprKind::Number)
            }
            Kind::Text => Some(ExprKind::Text(source[1..source.len() - 1].replace("\"\"", "\""))),
            Kind::Error(error) => {
                // A deleted sheet leaves `#REF!A1` or `#REF!#REF!` behind.
                if let Some(rest) = self.touching(span)
                    && matches!(rest.kind, Kind::Reference(_) | Kind::Error(_) | Kind::Name)
                {
                    self.next += 1;
                    span = span.to(rest.span);
                }
                Some(ExprKind::Error(error))
            }
            Kind::Reference(reference) => {
                Some(ExprKind::Reference { qualifier, reference, address: span })
            }
            Kind::Name if source.eq_ignore_ascii_case("TRUE") => Some(ExprKind::Bool(true)),
            Kind::Name if source.eq_ignore_ascii_case("FALSE") => Some(ExprKind::Bool(false)),
            Kind::Name => {
                Some(ExprKind::Name { qualifier, name: without_storage_prefix(source).to_owned() })
            }
            // A table in another workbook is of no more use than a name there.
            Kind::Table | Kind::QuotedName
                if qualifier.as_ref().is_some_and(|q| q.book.is_some()) =>
            {
                Some(ExprKind::Name { qualifier, name: source.to_owned() })
            }
            Kind::Table => TableRef::parse(source).map(|table| ExprKind::Table(table.into())),
            Kind::Function => return self.call(token, qualifier),
            Kind::Symbol(b'(') => {
                let outer = std::mem::replace(&mut self.comma_joins, true);
                let inner = self.expression(0)?;
                self.comma_joins = outer;
                span = span.to(self.expect(b')')?);
                Some(ExprKind::Parens(inner.into()))
            }
            Kind::Symbol(b'{') => return self.array(span),
            _ => None,
        };
        kind.map(|kind| Expr { kind, span }).ok_or_else(|| {
            self.next -= 1;
            self.unexpected("a value")
        })
    }

    fn qualified(&mut self, prefix: Token) -> Parsed {
        let qualifier = Qualifier::parse(prefix.span.of(self.text).trim_end_matches('!'));
        let target = self.peek().filter(|token| {
            use Kind::{Error, Function, Name, QuotedName, Reference, Table};
            matches!(token.kind, Reference(_) | Name | QuotedName | Error(_) | Table | Function)
        });
        let target = target.ok_or_else(|| self.unexpected("a cell or a name"))?;
        let expr = self.primary(target, Some(qualifier.into()))?;
        Ok(Expr { span: prefix.span.to(expr.span), ..expr })
    }

    fn call(&mut self, token: Token, qualifier: Option<Box<Qualifier>>) -> Parsed {
        let name = without_storage_prefix(token.span.of(self.text));
        let (args, close) = self.arguments()?;
        let kind = if qualifier.is_some() {
            let kind = ExprKind::Name { qualifier, name: name.to_owned() };
            ExprKind::Apply { callee: Expr { kind, span: token.span }.into(), args }
        } else {
            ExprKind::Call { name: name.to_uppercase(), name_span: token.span, args }
        };
        Ok(Expr { kind, span: token.span.to(close) })
    }

    /// The arguments from `(` on, and the span of the `)`.
    fn arguments(&mut self) -> Result<(Vec<Expr>, Span), ParseError> {
        let mut separator = self.expect(b'(')?;
        let mut args = Vec::new();
        if let Some(close) = self.take(Kind::Symbol(b')')) {
            return Ok((args, close));
        }
        let outer = std::mem::replace(&mut self.comma_joins, false);
        loop {
            args.push(match self.peek().map(|token| token.kind) {
                Some(Kind::Symbol(b',' | b')')) => Expr {
                    kind: ExprKind::Missing,
                    span: Span { start: separator.end, ..separator },
                },
                _ => self.expression(0)?,
            });
            match self.take(Kind::Symbol(b',')) {
                Some(comma) => separator = comma,
                None => break,
            }
        }
        self.comma_joins = outer;
        Ok((args, self.expect(b')')?))
    }

    fn array(&mut self, open: Span) -> Parsed {
        let (mut rows, mut row) = (Vec::<Vec<Expr>>::new(), Vec::new());
        loop {
            row.push(self.array_item()?);
            if self.take(Kind::Symbol(b',')).is_some() {
                continue;
            }
            if rows.first().is_some_and(|first| first.len() != row.len()) {
                return Err(self.unexpected("rows of equal length"));
            }
            rows.push(std::mem::take(&mut row));
            if self.take(Kind::Symbol(b';')).is_none() {
                return Ok(Expr { kind: ExprKind::Array(rows), span: open.to(self.expect(b'}')?) });
            }
        }
    }

    fn array_item(&mut self) -> Parsed {
        let minus = self.take(Kind::Operator(BinaryOp::Subtract));
        let sign = minus.or_else(|| self.take(Kind::Operator(BinaryOp::Add)));
        let start = self.next;
        let token = self.peek().filter(|token| !matches!(token.kind, Kind::Symbol(_)));
        let item = self.primary(token.ok_or_else(|| self.unexpected("a constant"))?, None)?;
        match (&item.kind, sign) {
            (&ExprKind::Number(n), Some(sign)) => {
                let kind = ExprKind::Number(if minus.is_some() { -n } else { n });
                Ok(Expr { kind, span: sign.to(item.span) })
            }
            (ExprKind::Number(_) | ExprKind::Text(_), None)
            | (ExprKind::Bool(_) | ExprKind::Error(_), None) => Ok(item),
            _ => {
                self.next = start;
                Err(self.unexpected("a constant"))
            }
        }
    }
}

fn unary(op: UnaryOp, span: Span, operand: Expr) -> Expr {
    Expr { kind: ExprKind::Unary { op, operand: operand.into() }, span }
}

fn may_be_reference(expr: &Expr) -> bool {
    match &expr.without_parens().kind {
        ExprKind::Binary { op, .. } => op.joins_references(),
        ExprKind::Unary { op, .. } => matches!(op, UnaryOp::Spill | UnaryOp::Single),
        ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Bool(_) | ExprKind::Array(_) => false,
        _ => true,
    }
}
