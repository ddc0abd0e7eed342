//! Finds a smallest scenario that still breaks the same rule in the same way.

use std::iter;

use anyhow::{Context, Result};

use super::suite::ScenarioSet;
use crate::{
    assignments::{Batches, Reading, RuleTarget, Scenarios},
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
/// Each stop costs a worker. These are of another kind than the failure's own.
const MAX_STOPS_A_ROUND: usize = 3;
const MAX_LIKE_STOPS: usize = 8;
/// How many of a set's own scenarios are tried at a time. Most faults show in the first few.
const LESSER_BATCHES: [usize; 3] = [24, 100, 400];
/// A slow function gets smaller batches, as what follows a failure in one runs for nothing.
const STEPS_A_BATCH: u64 = 20_000_000;
/// For all of one submission's failures: a few seconds.
const TOTAL_STEPS: u64 = 1_000_000_000;

/// For all of a submission's failures.
const TOTAL_EFFORT: usize = 250_000;

/// One failure's budget, in the [bulk](Scenarios::bulk) of the scenarios that are tried.
struct Effort {
    spent: usize,
    most: usize,
}

impl Effort {
    /// A small scenario is shrunk to the end within this, and a large one gets a few bold rounds.
    const FOR_A_FAILURE: usize = 60_000;
    const FOR_A_BATCH: usize = 1000;
    const MOST_FOR_A_SCENARIO: usize = 400;
    /// What a batch has left out was drawn and asked about too.
    const LEAST_SCENARIOS: usize = 12;

    /// A quarter, as the first failures are read most.
    fn share_of(left: usize) -> Self {
        Self { spent: 0, most: (left / 4).clamp(1, Self::FOR_A_FAILURE) }
    }

    fn is_spent(&self) -> bool {
        self.spent >= self.most
    }

    fn spend(&mut self, bulk: usize, scenarios: usize) {
        self.spent +=
            Self::FOR_A_BATCH + bulk.min(Self::MOST_FOR_A_SCENARIO) * scenarios.max(Self::LEAST_SCENARIOS);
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
    effort_left: usize,
    /// Whether a loop is taken to be endless once it has spent a part of its steps.
    hurries: bool,
}

impl<'a, 'r> Shrinker<'a, 'r> {
    pub fn new(assignment: &'a dyn Scenarios, reading: &'a dyn Reading, runner: &'a mut Runner<'r>) -> Self {
        Self {
            assignment,
            reading,
            runner,
            steps_left: TOTAL_STEPS,
            effort_left: TOTAL_EFFORT,
            hurries: true,
        }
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
        let start = self.least_of(set, &original)?;
        let rounds = match original.seen.is_unfinished() {
            _ if !self.assignment.is_worth_shrinking(&start) => 0,
            true => MAX_ROUNDS_OF_A_LOOP,
            false => MAX_ROUNDS,
        };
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
        Ok(self.first_to_fail(&set.target, batches, original)?.unwrap_or_else(|| own.clone()))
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
        let (assignment, mut effort) = (self.assignment, Effort::share_of(self.effort_left));
        // A loop that is given all its steps is slow to fail, and must be shrunk as far as it goes.
        let (is_bounded, combines) = (self.hurries, self.hurries && assignment.bulk(&start).is_some());
        let smallest = descend(assignment, &start, rounds, |scenario, mut simpler| {
            let affordable = iter::from_fn(|| {
                let batch = (!(is_bounded && effort.is_spent())).then(|| simpler.next())??;
                assignment.bulk(scenario).into_iter().for_each(|bulk| effort.spend(bulk, batch.len()));
                Some(batch)
            });
            let failing = self.failing(
                target,
                affordable,
                &original,
                if combines { Wanted::All } else { Wanted::First },
            )?;
            let combined =
                if failing.len() > 1 { assignment.combined(scenario, &failing) } else { Vec::new() };
            Ok(self.first_to_fail(target, [combined], &original)?.or(failing.into_iter().next()))
        })?;
        self.effort_left = self.effort_left.saturating_sub(effort.spent);
        if smallest == original.scenario {
            return Ok(original);
        }
        // Only what a scenario does alone is ever shown.
        let example = self.example(target, smallest, original.options, Observation::default())?;
        let seen = self.run(&[(&example.trial, example.options)])?.pop();
        let seen = seen.filter(|seen| original.likeness()(&example.trial, seen));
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
            if let Some(seen) = seen.filter(|seen| example.likeness()(&example.trial, seen)) {
                example.seen = seen;
            }
        }
        Ok(())
    }

    /// The first scenario that belongs to the rule and fails as `model` does.
    pub fn first_to_fail(
        &mut self,
        target: &RuleTarget,
        batches: impl IntoIterator<Item = Vec<Scenario>>,
        model: &Example,
    ) -> Result<Option<Scenario>> {
        Ok(self.failing(target, batches, model, Wanted::First)?.into_iter().next())
    }

    /// Out of the first batch that has any.
    fn failing(
        &mut self,
        target: &RuleTarget,
        batches: impl IntoIterator<Item = Vec<Scenario>>,
        model: &Example,
        wanted: Wanted,
    ) -> Result<Vec<Scenario>> {
        let hurried = self.hurries && model.seen.is_unfinished() && !self.runner.is_slow;
        let options = RunOptions { hurried, ..model.options };
        // A stop ends its batch anyway.
        let steps = if model.seen.stop.is_some() { 1 } else { model.seen.steps_taken.max(1) };
        let (at_once, mut stops) = ((STEPS_A_BATCH / steps).max(1) as usize, 0);
        let (fails_like, mut failing) = (model.likeness(), Vec::new());
        for mut scenarios in batches {
            scenarios.retain(|scenario| self.assignment.admits(&target.inputs, scenario).is_ok());
            let trials = self.reading.trials(target, &scenarios)?;
            let runs: Vec<_> = trials.iter().map(|trial| (trial, options)).collect();
            let (mut untried, mut scenarios) = (&runs[..], scenarios.into_iter());
            while !untried.is_empty()
                && stops < MAX_STOPS_A_ROUND
                && self.steps_left > 0
                && failing.len() < wanted.most(model)
            {
                for seen in self.run(&untried[..at_once.min(untried.len())])? {
                    let Some(((trial, _), scenario)) = untried.split_off_first().zip(scenarios.next()) else {
                        break;
                    };
                    if !fails_like(trial, &seen) {
                        stops += usize::from(seen.stop.is_some());
                    } else {
                        failing.push(scenario);
                        if wanted == Wanted::First {
                            break;
                        }
                    }
                }
            }
            if !failing.is_empty() || !untried.is_empty() {
                break;
            }
        }
        Ok(failing)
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

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    First,
    All,
}

impl Wanted {
    fn most(self, model: &Example) -> usize {
        match self {
            Self::First => 1,
            Self::All if model.seen.stop.is_some() => MAX_LIKE_STOPS,
            Self::All => usize::MAX,
        }
    }
}

impl Example {
    /// Tells whether another run fails in the same way.
    fn likeness(&self) -> impl Fn(&Trial, &Observation) -> bool {
        let (own, own_set_up) = (flaw(&self.trial, &self.seen), stopped_in_set_up(&self.trial, &self.seen));
        move |trial, seen| {
            flaw(trial, seen).zip(own).is_some_and(|(other, own)| other.is_like(&own))
                && doubt(trial, seen).is_none()
                && stopped_in_set_up(trial, seen).is_none_or(|function| Some(function) == own_set_up)
        }
    }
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
