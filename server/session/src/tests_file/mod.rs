//! The tests file. Reading is strict: a misspelt key is an error, never an ignored expectation.

mod expectation;
mod landmarks;
mod read;
mod write;

use std::fmt;
use std::marker::PhantomData;

use crossfoot_calc::{Model, Pins};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use write::{write, write_rules};

use crate::TestsFile;
use crate::facts::{Fact, Facts};
use crate::invariants::form::Written;
use crate::signature::{SignOff, Signature};
use crate::wire::{CellValue, InputRange};

const VERSION: u64 = 1;

/// The facts of a file, and how many of its tests found that the layout has changed.
pub fn read(bytes: &[u8], model: &Model) -> crate::Result<(Vec<Fact>, usize)> {
    let mut file = read::parse(bytes)?;
    let followed = landmarks::follow(&mut file, model);
    Ok((read::facts(file, model.workbook())?, followed))
}

/// The same for a command that has no session; none without a file.
pub fn facts_of(file: Option<TestsFile>, model: &Model) -> crate::Result<Facts> {
    let mut facts = Facts::default();
    if let Some(TestsFile { name, bytes }) = file {
        let (all, _) =
            read(&bytes, model).map_err(|error| error.at(format!("cannot use {name}")))?;
        all.into_iter().for_each(|fact| _ = facts.add(fact));
    }
    Ok(facts)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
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
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a test, with \"name\", \"inputs\" and \"expect\"")]
struct Test {
    name: Option<String>,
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
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PairsVisitor<T> {
    type Value = Pairs<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object whose keys are addresses")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Pairs)
    }
}
