//! Drawing a rule's scenarios, and smaller ones than a scenario that fails.

use std::{collections::HashSet, iter};

use anyhow::{Result, bail};
use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Custom, answers, choices::bulk, drawing::Sketch, expression::DrawError};
use crate::{
    assignments::{Batches, Scenarios, kinds, one_batch},
    domain::{RESULT_ADDRESS, Scenario, Size, Type, Value},
    repro::{Painter, literal},
};

/// A rule whose scenarios are sifted draws at most so many for each that it asks for.
const DRAWS_FOR_EACH: usize = 30;
/// In calls. The first smaller scenario that fails ends a round of shrinking, and each batch costs a few workers.
const FIRST_BATCH: usize = 64;
const LARGEST_BATCH: usize = 1024;

impl Custom {
    /// Up to `count` scenarios that are not among the `known` ones, and which it adds to those.
    fn distinct(
        &self,
        rule: &str,
        (size, count): (&Size, usize),
        known: &mut HashSet<blake3::Hash>,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Scenario>> {
        let runs_c = self.rules.get(rule).is_some_and(|rule| rule.runs_c());
        let (mut scenarios, mut misses) = (Vec::new(), 0);
        while scenarios.len() < count && misses < kinds::PATIENCE / 3 {
            let drawings = if runs_c {
                let sketches =
                    (scenarios.len()..count + misses).map(|_| Sketch::random(random.random())).collect_vec();
                self.draw_all(rule, size, &sketches, false)?
            } else {
                vec![self.draw((rule, scenarios.len()), size, random)?]
            };
            for drawing in drawings {
                match drawing {
                    Err(DrawError::Invalid(why)) if runs_c => bail!(why),
                    Ok((scenario, _))
                        if scenarios.len() < count && known.insert(answers::key(rule, &scenario)) =>
                    {
                        scenarios.push(scenario);
                        misses = 0;
                    }
                    _ => misses += 1,
                }
            }
        }
        Ok(scenarios)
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

    fn generate(
        &self,
        inputs: &str,
        size: &Size,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Scenario>> {
        let sifts = self.rules.get(inputs).is_some_and(|rule| self.sifts(&rule.recipe));
        let (mut scenarios, mut known) = (Vec::new(), HashSet::new());
        while scenarios.len() < count && known.len() < DRAWS_FOR_EACH * count {
            // As many as should be enough, at the rate so far.
            let wanted = ((count - scenarios.len()) * (known.len() + 1)).div_ceil(scenarios.len() + 1);
            let wanted = wanted.min(DRAWS_FOR_EACH * count - known.len());
            let mut more = self.distinct(inputs, (size, wanted), &mut known, random)?;
            let are_no_more = more.len() < wanted;
            if sifts {
                let mut answers = self.sift(inputs, &more.iter().collect_vec())?.into_iter();
                more.retain(|scenario| {
                    let kept = answers.next().flatten();
                    kept.map(|answer| self.sifted.lock().insert(answers::key(inputs, scenario), answer))
                        .is_some()
                });
            }
            scenarios.extend(more);
            if are_no_more {
                break;
            }
        }
        scenarios.truncate(count);
        scenarios.sort_by_key(|scenario| scenario.grown);
        Ok(scenarios)
    }

    fn simpler<'a>(&'a self, scenario: &'a Scenario) -> Batches<'a> {
        let Some(drawn) = &scenario.drawn else { return one_batch(self.smaller_stored(scenario)) };
        // If a builder cannot be run, the example is only larger than it might be.
        let again = |all: Vec<_>| {
            let sketches = all.into_iter().map(Sketch::of).collect_vec();
            self.draw_all(&drawn.inputs, &scenario.size, &sketches, false).into_iter().flatten().flatten()
        };
        let mut variations = again(vec![drawn.choices.clone()]).flat_map(|(_, record)| record.variations());
        let mut seen = HashSet::new();
        let sizes = iter::successors(Some(FIRST_BATCH), |calls| Some((calls * 4).min(LARGEST_BATCH)));
        // A number of a large input is as much to draw as a call.
        let weight = scenario.calls.len().max(drawn.choices.len() / 4).max(1);
        Box::new(sizes.map_while(move |calls| {
            let batch = variations.by_ref().take(calls.div_ceil(weight)).collect_vec();
            if batch.is_empty() {
                return None;
            }
            let smaller = again(batch).filter(|(_, record)| bulk(&record.made) < bulk(&drawn.choices));
            let scenarios = smaller.map(|(scenario, _)| scenario);
            Some(scenarios.filter(|scenario| seen.insert(answers::key("", scenario))).collect())
        }))
    }

    fn nearby(&self, _: &Scenario) -> Vec<Scenario> {
        Vec::new()
    }
}
