//! The syntax tree.

use std::ops::Range;

use crate::{ErrorKind, Qualifier, Reference, TableRef};

/// A stretch of formula text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of `self` to the end of `last`.
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }

    pub const fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(f64),
    Text(String),
    Bool(bool),
    Error(ErrorKind),
    /// An argument left out, as in `IF(A1,,2)`.
    Missing,
    /// Rows of literals.
    Array(Vec<Vec<Expr>>),
    /// `address` spans the part after any `!`.
    Reference {
        qualifier: Option<Box<Qualifier>>,
        reference: Reference,
        address: Span,
    },
    /// A defined name, a table, or a variable of LET or LAMBDA.
    Name {
        qualifier: Option<Box<Qualifier>>,
        name: String,
    },
    Table(Box<TableRef>),
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `name` is in upper case, without a storage prefix such as `_xlfn.`.
    Call {
        name: String,
        name_span: Span,
        args: Vec<Expr>,
    },
    /// A call of what an expression gives, as in `LAMBDA(x,x+1)(2)`.
    Apply {
        callee: Box<Expr>,
        args: Vec<Expr>,
    },
    Parens(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Minus,
    Percent,
    /// `@`, implicit intersection.
    Single,
    /// `#`, the whole of a spill.
    Spill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Concat,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Range,
    Intersect,
    Union,
}

impl BinaryOp {
    pub const ARITHMETIC: [Self; 5] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Power];
    pub const COMPARISONS: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
            Self::Concat => "&",
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Range => ":",
            Self::Intersect => " ",
            Self::Union => ",",
        }
    }

    /// Higher binds tighter. Signs and `%` lie between `^` and the reference operators.
    pub const fn precedence(self) -> u8 {
        match self {
            Self::Range => 10,
            Self::Intersect => 9,
            Self::Union => 8,
            Self::Power => 5,
            Self::Multiply | Self::Divide => 4,
            Self::Add | Self::Subtract => 3,
            Self::Concat => 2,
            _ => 1,
        }
    }

    pub const fn is_comparison(self) -> bool {
        self.negated().is_some()
    }

    pub const fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Power)
    }

    /// `:`, the space and `,`, which make references out of references.
    pub const fn joins_references(self) -> bool {
        matches!(self, Self::Range | Self::Intersect | Self::Union)
    }

    /// The comparison that holds exactly when this one does not.
    pub const fn negated(self) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            _ => return None,
        })
    }
}

impl Expr {
    /// The direct parts, left to right.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Array(rows) => rows.iter().flatten().collect(),
            ExprKind::Unary { operand, .. } | ExprKind::Parens(operand) => vec![operand],
            ExprKind::Binary { left, right, .. } => vec![left, right],
            ExprKind::Call { args, .. } => args.iter().collect(),
            ExprKind::Apply { callee, args } => std::iter::once(&**callee).chain(args).collect(),
            _ => Vec::new(),
        }
    }

    /// This expression and all within it, each before its parts, left to right.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        self.walk_with_parents().map(|(expr, _)| expr)
    }

    /// Like [`Expr::walk`], with the expression that each is a direct part of.
    pub fn walk_with_parents(&self) -> impl Iterator<Item = (&Self, Option<&Self>)> {
        let mut stack = vec![(self, None)];
        std::iter::from_fn(move || {
            let (expr, parent) = stack.pop()?;
            stack.extend(expr.children().into_iter().rev().map(|child| (child, Some(expr))));
            Some((expr, parent))
        })
    }

    pub fn without_parens(&self) -> &Self {
        let mut expr = self;
        while let ExprKind::Parens(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }
}
