//! Splitting text at delimiters.

use std::ops::Range;

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::{Args, require, single};
use super::text::{length, texts};
use crate::coerce::fold_case;
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("TEXTAFTER", 2, "vavvvv", |cx, args| {
        beside(cx, args, |text, at| &text[at.end..])
    }),
    Function::new("TEXTBEFORE", 2, "vavvvv", |cx, args| {
        beside(cx, args, |text, at| &text[..at.start])
    }),
    Function::new("TEXTSPLIT", 2, "vaavvv", split),
];

struct Delimiters {
    texts: Vec<String>,
    ignore_case: bool,
}

impl Delimiters {
    /// The length of the first delimiter that `text` starts with.
    fn at_start_of(&self, text: &str) -> Option<usize> {
        self.texts.iter().find_map(|delimiter| {
            let mut letters = text.chars();
            let same = |a, b| a == b || (self.ignore_case && fold_case(a) == fold_case(b));
            let found = delimiter.chars().all(|a| letters.next().is_some_and(|b| same(a, b)));
            found.then(|| text.len() - letters.as_str().len())
        })
    }

    /// Where delimiters lie, from the left and without overlap. Empty ones lie nowhere.
    fn within(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, _) in text.char_indices() {
            if found.last().is_none_or(|last| last.end <= start) {
                let size = self.at_start_of(&text[start..]).filter(|&size| size > 0);
                found.extend(size.map(|size| start..start + size));
            }
        }
        found
    }

    fn split<'a>(&self, text: &'a str, skips_empty: bool) -> Vec<&'a str> {
        let mut start = 0;
        let cuts = self.within(text).into_iter().chain(std::iter::once(text.len()..text.len()));
        let pieces = cuts.map(|cut| &text[std::mem::replace(&mut start, cut.end)..cut.start]);
        pieces.filter(|piece| !(skips_empty && piece.is_empty())).collect()
    }
}

fn beside(cx: &mut dyn Context, args: &[Operand], side: fn(&str, Range<usize>) -> &str) -> Outcome {
    let (text, texts) = (args.text(0)?, texts(cx, args.at(1))?);
    let instance = args.optional_number(cx, 2, 1.0)?.floor();
    let delimiters = Delimiters { texts, ignore_case: args.switch(cx, 3)? };
    let end_counts = args.switch(cx, 4)?;
    let too_many = instance.abs() > length(&text) as f64;
    let too_long = delimiters.texts.iter().all(|delimiter| length(delimiter) > length(&text));
    // Excel makes these checks only if it is told which instance to find.
    require(
        args.given(2).is_none() || !(instance == 0.0 || too_many || too_long),
        ErrorKind::Value,
    )?;
    let (near, far) = if instance > 0.0 { (0, text.len()) } else { (text.len(), 0) };
    if delimiters.texts.iter().any(String::is_empty) {
        return Ok(side(&text, near..near).into());
    }
    let mut found = delimiters.within(&text);
    if instance < 0.0 {
        found.reverse();
    }
    found.extend(end_counts.then_some(far..far));
    match found.get(instance.abs() as usize - 1) {
        Some(at) => Ok(side(&text, at.clone()).into()),
        None => match args.given(5).ok_or(ErrorKind::NA)? {
            fallback if fallback.value().is_blank() => Ok("".into()),
            fallback => Ok(fallback.clone()),
        },
    }
}

fn split(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let text = args.text(0)?;
    let (skips_empty, ignore_case) = (args.truth(3)?, args.truth(4)?);
    let mut delimiters = |index| {
        let texts = args.given(index).map_or(Ok(Vec::new()), |arg| texts(cx, arg))?;
        require(!texts.iter().any(String::is_empty), ErrorKind::Value)?;
        Ok(Delimiters { texts, ignore_case })
    };
    let (across, down) = (delimiters(1)?, delimiters(2)?);
    require(!text.is_empty() && across.texts.len() + down.texts.len() > 0, ErrorKind::Value)?;
    let rows = down.split(&text, skips_empty).into_iter().map(|row| across.split(row, skips_empty));
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    let cols = rows.iter().map(Vec::len).max().unwrap_or(0);
    let padding = args.given(5).map_or(ErrorKind::NA.into(), |arg| single(cx, arg));
    let piece = |row: u32, col: u32| {
        rows[row as usize].get(col as usize).map_or_else(|| padding.clone(), |&p| Value::from(p))
    };
    Ok(Array::from_fn(rows.len() as u32, cols as u32, piece)?.into())
}
