//! Lets an assignment calibrate itself to a submission, and keeps the judgement that it chooses.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{
    Judgement, Suite,
    judgement::{Incumbent, Outcome},
    patience::{self, Settled},
};
use crate::{
    assignments::{Challenger, Reading, Score, Subject},
    compare::{flaw, stopped_in_set_up},
    compile::Library,
    domain::{Observation, Scenario, Size, Trial},
    runner::Runner,
    worker::protocol::RunOptions,
};

/// A function that keeps stopping has nothing more to teach.
const MAX_STOPS: usize = 6;

struct Calibration<'a, 'r> {
    suite: &'a Suite,
    runner: &'a mut Runner<'r>,
    upheld: &'a [String],
    judgements: Vec<Judgement>,
}

/// A rule that is `upheld` keeps none that requires it from being judged.
pub fn judge(suite: &Suite, runner: &mut Runner, upheld: &[String]) -> Result<Judgement> {
    let mut calibration = Calibration { suite, runner, upheld, judgements: Vec::new() };
    let chosen = suite.assignment.calibration.clone().calibrate(&mut calibration)?;
    Ok(calibration.judgements.swap_remove(chosen.attempt))
}

impl Subject for Calibration<'_, '_> {
    fn keeps_state(&self) -> bool {
        self.runner.build.libraries().any(Library::keeps_state)
    }

    fn uses_any(&self, names: &[&str]) -> Result<bool> {
        let Some(library) = self.runner.build.libraries().next() else { return Ok(false) };
        Ok(library.symbols()?.uses.values().flatten().any(|each| names.contains(&each.name.as_str())))
    }

    fn sizes(&self) -> &[Size] {
        &self.suite.sizes
    }

    fn readers(&self) -> Vec<usize> {
        let sets = self
            .suite
            .own_sets()
            .filter(|set| set.scenarios.iter().any(|scenario| scenario.world.has_input()));
        sets.map(|set| set.target.function).unique().collect()
    }

    fn scenarios(&self) -> Vec<&Scenario> {
        self.suite.own_sets().flat_map(|set| set.scenarios.iter()).collect()
    }

    fn observe(&mut self, trials: &[Trial]) -> Result<Vec<Option<Observation>>> {
        let observed_function =
            |trial: &Trial| trial.plan.function_at(trial.plan.actions.len().wrapping_sub(1));
        let mut queue = Vec::new();
        for (index, trial) in trials.iter().enumerate() {
            let library = self.runner.library(trial)?;
            queue.extend(
                observed_function(trial)
                    .filter(|function| library.unavailable[*function].is_none())
                    .map(|_| index),
            );
        }
        let mut observations: Vec<_> = trials.iter().map(|_| None).collect();
        let (mut options, mut done, mut stops) = (RunOptions::default(), 0, 0);
        while done < queue.len() && stops < MAX_STOPS {
            let batch: Vec<_> = queue[done..].iter().map(|index| (&trials[*index], options)).collect();
            for (seen, run @ (trial, _)) in self.runner.run(&batch)?.into_iter().zip(batch) {
                let (Settled::Known(seen) | Settled::Unknown(seen)) =
                    patience::settle(self.runner, self.suite.rubric.has_model(), run, seen, |_, _| Ok(None))?;
                stops += usize::from(seen.stop.is_some());
                match stopped_in_set_up(trial, &seen)
                    .filter(|function| Some(*function) != observed_function(trial))
                {
                    Some(function) => options.skipped.insert(function),
                    None => {
                        observations[queue[done]] = seen.stop.is_none().then_some(seen);
                        done += 1;
                    }
                }
            }
        }
        Ok(observations)
    }

    fn score(&mut self, reading: Arc<dyn Reading>) -> Result<Score> {
        let judgement =
            Judgement::new(self.suite, reading, self.upheld).reach(self.suite, self.runner, None)?;
        Ok(self.keep(judgement))
    }

    fn challenge(&mut self, best: &Score, challenger: Challenger) -> Result<Option<Score>> {
        let Challenger { reading, contested, wins_a_tie } = challenger;
        let incumbent =
            Incumbent { judgement: &self.judgements[best.attempt], contested, yields_a_tie: wins_a_tie };
        if !wins_a_tie && !mends_a_failure(self.suite, &*reading, incumbent, self.runner)? {
            return Ok(None);
        }
        let judgement = Judgement::new(self.suite, reading, self.upheld).reach(
            self.suite,
            self.runner,
            Some(incumbent),
        )?;
        Ok(judgement.beats(incumbent, self.suite).then(|| self.keep(judgement)))
    }
}

impl Calibration<'_, '_> {
    fn keep(&mut self, judgement: Judgement) -> Score {
        let score = Score { attempt: self.judgements.len(), faulty: judgement.faulty_functions(self.suite) };
        self.judgements.push(judgement);
        score
    }
}

/// A reading cannot win if every known failure still fails under it, which is quick to learn.
/// Each function gets fresh workers, so that a faulty one cannot spoil the evidence for another.
fn mends_a_failure(
    suite: &Suite,
    reading: &dyn Reading,
    incumbent: Incumbent,
    runner: &mut Runner,
) -> Result<bool> {
    for function in incumbent.contested {
        let mut trials = Vec::new();
        for (task_rule, outcome) in suite.task_rules.iter().zip(&incumbent.judgement.outcomes) {
            if let Outcome::Failed(found) = outcome
                && task_rule.target.function == *function
                && task_rule.original.is_none_or(|original| incumbent.judgement.may_hold(original))
            {
                let set = &suite.sets[found.set];
                trials.extend(
                    reading
                        .trials(&set.target, &set.scenarios[found.scenario..][..1])?
                        .into_iter()
                        .map(|trial| (trial, found.options)),
                );
            }
        }
        let batch: Vec<_> = trials.iter().map(|(trial, options)| (trial, *options)).collect();
        for (seen, (trial, _)) in runner.observations(&batch).zip(&trials) {
            let seen = seen?;
            if flaw(trial, &seen).is_none() || stopped_in_set_up(trial, &seen).is_some() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
