//! Roy, van Deursen and Hermans's measure of inferred invariants: recall by type of fault.

use std::collections::BTreeMap;

use crossfoot_analysis::invariants::{Invariant, infer};
use crossfoot_analysis::mutate::Operator;
use crossfoot_calc::{Edit, Model};
use crossfoot_workbook::Content;

use crate::share;
use crate::subject::Subject;

/// So many honest versions of each workbook are made, with each input off by up to a tenth.
const VERSIONS: usize = 20;

pub fn run(subjects: &[Subject]) -> String {
    let (mut noticed, mut alarms) = (BTreeMap::<Operator, Vec<(bool, bool)>>::new(), Vec::new());
    let mut random = fastrand::Rng::with_seed(7);
    for subject in subjects {
        let (sound, invariants) = (&subject.model, infer(&subject.model, &[]));
        for mutant in subject.mutants.iter().filter(|mutant| mutant.operator != Operator::Abs) {
            let faulty = subject.with(&[mutant]);
            let shows =
                sound.workbook().cells().any(|cell| sound.value(cell) != faulty.value(cell));
            noticed.entry(mutant.operator).or_default().push((shows, breaks(&invariants, &faulty)));
        }
        for _ in 0..VERSIONS {
            let inputs = subject.varied(|number| number * (0.9 + 0.2 * random.f64())).into_iter();
            let mut honest = sound.clone();
            honest.edit(
                &inputs
                    .map(|(cell, value)| Edit::new(cell, Content::Value(value)))
                    .collect::<Vec<_>>(),
            );
            alarms.push(breaks(&invariants, &honest));
        }
    }
    let line = |name: String, faults: &[(bool, bool)]| {
        let recall = share(faults.iter().map(|&(_, is_noticed)| is_noticed));
        let of_shown =
            share(faults.iter().filter(|(shows, _)| *shows).map(|&(_, is_noticed)| is_noticed));
        format!("\n{name:8}{:>8}{recall:>9}{of_shown:>24}", faults.len())
    };
    let each: String =
        noticed.iter().map(|(operator, faults)| line(operator.to_string(), faults)).collect();
    let all = line("All".to_owned(), &noticed.into_values().collect::<Vec<_>>().concat());
    let heading =
        format!("{:8}{:>8}{:>9}{:>24}", "Fault", "seeded", "recall", "if a value has changed");
    let (versions, alarms) = (alarms.len(), share(alarms.into_iter()));
    format!(
        "Invariants\n{heading}{each}{all}\nFalse alarms: {alarms} of {versions} versions with other inputs"
    )
}

fn breaks(invariants: &[Invariant], model: &Model) -> bool {
    invariants.iter().any(|invariant| !invariant.check(model).breaches.is_empty())
}
