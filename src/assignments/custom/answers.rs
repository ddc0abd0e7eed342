//! Asks the model, checks that it can be trusted, and remembers what it said for the whole class.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use anyhow::{Result, bail};

use super::{
    Custom, code,
    compare::Case,
    expression::real,
    looks,
    oracle::{Answer, Behaviour, Oracle},
};
use crate::{assignments::Focus, model::Scenario};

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
        let known = self.known.read();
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
        let (signature, names) = (&self.interface.functions[call.function], self.names(&scenario.size));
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
            returned: seen.returned,
            changes: seen.changes,
            output: seen.output.start,
            exited: seen.exited,
            looks: Vec::new(),
            returns,
        };
        answer.looks = looks::of(signature, recipe, scenario, &answer, names)?;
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
                Ok(answer) => self.known.write().insert(key(&focus.inputs, scenario), answer),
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
