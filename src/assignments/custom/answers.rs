//! Asks the model, checks that it can be trusted, and remembers what it said for the whole class.

use std::sync::{Arc, PoisonError, atomic::Ordering::Relaxed};

use anyhow::{Result, bail};

use super::{
    Custom, code,
    compare::Case,
    expression::real,
    memory::variables,
    oracle::{Answer, Behaviour, Look, Oracle},
};
use crate::{
    assignments::Focus,
    model::{Change, Scenario, Size, Type, Value},
    rubric::Input,
};

/// `float` arithmetic is this good.
const TOLERANCE: f64 = 1e-4;
/// About 10 million steps, for a slow way to do something small.
const LEAST_SCALE: u64 = 500;
/// A submission has 100 times the model's steps, and 40 for each unit of its largest argument.
const MODEL_STEPS_A_SCALE: u64 = 200;
const UNITS_A_SCALE: f64 = 500.0;
const MOST_SCALE: u64 = 25_000;

/// An error says what the model did instead.
pub type Answered = Result<Arc<Answer>, String>;

pub fn key(rule: &str, scenario: &Scenario) -> blake3::Hash {
    blake3::hash(&postcard::to_stdvec(&(rule, scenario)).unwrap_or_default())
}

impl Custom {
    pub(super) fn answers_to(&self, rule: &str, scenarios: &[Scenario]) -> Result<Vec<Answered>> {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let found: Vec<_> =
            scenarios.iter().map(|scenario| known.get(&key(rule, scenario)).cloned()).collect();
        drop(known);
        let missing: Vec<_> = scenarios
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.is_none())
            .map(|(scenario, _)| scenario)
            .collect();
        let mut new = match &self.oracle {
            Some(oracle) if !missing.is_empty() => self.ask(oracle, rule, &missing)?.into_iter(),
            _ => Vec::new().into_iter(),
        };
        Ok(found
            .into_iter()
            .map(|found| found.map(Ok).or_else(|| new.next()).unwrap_or(Err("was not asked".into())))
            .collect())
    }

    fn ask(&self, oracle: &Oracle, rule: &str, scenarios: &[&Scenario]) -> Result<Vec<Answered>> {
        let answer =
            |(scenario, behaviour): (&&Scenario, Behaviour)| match oracle.flaw(scenario, &behaviour.1) {
                Some(flaw) => Err(flaw),
                None => self.answer(rule, scenario, behaviour).map(Arc::new),
            };
        Ok(scenarios.iter().zip(oracle.run(&self.interface, scenarios, 0)?).map(answer).collect())
    }

    fn answer(&self, rule: &str, scenario: &Scenario, (state, seen): Behaviour) -> Result<Answer, String> {
        let (call, recipe) =
            (scenario.calls.last().ok_or("is not called")?, self.recipes.get(rule).map(|(_, recipe)| recipe));
        let (signature, mut names) = (&self.interface.functions[call.function], self.names(&scenario.size));
        let returns = names.concrete(&signature.returns)?;
        let largest = call
            .arguments
            .iter()
            .filter_map(|given| real(given).ok())
            .fold(0.0, |most: f64, number| most.max(number.abs()));
        let scale = (seen.steps_taken / MODEL_STEPS_A_SCALE)
            .max((largest / UNITS_A_SCALE).min(5000.0) as u64)
            .clamp(LEAST_SCALE, MOST_SCALE);
        let mut answer = Answer {
            scale: scale as u32
                * recipe.and_then(|recipe| recipe.patience).map_or(1, |times| u32::from(times.max(1))),
            state,
            returned: seen.returned.into(),
            changes: seen.changes,
            output: seen.output.start.into(),
            exited: seen.exited,
            looks: Vec::new(),
            returns,
        };

        // `up_to` may name the result, or any number as the call leaves it.
        let (variables, before, fixed) = (variables(scenario), answer.before(scenario), Size::default());
        let buffer = |given: &Value| {
            variables
                .iter()
                .position(|known| matches!(given, Value::Variable(given) if given.name == known.name))
        };
        let pairs = || signature.parameters.iter().zip(&call.arguments);
        for (parameter, given) in pairs() {
            let after = |at: usize| {
                variables[at].of.decode(
                    &Change::applied(answer.changes.iter().find(|change| change.buffer == at), &before[at]),
                    &fixed,
                )
            };
            let number = buffer(given).map_or(Some(given.clone()), |at| {
                (!matches!(variables[at].of, Type::Array(..))).then(|| after(at))?
            });
            names.values.extend(number.map(|number| (parameter.name.clone(), number)));
        }
        names
            .values
            .extend(answer.returns.decode(&answer.returned, &fixed).map(|result| ("result".into(), result)));
        let has_text = |value: &Value| matches!(value, Value::List(rows) if matches!(rows.first(), Some(Value::Text(_))));
        answer.looks = variables
            .iter()
            .map(|variable| Look { is_text: has_text(&variable.initial).then_some(true), ..Look::default() })
            .collect();
        for (parameter, at) in pairs().filter_map(|(parameter, given)| Some((parameter, buffer(given)?))) {
            let shape = recipe.and_then(|recipe| recipe.inputs.get(&parameter.name)).and_then(Input::shape);
            let is_cells = matches!(&variables[at].initial, Value::List(cells) if matches!(cells.first(), Some(Value::Int(_))));
            let look = &mut answer.looks[at];
            look.is_text = shape
                .and_then(|shape| shape.text)
                .or(look.is_text)
                .or((is_cells && matches!(variables[at].of, Type::Array(..))).then_some(false));
        }
        for (path, count) in recipe.iter().flat_map(|recipe| &recipe.up_to) {
            let (name, field) =
                path.split_once('.').map_or((&**path, None), |(name, field)| (name, Some(field)));
            let unknown = || format!("has no array `{path}` for `up_to`");
            let at = pairs()
                .find(|(parameter, _)| parameter.name == name)
                .and_then(|(_, given)| buffer(given))
                .ok_or_else(unknown)?;
            let (mut names, mut of) = (names.clone(), &variables[at].of);
            if let (Some(field), Type::Struct { fields, .. }, Some(Value::List(values))) =
                (field, of, names.values.get(name).cloned())
            {
                names.values.extend(fields.iter().map(|(name, _)| name.clone()).zip(values));
                of = fields.iter().find(|(own, _)| own == field).map_or(&Type::Void, |(_, of)| of);
            }
            let count =
                names.evaluate(&count.0.replace(&format!("{name}."), "")).and_then(|count| real(&count));
            let count = count.map_err(|snag| format!("has no `up_to`, as {},", String::from(snag)))? as usize;
            match (field, of) {
                (None, Type::Array(..)) => answer.looks[at].count = Some(count),
                (Some(field), Type::Array(..)) => answer.looks[at].fields.push((field.into(), count)),
                _ => return Err(unknown()),
            }
        }
        Ok(answer)
    }

    pub(super) fn case(&self, focus: &Focus, scenario: &Scenario, answer: Arc<Answer>) -> Case {
        let tolerance =
            self.recipes.get(&focus.inputs).and_then(|(_, recipe)| recipe.tolerance).unwrap_or(TOLERANCE);
        Case::new(
            &self.interface,
            scenario,
            answer,
            &focus.aspects,
            tolerance,
            self.printing[focus.function].load(Relaxed),
        )
    }

    /// The model must answer each scenario, and give the same answer in other surroundings.
    pub(super) fn learn(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<()> {
        let Some(oracle) = &self.oracle else { return Ok(()) };
        let all: Vec<_> = scenarios.iter().collect();
        let answers = self.ask(oracle, &focus.inputs, &all)?;
        let again = if answers.iter().all(Result::is_ok) {
            oracle.run(&self.interface, &all, 1)?
        } else {
            Vec::new()
        };
        for (index, (scenario, answer)) in scenarios.iter().zip(answers).enumerate() {
            let answer = answer.and_then(|answer| {
                self.printing[focus.function].fetch_or(!answer.output.is_empty(), Relaxed);
                let Some((_, seen)) = again.get(index) else { return Ok(answer) };
                let differs = || {
                    self.case(focus, scenario, answer.clone())
                        .judge(seen)
                        .map(|_| "answers differently each time, or reads outside an array,".into())
                };
                oracle.flaw(scenario, seen).or_else(differs).map_or(Ok(answer.clone()), Err)
            });
            match answer {
                Ok(answer) => self
                    .known
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(key(&focus.inputs, scenario), answer),
                Err(flaw) => {
                    let calls = code::calls(&self.interface, scenario).join("\n    ");
                    bail!(
                        "the model solution {flaw} on\n\n    {calls}\n\nFix the model, or narrow this rule's inputs."
                    )
                }
            };
        }
        Ok(())
    }
}
