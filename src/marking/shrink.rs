//! Finds a smallest scenario that still breaks the same rule in the same way.

use std::iter;

use anyhow::{Context, Result};

use super::suite::ScenarioSet;
use crate::{
    assignments::{Batches, CALLS_TO_FOLLOW, Reading, RuleTarget, Scenarios},
    compare::{doubt, flaw, stopped_in_set_up},
    domain::{Cause, Observation, Scenario, Trial},
    runner::{OverLimit, Runner},
    sandbox::Stalled,
    worker::protocol::RunOptions,
};

const MAX_ROUNDS: usize = 60;
/// Each round of an endless loop spends a budget of steps.
const MAX_ROUNDS_OF_A_LOOP: usize = 6;
/// Enough to come down from the 90th Fibonacci number to one that plain recursion can reach.
const MAX_ROUNDS_UNHURRIED: usize = 24;
const MAX_STOPS_A_ROUND: usize = 3;
/// How many of a set's own scenarios are tried at a time. Most faults show in the first few.
const LESSER_BATCHES: [usize; 3] = [24, 100, 400];
/// A slow function gets smaller batches, as what follows a failure in one runs for nothing.
const STEPS_A_BATCH: u64 = 20_000_000;
/// For all of one submission's failures: a few seconds.
const TOTAL_STEPS: u64 = 1_000_000_000;

/// Over all the longer scenarios that are tried, until one with a tenth fewer calls fails.
const CALLS_IN_VAIN: usize = 1500;

/// Bounds the work on a scenario that stays long, as one does whose rule asks for a game of fifty moves.
struct Effort {
    calls: usize,
    spent: usize,
}

impl Effort {
    fn on(scenario: &Scenario) -> Self {
        Self { calls: scenario.calls.len(), spent: 0 }
    }

    fn next_of(&mut self, batches: &mut Batches) -> Option<Vec<Scenario>> {
        let batch = (self.spent < CALLS_IN_VAIN).then(|| batches.next())??;
        self.spent +=
            batch.iter().map(|each| each.calls.len()).filter(|calls| *calls > CALLS_TO_FOLLOW).sum::<usize>();
        Some(batch)
    }

    fn reward(&mut self, smaller: &Scenario) {
        if smaller.calls.len() <= CALLS_TO_FOLLOW.max(self.calls * 9 / 10) {
            *self = Self::on(smaller);
        }
    }
}

/// A failing scenario, and what it was seen to do when run alone.
pub struct Example {
    pub scenario: Scenario,
    pub trial: Trial,
    pub options: RunOptions,
    pub seen: Observation,
}

pub struct Shrinker<'a, 'r> {
    pub assignment: &'a dyn Scenarios,
    pub reading: &'a dyn Reading,
    pub runner: &'a mut Runner<'r>,
    steps_left: u64,
    /// Whether a loop is taken to be endless once it has spent a part of its steps.
    hurries: bool,
}

impl<'a, 'r> Shrinker<'a, 'r> {
    pub fn new(assignment: &'a dyn Scenarios, reading: &'a dyn Reading, runner: &'a mut Runner<'r>) -> Self {
        Self { assignment, reading, runner, steps_left: TOTAL_STEPS, hurries: true }
    }

    pub fn example(
        &self,
        target: &RuleTarget,
        scenario: Scenario,
        options: RunOptions,
        seen: Observation,
    ) -> Result<Example> {
        let trial = self
            .reading
            .trials(target, std::slice::from_ref(&scenario))?
            .pop()
            .context("a scenario gave no trial")?;
        Ok(Example { scenario, trial, options, seen })
    }

    /// `original` is one of the set's.
    pub(super) fn shrink(&mut self, set: &ScenarioSet, original: Example) -> Result<Example> {
        let rounds = if original.seen.is_unfinished() { MAX_ROUNDS_OF_A_LOOP } else { MAX_ROUNDS };
        let start = self.least_of(set, &original)?;
        self.shrink_for(rounds, &set.target, start, original)
    }

    /// The set's own scenarios have their answers already, so the least that fails is a cheap place to start.
    fn least_of(&mut self, set: &ScenarioSet, original: &Example) -> Result<Scenario> {
        let (own, assignment) = (&original.scenario, self.assignment);
        let order = set.by_bulk(|scenario| assignment.bulk(scenario));
        let most = assignment.bulk(own).unwrap_or(0);
        let lesser = order.iter().take_while(|(bulk, _)| *bulk < most).map(|(_, nth)| &set.scenarios[*nth]);
        // Another function's calls could bring in that function's mistake.
        let mut lesser =
            lesser.filter(|other| !own.builds_itself() || other.called().is_within(own.called()));
        let batches = LESSER_BATCHES.into_iter().map(|count| lesser.by_ref().take(count).cloned().collect());
        Ok(self.failing(&set.target, batches, original)?.into_iter().next().unwrap_or_else(|| own.clone()))
    }

    /// The smallest scenario that spends its whole budget.
    pub fn shrink_unhurried(mut self, target: &RuleTarget, original: Example) -> Result<Example> {
        self.hurries = false;
        self.shrink_for(MAX_ROUNDS_UNHURRIED, target, original.scenario.clone(), original)
    }

    fn shrink_for(
        &mut self,
        rounds: usize,
        target: &RuleTarget,
        start: Scenario,
        original: Example,
    ) -> Result<Example> {
        let mut effort = Effort::on(&start);
        let smallest = descend(self.assignment, &start, rounds, |scenario, mut simpler| {
            let affordable = iter::from_fn(|| effort.next_of(&mut simpler));
            let failing = self.failing(target, affordable, &original)?;
            let combined =
                if failing.len() > 1 { self.assignment.combined(scenario, &failing) } else { Vec::new() };
            let found = self.failing(target, [combined], &original)?.into_iter().chain(failing).next();
            Ok(found.inspect(|smaller| effort.reward(smaller)))
        })?;
        if smallest == original.scenario {
            return Ok(original);
        }
        // Only what a scenario does alone is ever shown.
        let example = self.example(target, smallest, original.options, Observation::default())?;
        let seen = self.run(&[(&example.trial, example.options)])?.pop();
        let seen = seen.filter(|seen| fails_like(&example.trial, seen, &original));
        Ok(seen.map_or(original, |seen| Example { seen, ..example }))
    }

    /// A write beside a buffer has a line only on the side that faults at once.
    pub fn locate_stray_write(&mut self, example: &mut Example) -> Result<()> {
        if example
            .seen
            .stop
            .is_some_and(|stop| matches!(stop.cause, Cause::WroteOutside(_)) && stop.at[0].is_none())
        {
            let mut other_side = example.options;
            other_side.padding.guard_end ^= true;
            let seen = self.run(&[(&example.trial, other_side)])?.pop();
            if let Some(seen) = seen.filter(|seen| fails_like(&example.trial, seen, example)) {
                example.seen = seen;
            }
        }
        Ok(())
    }

    /// Those that belong to the rule and fail as `model` does, out of the first worker in which any does.
    pub fn failing(
        &mut self,
        target: &RuleTarget,
        batches: impl IntoIterator<Item = Vec<Scenario>>,
        model: &Example,
    ) -> Result<Vec<Scenario>> {
        let hurried = self.hurries && model.seen.is_unfinished() && !self.runner.is_slow;
        let options = RunOptions { hurried, ..model.options };
        // A stop ends its batch anyway.
        let steps = if model.seen.stop.is_some() { 1 } else { model.seen.steps_taken.max(1) };
        let (at_once, mut stops) = ((STEPS_A_BATCH / steps).max(1) as usize, 0);
        for mut scenarios in batches {
            scenarios.retain(|scenario| self.assignment.admits(&target.inputs, scenario).is_ok());
            let trials = self.reading.trials(target, &scenarios)?;
            let runs: Vec<_> = trials.iter().map(|trial| (trial, options)).collect();
            let (mut untried, mut scenarios) = (&runs[..], scenarios.into_iter());
            while !untried.is_empty() {
                if stops >= MAX_STOPS_A_ROUND || self.steps_left == 0 {
                    return Ok(Vec::new());
                }
                let seen = self.run(&untried[..at_once.min(untried.len())])?;
                stops += seen.iter().filter(|seen| seen.stop.is_some()).count();
                let tried = seen.iter().zip(untried).zip(&mut scenarios);
                let failing: Vec<_> = tried
                    .filter(|((seen, (trial, _)), _)| fails_like(trial, seen, model))
                    .map(|(_, scenario)| scenario)
                    .collect();
                if !failing.is_empty() {
                    return Ok(failing);
                }
                untried = &untried[seen.len()..];
            }
        }
        Ok(Vec::new())
    }

    /// Observes nothing once the time is used up. A poorer example must not cost the mark.
    pub fn run(&mut self, batch: &[(&Trial, RunOptions)]) -> Result<Vec<Observation>> {
        match self.runner.run(batch) {
            Ok(observations) => {
                observations
                    .iter()
                    .for_each(|seen| self.steps_left = self.steps_left.saturating_sub(seen.steps_taken));
                Ok(observations)
            }
            Err(error) if error.is::<OverLimit>() || error.is::<Stalled>() => {
                self.steps_left = 0;
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}

fn fails_like(trial: &Trial, seen: &Observation, model: &Example) -> bool {
    let flaws = flaw(trial, seen).zip(flaw(&model.trial, &model.seen));
    let set_up = stopped_in_set_up(trial, seen);
    flaws.is_some_and(|(this, other)| this.is_like(&other))
        && doubt(trial, seen).is_none()
        && (set_up.is_none() || set_up == stopped_in_set_up(&model.trial, &model.seen))
}

/// Takes the step that `choose` picks from the simpler scenarios, until it picks none.
fn descend(
    assignment: &dyn Scenarios,
    start: &Scenario,
    rounds: usize,
    mut choose: impl FnMut(&Scenario, Batches) -> Result<Option<Scenario>>,
) -> Result<Scenario> {
    let mut smallest = start.clone();
    for _round in 0..rounds {
        let Some(smaller) = choose(&smallest, assignment.simpler(&smallest))? else { break };
        smallest = smaller;
    }
    Ok(smallest)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{
        marking::Suite,
        rubric::{Folder, Rubric},
    };

    #[test]
    fn shrinking_ends_at_a_scenario_of_the_same_rule_with_no_simpler_failure() {
        for folder in Folder::built_in() {
            let suite = Suite::new(Rubric::load(&folder).unwrap(), 1, &|| unreachable!()).unwrap();
            let config =
                ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..ProptestConfig::default() };
            proptest!(config, |(set: prop::sample::Index, scenario: prop::sample::Index, least in 0..6_usize)| {
                let set = set.get(&suite.sets);
                let (start, inputs) = (scenario.get(&set.scenarios), &set.target.inputs);
                // Stands for a fault that needs some number of calls to show.
                let fails = |scenario: &Scenario| {
                    suite.assignment.scenarios.admits(inputs, scenario).is_ok() && scenario.calls.len() >= least.min(start.calls.len())
                };
                let smallest = descend(&*suite.assignment.scenarios, start, MAX_ROUNDS, |_, simpler| Ok(simpler.flatten().find(fails))).unwrap();
                prop_assert!(fails(&smallest));
                prop_assert!(!suite.assignment.scenarios.simpler(&smallest).flatten().any(|other| fails(&other)));
            });
        }
    }
}
