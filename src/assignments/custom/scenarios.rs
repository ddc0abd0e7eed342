//! Drawing a rule's scenarios, and smaller ones than a scenario that fails.

use super::{
    Custom, OwnRule, answers,
    choices::{Chooser, bulk},
};
use crate::assignments::{Scenarios, kinds};
use crate::{
    domain::{RESULT_ADDRESS, Scenario, Size, Type, Value},
    repro::{Painter, literal},
};
use anyhow::Result;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

/// How often the sequences of calls that the model refuses are made up for.
const MAX_ROUNDS_OF_SEQUENCES: usize = 6;

impl Custom {
    /// Up to `count` different scenarios.
    fn distinct(&self, rule: &str, size: &Size, count: usize, random: &mut ChaCha8Rng) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        let found = kinds::distinct(count, kinds::PATIENCE / 3, |found, _| {
            scenarios.truncate(found);
            let (scenario, _) = self.draw((rule, found), size, Chooser::Random(random)).ok()?;
            scenarios.push(scenario);
            scenarios.last().map(|scenario| answers::key(rule, scenario))
        });
        scenarios.truncate(found.len());
        scenarios
    }

    /// With no model to ask, only the stored scenarios can be tried.
    fn smaller_stored(&self, scenario: &Scenario) -> Vec<Scenario> {
        let length = |scenario: &Scenario| self.lines(scenario).concat().len();
        let own = self
            .stored
            .iter()
            .filter(|set| set.scenarios.contains(scenario))
            .map(|set| &set.rule)
            .collect::<Vec<_>>();
        let sets = self.stored.iter().filter(|set| own.contains(&&set.rule));
        let mut smaller: Vec<_> = sets
            .flat_map(|set| &set.scenarios)
            .filter(|other| other.size == scenario.size)
            .cloned()
            .collect();
        let most = length(scenario);
        smaller.retain(|other| length(other) < most);
        smaller.sort_by_cached_key(length);
        smaller
    }
}

impl Scenarios for Custom {
    fn admits(&self, inputs: &str, scenario: &Scenario) -> Result<(), String> {
        let is_known = || self.known.read().contains_key(&answers::key(inputs, scenario));
        let is_own = scenario.drawn.as_ref().is_some_and(|drawn| drawn.inputs == inputs);
        if is_own || is_known() { Ok(()) } else { Err("this scenario is another rule's".into()) }
    }

    fn answers(&self, scenario: &Scenario) -> Result<Vec<(String, String)>> {
        // `answer_all` says why there is no answer.
        let Some(Ok(answer)) = self.answers_to("", std::slice::from_ref(scenario))?.pop() else {
            return Ok(Vec::new());
        };
        let shown = |of: &Type, bytes: &[u8]| match of {
            Type::Array(element, _) if **element == Type::Char => {
                String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
            }
            _ => literal(of, &of.decode(bytes).unwrap_or(Value::Int(0))),
        };
        let addresses =
            scenario.heap.iter().flat_map(|heap| heap.addresses.iter().copied()).collect::<Vec<_>>();
        let mut painter = Painter::new(&self.interface, &scenario.size, &answer.effects.memory.snapshot);
        painter.names = scenario.variables.iter().map(|each| &*each.name).zip(addresses.clone()).collect();
        let shown =
            |of: &Type, bytes: &[u8], address: Option<u64>| match address.filter(|_| of.holds_pointer()) {
                Some(address) => painter.line(of, address),
                None => shown(of, bytes),
            };
        let mut answers = vec![("output".into(), String::from_utf8_lossy(&answer.output).trim_end().into())];
        answers.push(("errors".into(), String::from_utf8_lossy(&answer.effects.errors).trim_end().into()));
        answers.extend(scenario.is_program().then(|| ("status".into(), answer.status().to_string())));
        answers.extend(answer.effects.files.iter().filter_map(|(name, left)| {
            Some((name.clone(), String::from_utf8_lossy(left.as_ref()?).trim_end().into()))
        }));
        answers.extend(
            (answer.returns != Type::Void)
                .then(|| ("returns".into(), shown(&answer.returns, &answer.returned, Some(RESULT_ADDRESS)))),
        );
        for (buffer, (variable, before)) in scenario.variables.iter().zip(answer.before(scenario)).enumerate()
        {
            let after = answer.after(buffer, &before);
            answers
                .push((variable.name.clone(), shown(&variable.of, &after, addresses.get(buffer).copied())));
        }
        Ok(answers)
    }

    fn generate(&self, inputs: &str, size: &Size, count: usize, random: &mut ChaCha8Rng) -> Vec<Scenario> {
        let Some(OwnRule { recipe, .. }) = self.rules.get(inputs) else { return Vec::new() };
        let mut scenarios = self.distinct(inputs, size, count, random);
        if recipe.has_sequences() {
            scenarios = self.allowed(scenarios);
            for _round in 1..MAX_ROUNDS_OF_SEQUENCES {
                let mut more = self.distinct(inputs, size, count - scenarios.len(), random);
                more.retain(|new| !scenarios.contains(new));
                scenarios.extend(self.allowed(more));
            }
        }
        scenarios.sort_by_key(|scenario| scenario.grown);
        scenarios
    }

    fn simpler(&self, scenario: &Scenario) -> Vec<Scenario> {
        let Some(drawn) = &scenario.drawn else { return self.smaller_stored(scenario) };
        let again = |made| self.draw((&drawn.inputs, 0), &scenario.size, Chooser::Again(made)).ok();
        let variations = again(&drawn.choices).map(|(_, choices)| choices.variations()).unwrap_or_default();
        let smaller = variations
            .iter()
            .filter_map(|made| self.draw((&drawn.inputs, 0), &scenario.size, Chooser::Again(made)).ok());
        let smaller = smaller.filter(|(_, choices)| bulk(&choices.made) < bulk(&drawn.choices));
        let mut seen = HashSet::new();
        smaller
            .map(|(scenario, _)| scenario)
            .filter(|scenario| seen.insert(answers::key("", scenario)))
            .collect()
    }

    fn nearby(&self, _: &Scenario) -> Vec<Scenario> {
        Vec::new()
    }
}
