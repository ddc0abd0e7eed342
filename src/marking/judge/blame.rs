//! Which rule pays for a failure. One fault is charged once, and no rule is earned by stopping.

use anyhow::Result;

use super::{Judge, Run};
use crate::{
    assignments::Focus,
    marking::{
        compare::{flaw, stopped_in_set_up},
        judgement::{Counterexample, Outcome},
        patience::Settled,
        suite::Purpose,
    },
    model::{Observation, Stop, Trial},
    worker::protocol::Conditions,
};

impl Judge<'_, '_> {
    /// A failure counts against its rule only if no set-up call can be to blame.
    pub(super) fn fail(&mut self, run: Run, trial: &Trial, seen: Observation) -> Result<()> {
        let (group, progress) = (&self.suite.groups[run.group], &mut self.progress[run.group]);
        let function = group.focus.function;
        if run.conditions.skipped != progress.skipped {
            // It ran without calls that have only stopped in other groups, and may have needed them.
            progress.ignores_habits = true;
            return Ok(());
        }
        let stopped = stopped_in_set_up(trial, &seen).filter(|stopped| progress.skipped >> stopped & 1 == 0);
        let example = run.failed(seen);
        match stopped {
            // The earlier call is the point of such a scenario.
            Some(stopped) if stopped == function && group.focus.again => self.charge(example),
            Some(stopped) if !self.judgement.reference.needs_set_up(function) => {
                progress.skipped |= 1 << stopped;
                self.faults[stopped].set_up_stops += 1;
                if stopped == function {
                    progress.earlier_stop = Some(example);
                } else if !group.hidden {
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
        if !self.suite.entries.iter().any(|entry| entry.focus.function == stopped) {
            return Ok(false);
        }
        let skipped_from = found.seen.stop.map_or(0, |stop| stop.step);
        let conditions = Conditions { skipped: 1 << stopped, skipped_from, ..run.conditions };
        let seen = self.runner.run_alone((trial, conditions))?;
        let settled = self.settle(Run { conditions, ..run }, trial, seen)?;
        Ok(matches!(settled, Settled::Known(seen) if flaw(trial, &seen).is_none()))
    }

    /// A stop that its own function's rules never met costs the rule that it stood in the way of.
    pub(super) fn collect_what_is_owed(&mut self) {
        let faulty = self.judgement.faulty_functions(self.suite);
        for (stopped, example) in std::mem::take(&mut self.owed) {
            if !faulty.contains(&stopped) && self.judgement.may_hold(self.suite.groups[example.group].entry) {
                self.charge(example);
            }
        }
    }

    fn charge(&mut self, example: Box<Counterexample>) {
        let (index, stop) = (example.group, example.seen.stop);
        let group = &self.suite.groups[index];
        let faults = &mut self.faults[group.focus.function];
        let is_known = |stop: Stop| faults.stops.iter().any(|known| known.is_like(&stop));
        match (group.purpose, stop) {
            // Luck must not decide how many rules a known fault costs.
            (Purpose::Seeded, Some(stop)) if is_known(stop) => {
                return self.advance(Run {
                    group: index,
                    scenario: example.scenario,
                    conditions: example.conditions,
                });
            }
            (Purpose::Seeded, _) => {}
            (Purpose::Again, _) => faults.pays_for_again = Some(group.entry),
            (Purpose::Fixed, Some(stop)) => faults.stops.push(stop),
            (Purpose::Fixed, None) => faults.answers_wrongly = true,
        }
        let example = self.progress[index].earlier_stop.take().unwrap_or(example);
        self.judgement.outcomes[group.entry] = Outcome::Failed(example);
        self.judgement.block_dependents(self.suite);
    }

    /// A special rule, such as one about many cars, fails only where what it is about makes the
    /// difference. That is asked of a function that has both lost and earned an ordinary rule.
    pub(super) fn is_paid_for_elsewhere(&mut self, run: Run) -> Result<bool> {
        let (suite, group) = (self.suite, &self.suite.groups[run.group]);
        let ordinary = suite.groups.iter().filter(|other| {
            !other.is_special
                && other.focus.function == group.focus.function
                && suite.entries[other.entry].task == suite.entries[group.entry].task
        });
        let has = |holding| ordinary.clone().any(|other| self.judgement.may_hold(other.entry) == holding);
        if group.is_special && self.progress[run.group].excused.is_empty() && has(true) && has(false) {
            self.progress[run.group].excused = self.fail_plainly(run)?;
        }
        Ok(self.progress[run.group].is_excused(run.scenario))
    }

    /// For each scenario of a group, whether one of its plain forms fails.
    fn fail_plainly(&mut self, run: Run) -> Result<Vec<bool>> {
        let group = &self.suite.groups[run.group];
        let plain_forms =
            group.scenarios.iter().enumerate().skip(run.scenario).flat_map(|(index, scenario)| {
                let forms =
                    self.suite.assignment.plain_forms(&group.focus.inputs, scenario).unwrap_or_default();
                forms.into_iter().map(move |form| (index, form))
            });
        let (owners, forms): (Vec<_>, Vec<_>) = plain_forms.unzip();
        let trials = self
            .judgement
            .reference
            .trials(&Focus { inputs: String::new(), ..group.focus.clone() }, &forms)?;
        let hurried = !self.runner.is_slow;
        // Each meets the surroundings in which its scenario is run.
        let conditions =
            |owner| Conditions { surroundings: group.surroundings_of(owner), hurried, ..run.conditions };
        let conditions = |owner| {
            if owner == run.scenario { Conditions { hurried, ..run.conditions } } else { conditions(owner) }
        };
        let batch: Vec<_> =
            trials.iter().zip(&owners).map(|(trial, owner)| (trial, conditions(*owner))).collect();
        let mut failing = vec![false; group.scenarios.len()];
        for ((seen, trial), owner) in
            self.runner.observations(&batch).zip(&trials).zip(owners.iter().copied())
        {
            failing[owner] |= flaw(trial, &seen?).is_some();
        }
        Ok(failing)
    }
}
