//! Drawing a rule's scenarios, and what marking asks about them.

use std::collections::HashSet;

use anyhow::{Result, bail};
use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Custom, answer::packed_length, answers, drawing::Sketch, expression::DrawError};
use crate::{
    assignments::{Batches, Scenarios, kinds},
    domain::{RESULT_ADDRESS, Scenario, Size, Type, Value},
    repro::{Painter, literal},
};

/// A rule whose scenarios are sifted draws at most so many for each that it asks for.
const DRAWS_FOR_EACH: usize = 30;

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

    fn bulk(&self, scenario: &Scenario) -> Option<usize> {
        // A case is shown as it was written. With no model to ask, the stored scenarios are all there is.
        (scenario.drawn.is_some() || self.oracle.is_none()).then(|| packed_length(scenario))
    }

    fn is_worth_shrinking(&self, scenario: &Scenario) -> bool {
        self.can_become_short(scenario)
    }

    fn simpler<'a>(&'a self, scenario: &'a Scenario) -> Batches<'a> {
        self.smaller(scenario).unwrap_or_else(|| Box::new(std::iter::empty()))
    }

    fn combined(&self, scenario: &Scenario, failing: &[Scenario]) -> Vec<Scenario> {
        self.together(scenario, failing).unwrap_or_default()
    }

    fn nearby(&self, _: &Scenario) -> Vec<Scenario> {
        Vec::new()
    }
}
