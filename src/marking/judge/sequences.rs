//! Which function pays when several fail in sequences of calls that a submission must make itself.
//!
//! One broken function spoils the scenarios of all that come after it. So the fewest functions that
//! explain every failure are charged, and another keeps its marks if it has been seen to work.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use itertools::Itertools;

use super::Judge;
use crate::{
    compare::{Flaw, flaw},
    compile::Library,
    domain::{Check, FunctionSet, Observation, Scenario, Value},
    marking::{judgement::Outcome, suite::Purpose},
    worker::protocol::{RunOptions, Study},
};

/// Of each set of a rule that has failed. A stop costs a worker.
const SAMPLE: usize = 60;

/// What one sequence of calls showed.
pub(super) struct Sign {
    task_rule: usize,
    /// Those that were called, up to any stop.
    called: FunctionSet,
    /// Each place in the code that was reached, with the function whose call got there.
    reached: Vec<(usize, usize)>,
    /// The one whose answer was compared.
    observed: usize,
    /// What that was, if it was right.
    answer: Option<blake3::Hash>,
    /// Whether it failed in a way that no other function can cause, as with a leak.
    is_own_fault: bool,
}

/// In how many of these runs each function is called, and reaches each place.
fn tally<'a>(signs: impl Iterator<Item = &'a Sign>) -> HashMap<(usize, Option<usize>), usize> {
    let parts = |sign: &'a Sign| {
        let whole = sign.called.iter().map(|function| (function, None));
        whole.chain(sign.reached.iter().map(|(function, place)| (*function, Some(*place))))
    };
    signs.flat_map(parts).counts()
}

impl Judge<'_, '_> {
    /// Returns whether a rule has been opened again.
    pub(super) fn share_blame(&mut self) -> Result<bool> {
        let (suite, function) =
            (self.suite, |task_rule: usize| self.suite.task_rules[task_rule].target.function);
        let in_sequence = |(task_rule, outcome): (usize, &Outcome)| match outcome {
            Outcome::Failed(found)
                if found.curves.is_none() && suite.sets[found.set].purpose != Purpose::Again =>
            {
                suite.sets[found.set].scenarios[found.scenario].builds_itself().then_some((
                    task_rule,
                    found.set,
                    found.scenario,
                ))
            }
            _ => None,
        };
        let failed = self.judgement.outcomes.iter().enumerate().filter_map(in_sequence).collect_vec();
        let suspects: BTreeSet<_> = failed.iter().map(|(task_rule, ..)| function(*task_rule)).collect();
        let new = failed
            .iter()
            .filter(|(task_rule, ..)| self.signs.iter().all(|sign| sign.task_rule != *task_rule))
            .collect_vec();
        // One that is missing, or that does not compile, has no failures of its own.
        let absent = self.runner.build.libraries().next().map(Library::absent).unwrap_or_default();
        if suspects.len() < 2 && absent.is_empty() || new.is_empty() {
            return Ok(false);
        }
        for (task_rule, set, scenario) in &new {
            self.sample(*task_rule, (*set, *scenario))?;
        }
        let (culprits, mut has_reopened) = (self.culprits(suspects, absent), false);
        for (task_rule, ..) in new {
            if !culprits.contains(suite.task_rules[*task_rule].target.function)
                && self.is_cleared(*task_rule, culprits)
            {
                self.reopen(*task_rule, culprits);
                has_reopened = true;
            }
        }
        Ok(has_reopened)
    }

    /// Runs a rule's scenarios without stopping at a failure.
    fn sample(&mut self, task_rule: usize, failing: (usize, usize)) -> Result<()> {
        let sets = self.suite.sets.iter().enumerate();
        let sets = sets.filter(|(index, set)| {
            set.task_rule == task_rule && (set.purpose == Purpose::Fixed || *index == failing.0)
        });
        let picked = sets.flat_map(|(index, set)| {
            (0..set.scenarios.len())
                .filter(move |nth| *nth < SAMPLE || (index, *nth) == failing)
                .map(move |nth| (index, set, nth))
        });
        let picked = picked.collect_vec();
        let (trials, hurried) = (self.trials, !self.runner.is_slow);
        let run = |(index, set, nth): &(usize, &crate::marking::suite::ScenarioSet, usize)| {
            (
                &trials.all[trials.starts[*index] + nth],
                RunOptions {
                    padding: set.padding_of(*nth),
                    hurried,
                    study: Study::Places,
                    ..RunOptions::default()
                },
            )
        };
        let batch = picked.iter().map(run).collect_vec();
        for ((seen, (trial, _)), (_, set, nth)) in self.runner.observations(&batch).zip(&batch).zip(&picked) {
            let seen = seen?;
            let (flaw, last) = (flaw(trial, &seen), seen.stop.map_or(usize::MAX, |stop| stop.action));
            let actions = (0..trial.plan.actions.len()).take_while(|action| *action <= last);
            self.signs.push(Sign {
                task_rule,
                called: actions.filter_map(|action| trial.plan.function_at(action)).collect(),
                reached: seen
                    .reached
                    .iter()
                    .enumerate()
                    .filter_map(|(place, by)| Some((usize::from(*by).checked_sub(1)?, place)))
                    .collect(),
                observed: set.scenarios[*nth].observed_function().unwrap_or(0),
                answer: flaw.is_none().then(|| answer(&seen, &set.scenarios[*nth])),
                is_own_fault: matches!(flaw, Some(Flaw::Wrong(Check::Frees { .. } | Check::Satisfies(_)))),
            });
        }
        Ok(())
    }

    /// Whether these runs show a function at work: two different right answers, which no stub gives.
    fn shows_work<'s>(&self, signs: impl Iterator<Item = &'s Sign>) -> bool {
        let functions = &self.suite.assignment.interface().functions;
        let right = signs.filter_map(|sign| Some((sign.observed, sign.answer?))).unique().collect_vec();
        // One that frees or makes a handle has only one answer to give.
        let has_one_answer = |function: usize| {
            functions[function].returns.width() == 0 && !self.judgement.reading.prints(function)
        };
        right.iter().any(|(function, _)| has_one_answer(*function))
            || right.iter().duplicates_by(|(function, _)| function).next().is_some()
    }

    /// `culprits` are known to be broken.
    fn culprits(&self, mut suspects: BTreeSet<usize>, mut culprits: FunctionSet) -> FunctionSet {
        let own_function = |sign: &Sign| self.suite.task_rules[sign.task_rule].target.function;
        let passes = tally(self.signs.iter().filter(|sign| sign.answer.is_some()));
        let mut failures =
            self.signs.iter().filter(|sign| sign.answer.is_none() && !sign.is_own_fault).collect_vec();
        failures.retain(|run| !run.called.meets(culprits));
        loop {
            // A function whose own answers are never right needs no other explanation.
            let is_plainly_broken = |function: usize| {
                let answered = || self.signs.iter().filter(move |sign| sign.observed == function);
                answered().any(|sign| own_function(sign) == function) && !self.shows_work(answered())
            };
            // Ochiai's measure: some part of it is reached in many of the failures, and in few of the passes.
            let failing = tally(failures.iter().copied());
            let suspicion = |function: &usize| {
                let parts = failing.iter().filter(|((own, _), _)| own == function);
                let scores = parts.map(|(part, count)| {
                    *count as f64 / ((count + passes.get(part).unwrap_or(&0)) as f64).sqrt()
                });
                let explains_all = failing.get(&(*function, None)) == Some(&failures.len());
                ((is_plainly_broken(*function), explains_all), scores.fold(0.0, f64::max))
            };
            let scored = suspects
                .iter()
                .map(|function| (suspicion(function), *function))
                .filter(|((_, score), _)| *score > 0.0);
            let Some((_, worst)) =
                scored.max_by(|(one, _), (other, _)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)))
            else {
                return culprits;
            };
            culprits.insert(worst);
            suspects.remove(&worst);
            failures.retain(|run| !run.called.contains(worst));
        }
    }

    /// Whether a culprit is in each of a rule's failures, and it has been seen to hold without trusting a culprit's answer.
    fn is_cleared(&self, task_rule: usize, culprits: FunctionSet) -> bool {
        let signs = || self.signs.iter().filter(move |sign| sign.task_rule == task_rule);
        // Its function has been seen at work in the rule that it requires.
        let own = &self.suite.task_rules[task_rule];
        let is_repeat = own.target.again && !own.requires.is_empty();
        signs().all(|sign| sign.answer.is_some() || !sign.is_own_fault && sign.called.meets(culprits))
            && (is_repeat || self.shows_work(signs().filter(|sign| !culprits.contains(sign.observed))))
    }

    /// The rule goes on with the scenarios that call no culprit.
    fn reopen(&mut self, task_rule: usize, culprits: FunctionSet) {
        for (set, progress) in
            self.suite.sets.iter().zip(&mut self.progress).filter(|(set, _)| set.task_rule == task_rule)
        {
            progress.excused =
                set.scenarios.iter().map(|scenario| scenario.called().meets(culprits)).collect();
        }
        self.judgement.cleared.push((self.suite.task_rules[task_rule].target.function, culprits));
        self.judgement.outcomes[task_rule] = Outcome::Passed;
        let blocked =
            self.judgement.outcomes.iter_mut().filter(|outcome| matches!(outcome, Outcome::Blocked(_)));
        blocked.for_each(|outcome| *outcome = Outcome::Passed);
        self.judgement.block_dependents(self.suite);
    }
}

/// A pointer's value says nothing, so what it leads to is taken too.
fn answer(seen: &Observation, scenario: &Scenario) -> blake3::Hash {
    let passed = scenario.observed_arguments().iter().filter_map(Value::variable);
    let stored = passed
        .filter(|id| !scenario.variables[id.0].of.holds_pointer())
        .filter_map(|id| Some(&seen.change(id.0)?.bytes))
        .collect_vec();
    let pieces = seen
        .memory
        .iter()
        .flat_map(|memory| &memory.snapshot.0)
        .filter(|piece| piece.start.to_ne_bytes() == *seen.returned);
    let behind = pieces.map(|piece| &piece.bytes).collect_vec();
    blake3::hash(&postcard::to_vec(&(&seen.returned, &seen.output, behind, stored)).unwrap_or_default())
}
