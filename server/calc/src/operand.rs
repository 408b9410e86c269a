//! What the parts of a formula evaluate to.

use std::sync::Arc;

use crossfoot_workbook::{Area, ErrorKind, Value};

use crate::{Array, LambdaCode};

/// What a function gives; the error becomes an error value.
pub type Outcome = Result<Operand, ErrorKind>;

#[derive(Clone, Debug)]
pub enum Operand {
    Value(Value),
    /// A reference, also to a single cell. Nothing has been read from it yet.
    Area(Area),
    /// A union or a 3-D reference.
    Areas(Arc<[Area]>),
    Array(Arc<Array>),
    /// What OFFSET or INDIRECT gives for an array: so many columns of references, in reading
    /// order. The evaluator takes it apart, so no function's body meets one.
    References(u32, Arc<Vec<Operand>>),
    Lambda(Arc<Lambda>),
    /// An argument left out.
    Missing,
}

/// A function made by LAMBDA; call it with [`crate::Context::call`].
#[derive(Debug)]
pub struct Lambda {
    pub parameters: usize,
    pub(crate) code: Arc<LambdaCode>,
    /// The variables that were in scope where it was made.
    pub(crate) captured: Vec<Operand>,
}

impl Lambda {
    /// Whether it may be called with so many arguments.
    #[inline]
    pub(crate) fn takes(&self, count: usize) -> bool {
        (self.code.required..=self.parameters).contains(&count)
    }
}

impl Operand {
    /// The value of an argument that its function's row declares as `v`: blank if left out.
    /// Anything that is not a plain value reads as `#VALUE!`.
    #[inline]
    pub fn value(&self) -> &Value {
        match self {
            Self::Value(value) => value,
            Self::Missing => &Value::Blank,
            _ => &Value::Error(ErrorKind::Value),
        }
    }

    /// The rectangles of a reference; none for anything else.
    pub fn areas(&self) -> &[Area] {
        match self {
            Self::Area(area) => std::slice::from_ref(area),
            Self::Areas(areas) => areas,
            _ => &[],
        }
    }

    /// Rows and columns; one of each for a value.
    pub fn size(&self) -> (u32, u32) {
        match self {
            Self::Area(area) => (area.rows(), area.cols()),
            Self::Array(array) => (array.rows(), array.cols()),
            _ => (1, 1),
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}

impl<T: Into<Value>> From<T> for Operand {
    #[inline]
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Array> for Operand {
    fn from(array: Array) -> Self {
        Self::Array(Arc::new(array))
    }
}
