//! The tests file. Reading is strict: a misspelt key is an error, never an ignored expectation.

mod expectation;
mod landmarks;
mod read;
mod write;

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crossfoot_calc::{Model, Pins};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TestsFile;
use crate::english::counted;
use crate::error::Result;
use crate::facts::{Fact, Facts, Input, InputRange, Record, SignOff, Signature};
use crate::stored::CellValue;
use crate::stored::invariant::Written;

pub use write::{write, write_rules};

const VERSION: u64 = 1;

/// The facts of a file, and what to tell the user if the layout has changed since it was exported.
pub fn read(bytes: &[u8], model: &Model) -> Result<(Vec<Fact>, Option<String>)> {
    let mut file = read::parse(bytes)?;
    let followed = landmarks::follow(&mut file, model);
    let note = (followed > 0).then(|| {
let moved = counted(followed, "item");
format!("The layout has changed since the export. {moved} of the tests file went by the labels instead.")
});
    let mut facts = read::facts(file, model.workbook())?;
    keep_differing_inputs(&mut facts, model);
    Ok((facts, note))
}

/// The last sign-off and all the records, which need no workbook to be read.
pub fn signatures(TestsFile { name, bytes }: &TestsFile) -> Result<Facts> {
    let file = read::parse(bytes).map_err(|error| error.at(format!("cannot use {name}")))?;
    let (signed, mut facts) =
        (file.sign_off.map(|signed| Fact::SignOff(Arc::new(signed))), Facts::default());
    file.records.into_iter().map(Fact::Record).chain(signed).for_each(|fact| _ = facts.add(fact));
    Ok(facts)
}

/// Leaves each check the inputs that differ from the sheet's, in reading order.
pub fn keep_differing_inputs(facts: &mut [Fact], model: &Model) {
    let (mut listed, mut differing) = (Arc::<[Input]>::default(), Arc::<[Input]>::default());
    for fact in facts {
        let Fact::Check(check) = fact else { continue };
        if !Arc::ptr_eq(&listed, &check.inputs) {
            listed = check.inputs.clone();
            let mut inputs: Vec<_> =
                listed.iter().filter(|i| i.differs_from(model)).cloned().collect();
            inputs.sort_by_key(|input| input.cell);
            differing = inputs.into();
        }
        check.inputs = differing.clone();
    }
}

/// The same for a command on a file; none without a tests file.
pub fn facts_of(file: Option<&TestsFile>, model: &Model) -> Result<(Facts, Option<String>)> {
    let mut facts = Facts::default();
    let Some(TestsFile { name, bytes }) = file else { return Ok((facts, None)) };
    let (all, note) = read(bytes, model).map_err(|error| error.at(format!("cannot use {name}")))?;
    all.into_iter().for_each(|fact| _ = facts.add(fact));
    Ok((facts, note))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    headlines: Vec<String>,
    #[serde(default)]
    tests: Vec<Test>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Test>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    ranges: Pairs<InputRange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    waivers: Vec<Waiver>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rejected_fixes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    invariants: Vec<Written>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dismissals: Vec<Dismissal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    orphans: Vec<Orphan>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sign_off: Option<SignOff>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    records: Vec<Arc<Record>>,
    /// The digests of all the statements that the review has held. One that is here and not above was withdrawn.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    known: BTreeSet<String>,
    /// For the headlines, ranges, waivers, invariants and dismissals. Each test has its own.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    landmarks: Pairs<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a test, with \"name\", \"inputs\" and \"expect\"")]
struct Test {
    name: Option<String>,
    /// It was made in the pane, and so is about the inputs of that moment, which it lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Signature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<Clock>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    inputs: Pairs<CellValue>,
    #[serde(deserialize_with = "expectation::without_repeated_keys")]
    expect: Pairs<serde_json::Value>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    landmarks: Pairs<String>,
}

impl Test {
    /// Where it does not say, landmarks beside inputs show that it came from the pane.
    fn is_mark(&self) -> bool {
        self.mark.unwrap_or(!self.landmarks.is_empty() && !self.inputs.is_empty())
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Clock {
    now: f64,
    #[serde(default)]
    seed: u64,
}

impl Clock {
    fn of(clock: crate::facts::Clock) -> Self {
        Self { now: clock.0.now, seed: clock.0.seed }
    }

    fn stored(self) -> crate::facts::Clock {
        crate::facts::Clock(Pins { now: self.now, seed: self.seed })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Dismissal {
    rule: String,
    cells: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Signature>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Waiver {
    cell: String,
    case: String,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Signature>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Orphan {
    name: String,
    was: String,
    why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Signature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<Clock>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rule: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    invariant: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mark: bool,
    #[serde(default)]
    inputs: Pairs<CellValue>,
    expect: serde_json::Value,
}

/// A JSON object in file order, in which a repeated key does not replace the one before it.
struct Pairs<T>(Vec<(String, T)>);

impl<T> Pairs<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for Pairs<T> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_map(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PairsVisitor<T> {
    type Value = Pairs<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object whose keys are addresses")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Pairs)
    }
}
