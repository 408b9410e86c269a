//! Numbers that are not linear in their parts: choices, whole parts, products and quotients.

use crossfoot_formula::BinaryOp;
use rustc_hash::FxHashMap;

use super::linear::{Linear, Var};
use super::logic::{Logic, Prop, Variable};

/// Dearer than an input, so that the solver changes an input where that alone will do.
const DERIVED_COST: f64 = 2.0;
/// The cost of letting both factors of a product move, after which its value is a guess.
pub(super) const NONLINEAR_COST: f32 = 30.0;
/// An inequality is split into the cases of the choices in it while they are no more than this.
const MAX_CASES: u32 = 256;
const MAX_CASES_OF_ONE: u32 = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Recipe {
    Pick(Prop, Linear, Linear),
    Floor(Linear),
    Product(Linear, Linear),
    Quotient(Linear, Linear),
}

/// A choice between two numbers, whose variable no inequality has needed yet.
#[derive(Clone)]
struct Choice {
    condition: Prop,
    arms: [Linear; 2],
    cases: u32,
}

#[derive(Default)]
pub(super) struct Derived {
    known: FxHashMap<Recipe, Linear>,
    undefined: FxHashMap<Var, Choice>,
    split: FxHashMap<Linear, Prop>,
}

impl Logic {
    /// The variable of `recipe`, which `define` ties to its parts when it is first asked for.
    fn derive(
        &mut self,
        recipe: Recipe,
        variable: Variable,
        define: impl FnOnce(&mut Self, &Linear) -> Prop,
    ) -> Linear {
        if let Some(known) = self.derived.known.get(&recipe) {
            return known.clone();
        }
        let result = self.variable(variable);
        let definition = define(self, &result);
        self.state(definition);
        self.derived.known.insert(recipe, result.clone());
        result
    }

    fn derived_from(&self, parts: [&Linear; 2], origin: f64) -> Variable {
        let terms = parts.into_iter().flat_map(|part| &part.terms);
        let step = terms.map(|&(var, _)| self.variables[var].step).fold(1.0, f64::min);
        Variable { step, ..Variable::at(origin, DERIVED_COST) }
    }

    /// `then` where `condition` holds, and `otherwise` where it does not.
    pub fn pick(&mut self, condition: Prop, then: &Linear, otherwise: &Linear) -> Linear {
        let now = if self.holds_at_origin(condition) { then } else { otherwise };
        if then == otherwise || matches!(condition, Prop::TRUE | Prop::FALSE) {
            return now.clone();
        }
        let (a, b) = (self.range(then), self.range(otherwise));
        let range = (a.0.min(b.0), a.1.max(b.1));
        let variable = Variable { range, ..self.derived_from([then, otherwise], self.origin(now)) };
        let arms = [then.clone(), otherwise.clone()];
        let cases = self.cases(then).saturating_add(self.cases(otherwise));
        let recipe = Recipe::Pick(condition, then.clone(), otherwise.clone());
        let known = self.derived.known.entry(recipe).or_insert_with(|| {
            self.derived.undefined.insert(self.variables.len(), Choice { condition, arms, cases });
            self.variables.push(variable);
            Linear::of(self.variables.len() - 1)
        });
        known.clone()
    }

    fn cases(&self, linear: &Linear) -> u32 {
        let choices = linear.terms.iter().filter_map(|term| self.derived.undefined.get(&term.0));
        choices.fold(1, |product, choice| product.saturating_mul(choice.cases))
    }

    /// `linear <= 0` case by case, so that the search need only decide conditions. `None` if it
    /// holds no choice, or so many that their variables are defined instead.
    pub(super) fn by_cases(&mut self, linear: &Linear) -> Option<Prop> {
        if let Some(&known) = self.derived.split.get(linear) {
            return Some(known);
        }
        let cases = |var: Var| self.derived.undefined.get(&var).map_or(1, |choice| choice.cases);
        let widest = linear.terms.iter().map(|term| term.0).max_by_key(|&var| cases(var))?;
        if cases(widest) > MAX_CASES_OF_ONE {
            self.define(widest);
            return self.by_cases(linear);
        }
        if self.cases(linear) > MAX_CASES {
            linear.terms.iter().for_each(|term| self.define(term.0));
        }
        let choice = |&(var, factor): &(Var, f64)| {
            Some((var, factor, self.derived.undefined.get(&var)?.clone()))
        };
        let (var, factor, choice) = linear.terms.iter().rev().find_map(choice)?;
        let rest = linear.clone() - Linear::of(var) * factor;
        let [then, otherwise] =
            choice.arms.map(|arm| self.at_most_zero(rest.clone() + arm * factor));
        let whole = self.either(choice.condition, then, otherwise);
        self.derived.split.insert(linear.clone(), whole);
        Some(whole)
    }

    fn define(&mut self, var: Var) {
        let Some(choice) = self.derived.undefined.remove(&var) else { return };
        self.state_range(var);
        let [then, otherwise] = choice.arms.map(|arm| self.equal(&Linear::of(var), &arm));
        let definition = self.either(choice.condition, then, otherwise);
        self.state(definition);
    }

    pub fn floor(&mut self, number: &Linear) -> Linear {
        let origin = crossfoot_calc::coerce::to_15_digits(self.origin(number)).floor();
        if number.terms.is_empty() {
            return origin.into();
        }
        let variable = Variable { is_integer: true, ..Variable::at(origin, DERIVED_COST) };
        self.derive(Recipe::Floor(number.clone()), variable, |logic, whole| {
            let below = logic.compare(BinaryOp::LessOrEqual, whole, number);
            let near = logic.compare(BinaryOp::Less, number, &(whole.clone() + 1.0.into()));
            logic.all([below, near])
        })
    }

    /// Of two factors that vary, only the sign of the product is known for sure. The rest guides
    /// the search: it is exact while one factor stays at its origin, and may be given up.
    pub fn product(&mut self, a: &Linear, b: &Linear) -> Linear {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => return b.clone() * factor,
            (_, Some(factor)) => return a.clone() * factor,
            _ => {}
        }
        let variable = self.derived_from([a, b], self.origin(a) * self.origin(b));
        self.derive(Recipe::Product(a.clone(), b.clone()), variable, |logic, product| {
            let mut ways = vec![logic.flag(false, NONLINEAR_COST)];
            for (still, moving) in [(a, b), (b, a)] {
                let origin = logic.origin(still);
                let exact = logic.equal(product, &(moving.clone() * origin));
                let stays = logic.equal(still, &origin.into());
                ways.push(logic.all([stays, exact]));
            }
            let [a, b, product] = [a, b, product].map(|number| {
                [BinaryOp::Greater, BinaryOp::Less].map(|op| logic.compare(op, number, &0.0.into()))
            });
            let mut facts = vec![logic.any(ways)];
            for (sign, other) in [(0, 1), (1, 0)] {
                let cases = [logic.all([a[0], b[sign]]), logic.all([a[1], b[other]])];
                let expected = logic.any(cases);
                facts.push(!logic.differ(product[sign], expected));
            }
            logic.all(facts)
        })
    }

    /// Anything at all where `divisor` is zero.
    pub fn quotient(&mut self, number: &Linear, divisor: &Linear) -> Linear {
        if let Some(divisor) = divisor.as_constant() {
            return number.clone() * if divisor == 0.0 { 0.0 } else { divisor.recip() };
        }
        let origin = self.origin(number) / self.origin(divisor);
        let variable = Variable { step: 0.01, ..Variable::at(origin, DERIVED_COST) };
        self.derive(Recipe::Quotient(number.clone(), divisor.clone()), variable, |logic, ratio| {
            let product = logic.product(ratio, divisor);
            let cases = [logic.is_zero(divisor), logic.equal(&product, number)];
            logic.any(cases)
        })
    }
}
