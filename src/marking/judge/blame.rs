//! Which rule pays for a failure. One fault is charged once, and no rule is earned by stopping.

use anyhow::Result;

use super::{Judge, Run};
use crate::{
    assignments::RuleTarget,
    compare::{flaw, stopped_in_set_up},
    domain::{FunctionSet, Observation, Stop, Trial},
    marking::{
        judgement::{Counterexample, Outcome},
        patience::Settled,
        suite::Purpose,
    },
    worker::protocol::RunOptions,
};

impl Judge<'_, '_> {
    /// A failure counts against its rule only if no set-up call can be to blame.
    pub(super) fn fail(&mut self, run: Run, trial: &Trial, seen: Observation) -> Result<()> {
        let (set, progress) = (&self.suite.sets[run.set], &mut self.progress[run.set]);
        let function = set.target.function;
        if run.options.skipped != progress.skipped {
            // It ran without calls that have only stopped in other sets, and may have needed them.
            progress.makes_every_call = true;
            return Ok(());
        }
        let stopped = stopped_in_set_up(trial, &seen).filter(|stopped| !progress.skipped.contains(*stopped));
        let example = run.failed(seen);
        match stopped {
            // The earlier call is the point of such a scenario.
            Some(stopped) if stopped == function && set.target.again => self.charge(example),
            Some(stopped) if !self.judgement.reading.needs_set_up(function) => {
                progress.skipped.insert(stopped);
                self.faults[stopped].set_up_stops += 1;
                if stopped == function {
                    progress.earlier_stop = Some(example);
                } else if !set.hidden {
                    self.judgement.set_up_stops.entry(stopped).or_insert(*example);
                }
            }
            Some(stopped)
                if stopped != function && self.is_right_without(run, trial, stopped, &example)? =>
            {
                self.advance(run);
                self.owed.push((stopped, example));
            }
            _ => self.charge(example),
        }
        Ok(())
    }

    /// Whether the judged call is right although the set-up function is called no more once it has stopped.
    fn is_right_without(
        &mut self,
        run: Run,
        trial: &Trial,
        stopped: usize,
        found: &Counterexample,
    ) -> Result<bool> {
        if !self.suite.task_rules.iter().any(|task_rule| task_rule.target.function == stopped) {
            return Ok(false);
        }
        let skipped_from = found.seen.stop.map_or(0, |stop| stop.action);
        let options = RunOptions { skipped: FunctionSet::from_iter([stopped]), skipped_from, ..run.options };
        let seen = self.runner.run_alone((trial, options))?;
        let settled = self.settle(Run { options, ..run }, trial, seen)?;
        Ok(matches!(settled, Settled::Known(seen) if flaw(trial, &seen).is_none()))
    }

    /// A stop that its own function's rules never met costs the rule that it stood in the way of.
    pub(super) fn collect_what_is_owed(&mut self) {
        let faulty = self.judgement.faulty_functions(self.suite);
        for (stopped, example) in std::mem::take(&mut self.owed) {
            if !faulty.contains(&stopped) && self.judgement.may_hold(self.suite.sets[example.set].task_rule) {
                self.charge(example);
            }
        }
    }

    fn charge(&mut self, example: Box<Counterexample>) {
        let (index, stop) = (example.set, example.seen.stop);
        let set = &self.suite.sets[index];
        let faults = &mut self.faults[set.target.function];
        let is_known = |stop: Stop| faults.stops.iter().any(|known| known.is_like(&stop));
        match (set.purpose, stop) {
            // Luck must not decide how many rules a known fault costs.
            (Purpose::Seeded, Some(stop)) if is_known(stop) => {
                return self.advance(Run {
                    set: index,
                    scenario: example.scenario,
                    options: example.options,
                });
            }
            (Purpose::Seeded, _) => {}
            (Purpose::Again, _) => faults.pays_for_again = Some(set.task_rule),
            (Purpose::Fixed, Some(stop)) => faults.stops.push(stop),
            (Purpose::Fixed, None) => faults.answers_wrongly = true,
        }
        let example = self.progress[index].earlier_stop.take().unwrap_or(example);
        self.judgement.outcomes[set.task_rule] = Outcome::Failed(example);
        self.judgement.block_dependents(self.suite);
    }

    /// A special rule, such as one about many cars, fails only where what it is about makes the
    /// difference. That is asked of a function that has both lost and earned an ordinary rule.
    pub(super) fn is_paid_for_elsewhere(&mut self, run: Run) -> Result<bool> {
        let (suite, set) = (self.suite, &self.suite.sets[run.set]);
        let ordinary = suite.sets.iter().filter(|other| {
            !other.is_special
                && other.target.function == set.target.function
                && suite.task_rules[other.task_rule].task == suite.task_rules[set.task_rule].task
        });
        let has = |holding| ordinary.clone().any(|other| self.judgement.may_hold(other.task_rule) == holding);
        if set.is_special && self.progress[run.set].excused.is_empty() && has(true) && has(false) {
            self.progress[run.set].excused = self.fail_plainly(run)?;
        }
        Ok(self.progress[run.set].is_excused(run.scenario))
    }

    /// For each scenario of a set, whether one of its plain forms fails.
    fn fail_plainly(&mut self, run: Run) -> Result<Vec<bool>> {
        let set = &self.suite.sets[run.set];
        let plain_forms =
            set.scenarios.iter().enumerate().skip(run.scenario).flat_map(|(index, scenario)| {
                let forms = self
                    .suite
                    .assignment
                    .scenarios
                    .plain_forms(&set.target.inputs, scenario)
                    .unwrap_or_default();
                forms.into_iter().map(move |form| (index, form))
            });
        let (owners, forms): (Vec<_>, Vec<_>) = plain_forms.unzip();
        let trials = self
            .judgement
            .reading
            .trials(&RuleTarget { inputs: String::new(), ..set.target.clone() }, &forms)?;
        let hurried = !self.runner.is_slow;
        // Each meets the padding in which its scenario is run.
        let options = |owner| RunOptions { padding: set.padding_of(owner), hurried, ..run.options };
        let options = |owner| {
            if owner == run.scenario { RunOptions { hurried, ..run.options } } else { options(owner) }
        };
        let batch: Vec<_> =
            trials.iter().zip(&owners).map(|(trial, owner)| (trial, options(*owner))).collect();
        let mut failing = vec![false; set.scenarios.len()];
        for ((seen, trial), owner) in
            self.runner.observations(&batch).zip(&trials).zip(owners.iter().copied())
        {
            failing[owner] |= flaw(trial, &seen?).is_some();
        }
        Ok(failing)
    }
}
