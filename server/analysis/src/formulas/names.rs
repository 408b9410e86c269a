//! The defined names that stand for fixed cells, found by their cells.

use std::cell::OnceCell;

use crossfoot_formula::{Expr, ExprKind};
use crossfoot_workbook::{Area, DefinedName, FormulaId, SheetId, Workbook};
use rustc_hash::FxHashSet;

/// Excel and its add-ins make up names that begin so.
const MADE_UP: [&str; 7] = ["_", "\\", "Print_", "solver_", "Z_", "wrn.", "OLE_LINK"];

/// It is built when first asked.
pub struct NameIndex<'a> {
    book: &'a Workbook,
    sorted: OnceCell<Vec<NamedArea>>,
}

pub struct NamedArea {
    pub area: Area,
    pub name: DefinedName,
    /// Some formula has it.
    pub is_used: bool,
    /// The author would write it: it is used, or most other names are. Old files keep many that
    /// nobody remembers.
    pub is_current: bool,
}

impl<'a> NameIndex<'a> {
    pub fn new(book: &'a Workbook) -> Self {
        Self { book, sorted: OnceCell::new() }
    }

    pub fn workbook(&self) -> &'a Workbook {
        self.book
    }

    /// In the order of their areas.
    pub fn all(&self) -> &[NamedArea] {
        self.sorted.get_or_init(|| {
            let book = self.book;
            let used = if book.names.is_empty() { FxHashSet::default() } else { words_used(book) };
            let is_chosen = |name: &&DefinedName| !MADE_UP.iter().any(|s| name.name.starts_with(s));
            let with_area = |name: &DefinedName| {
                let is_used = used.contains(&name.name.to_uppercase());
                Some(NamedArea {
                    area: book.area_of_name(name)?,
                    name: name.clone(),
                    is_used,
                    is_current: is_used,
                })
            };
            let mut all: Vec<_> =
                book.names.iter().filter(is_chosen).filter_map(with_area).collect();
            if 2 * all.iter().filter(|named| named.is_used).count() > all.len() {
                all.iter_mut().for_each(|named| named.is_current = true);
            }
            all.sort_by_key(|named| (named.area, !named.is_used));
            all
        })
    }

    /// The names of exactly these cells, those in use first.
    pub fn of(&self, area: Area) -> &[NamedArea] {
        let all = self.all();
        &all[all.partition_point(|it| it.area < area)..all.partition_point(|it| it.area <= area)]
    }

    /// Whether the bare name means this one in a formula on `sheet`.
    pub fn is_visible(&self, name: &DefinedName, sheet: SheetId) -> bool {
        self.book.defined_name(&name.name, Some(sheet)).is_some_and(|meant| meant.is_of_same(name))
    }
}

fn words_used(book: &Workbook) -> FxHashSet<String> {
    let formulas = (0..book.formula_id_count() as u32).map(|id| book.formula_by_id(FormulaId(id)));
    let parts = formulas.flat_map(|formula| formula.syntax.iter().flat_map(Expr::walk));
    let word = |expr: &Expr| match &expr.kind {
        ExprKind::Name { name, .. } => Some(name.to_uppercase()),
        _ => None,
    };
    parts.filter_map(word).collect()
}

/// How many words two names or labels share: one for `VatRate` and "VAT, standard".
pub fn shared_words(a: &str, b: &str) -> usize {
    let theirs = words(b);
    words(a).iter().filter(|word| theirs.contains(word)).count()
}

/// In lower case, split at what is no letter or digit, and at a capital after a small letter.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for c in text.chars() {
        spaced.extend((follows_small && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        follows_small = c.is_lowercase();
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
    words.map(str::to_owned).collect()
}
