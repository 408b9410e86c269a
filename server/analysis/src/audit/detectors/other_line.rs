//! A formula that reads another line's rate, while its own is used by nothing.
//!
//! It catches "Junior interest" reading "Senior rate" beside an unused "Junior rate", and "Exit value"
//! reading "Entry multiple". It needs only that the labels repeat each other's words, in any language.

use crossfoot_workbook::{Area, Cell};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::layout::Axis;

/// How far from the unused figure its counterpart is looked for, and how many readers of that are.
const REACH: usize = 40;
const MAX_READERS: usize = 400;

pub fn find(survey: &Survey) -> Vec<Finding> {
    survey.idle_settings().iter().filter_map(|&idle| finding(survey, idle)).collect()
}

fn finding(survey: &Survey, idle: Cell) -> Option<Finding> {
    let (book, own) = (survey.book, survey.words(idle));
    let near = [-1, 1].into_iter().flat_map(|sign| Axis::Down.from(idle, sign).take(REACH));
    let is_alike = |other: &Cell| {
        let sizes = survey.number(*other).zip(survey.number(idle));
        sizes.is_some_and(|(a, b)| (0.2..=5.0).contains(&(a / b)))
            && book.format_of(*other).kind == book.format_of(idle).kind
    };
    near.filter(is_alike).find_map(|other| {
        let theirs = survey.words(other);
        let only = |these: &[String], those: &[String]| {
            these.iter().filter(|it| !those.contains(it)).cloned().collect::<Vec<_>>()
        };
        let ([own_word], [their_word]) = (&only(&own, &theirs)[..], &only(&theirs, &own)[..])
        else {
            return None;
        };
        if own.len() < 2 || !own_word.contains(char::is_alphabetic) {
            return None;
        }
        let is_misread = |reader: &Cell| {
            let words = survey.words(*reader);
            words.contains(own_word)
                && !words.contains(their_word)
                && *reader != idle
                && *words != *own
        };
        let reader =
            survey.model.dependents(other).into_iter().take(MAX_READERS).find(is_misread)?;
        misreading(survey, survey.region_at(reader)?, other, idle)
    })
}

fn misreading(survey: &Survey, region: &Region, read: Cell, meant: Cell) -> Option<Finding> {
    let is_fixed = |mention| region.area_in(mention, region.area.last()) == read.into();
    let mentions = region.mentions.iter().filter(|it| it.area == read.into() && is_fixed(it));
    let moves: Vec<_> = mentions.map(|mention| (mention, Area::from(meant))).collect();
    let [read, meant_name] = [read, meant].map(|cell| survey.book.describe(cell));
    let why = format!(
        "It reads {read}, while {meant_name}, which goes with its label, is used by nothing."
    );
    let finding = Finding::warning(region.area, 0.7, why).with_fix(survey.pointing(region, &moves));
    (!moves.is_empty()).then(|| Finding { explains: vec![meant], ..finding })
}
