mod axioms;
mod examples;
pub(crate) mod properties;

use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::{Workbook, fixture};

use super::{Generated, Options, Proposal, generate};
use crate::Progress;
use crate::coverage::Coverage;
use crate::graph::Sharing;
use crate::suite::Test;

fn model_with(text: &str, change: impl FnOnce(&mut Workbook)) -> Model {
    let mut book = fixture::workbook(text).unwrap();
    change(&mut book);
    Model::new(book, Pins::default())
}

fn model(text: &str) -> Model {
    model_with(text, |_| {})
}

fn generated(model: &Model, options: &Options) -> Generated {
    let coverage = Coverage::new(model, Sharing::Regions);
    generate(model, &coverage, &[], options, &Progress::default(), &mut |_| {})
}

fn ticked(generated: &Generated) -> Vec<Test> {
    generated.proposals.iter().map(Proposal::ticked).collect()
}
