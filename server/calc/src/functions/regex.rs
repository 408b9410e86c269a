//! Regular expressions.

use std::cell::RefCell;

use crossfoot_workbook::{ErrorKind, Value};
use regex::{Regex, RegexBuilder};

use super::Function;
use super::support::{Args, Fallible, require};
use super::text::append;
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("REGEXEXTRACT", 2, "vvvv", extract),
    Function::new("REGEXREPLACE", 3, "vvvvv", replace),
    Function::new("REGEXTEST", 2, "vvv", test),
];

/// What Excel's engine takes and ours, which never backtracks, does not.
const BACKTRACKING: [&str; 11] =
    ["(?=", "(?!", "(?<=", "(?<!", "(?>", "(?R", "(?(", r"\1", r"\2", r"\K", r"\k"];

/// Words in the errors of patterns that no engine takes.
const SLIPS: [&str; 3] = ["unclosed", "unopened", "missing expression"];

thread_local! {
    /// Copies of a formula follow each other, and nearly always share their pattern.
    static LATEST: RefCell<Option<(Regex, bool)>> = const { RefCell::new(None) };
}

pub fn compile(cx: &mut dyn Context, pattern: &str, ignore_case: bool) -> Fallible<Regex> {
    let is_same =
        |(regex, case): &&(Regex, bool)| regex.as_str() == pattern && *case == ignore_case;
    if let Some((regex, _)) = LATEST.with_borrow(|latest| latest.as_ref().filter(is_same).cloned())
    {
        return Ok(regex);
    }
    match RegexBuilder::new(pattern).case_insensitive(ignore_case).build() {
        Ok(regex) => {
            LATEST.set(Some((regex.clone(), ignore_case)));
            Ok(regex)
        }
        Err(error) => {
            let is_plain_slip = match &error {
                regex::Error::Syntax(why) => SLIPS.iter().any(|&slip| why.contains(slip)),
                _ => false,
            };
            if !is_plain_slip || BACKTRACKING.iter().any(|feature| pattern.contains(feature)) {
                cx.give_up("its regular expression uses a feature that Crossfoot lacks");
            }
            Err(ErrorKind::Value)
        }
    }
}

/// The second argument, with letter case ignored if the one at `case` is 1.
fn pattern(cx: &mut dyn Context, args: &[Operand], case: usize) -> Fallible<Regex> {
    let (pattern, ignore_case) = (args.text(1)?, args.switch(cx, case)?);
    compile(cx, &pattern, ignore_case)
}

fn test(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let text = args.text(0)?;
    Ok(pattern(cx, args, 2)?.is_match(&text).into())
}

fn extract(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (text, regex, mode) = (args.text(0)?, pattern(cx, args, 3)?, args.integer(cx, 2)?);
    require((0..=2).contains(&mode), ErrorKind::Value)?;
    let first = regex.captures(&text).ok_or(ErrorKind::NA)?;
    let found: Vec<Value> = match mode {
        0 => return Ok(first[0].into()),
        1 => regex.find_iter(&text).map(|found| found.as_str().into()).collect(),
        _ => first.iter().skip(1).map(|group| group.map_or("", |g| g.as_str()).into()).collect(),
    };
    Ok(Array::new(found.len() as u32, found).map_err(|_| ErrorKind::Value)?.into())
}

fn replace(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (text, regex) = (args.text(0)?, pattern(cx, args, 4)?);
    let (template, occurrence) = (braced(&args.text(2)?), args.integer(cx, 3)?);
    let all: Vec<_> = regex.captures_iter(&text).collect();
    let only = if occurrence < 0 { all.len() as i64 + occurrence + 1 } else { occurrence };
    let (mut result, mut copied) = (String::new(), 0);
    for (_, groups) in (1..).zip(all).filter(|(n, _)| occurrence == 0 || *n == only) {
        let Some(found) = groups.get(0) else { continue };
        let mut piece = text[copied..found.start()].to_owned();
        groups.expand(&template, &mut piece);
        append(&mut result, &piece, ErrorKind::Value)?;
        copied = found.end();
    }
    append(&mut result, &text[copied..], ErrorKind::Value)?;
    Ok(result.into())
}

/// `$1st` as `${1}st`, lest it be taken for a group's name.
fn braced(template: &str) -> String {
    let mut pieces = template.split('$');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| match piece.bytes().take_while(u8::is_ascii_digit).count() {
        0 => format!("{done}${piece}"),
        digits => format!("{done}${{{}}}{}", &piece[..digits], &piece[digits..]),
    })
}
