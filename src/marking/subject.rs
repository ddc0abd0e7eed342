//! Lets an assignment calibrate itself to a submission, and keeps the judgement that it chooses.

use std::sync::Arc;

use anyhow::Result;

use super::{Judgement, Suite, compare::stopped_in_set_up};
use crate::{
    assignments::{Reference, Score, Subject},
    compile::Library,
    model::{Marks, Observation, Scenario, Size, Trial},
    runner::Runner,
    worker::protocol::Conditions,
};

/// A function that keeps stopping has nothing more to teach.
const MAX_STOPS: usize = 6;

struct Calibration<'a, 'r> {
    suite: &'a Suite,
    runner: &'a mut Runner<'r>,
    judgements: Vec<Judgement>,
}

pub fn judge(suite: &Suite, runner: &mut Runner) -> Result<Judgement> {
    let mut calibration = Calibration { suite, runner, judgements: Vec::new() };
    let chosen = suite.assignment.calibrate(&mut calibration)?;
    Ok(calibration.judgements.swap_remove(chosen.attempt))
}

impl Subject for Calibration<'_, '_> {
    fn keeps_state(&self) -> bool {
        self.runner.build.libraries().any(Library::keeps_state)
    }

    fn sizes(&self) -> &[Size] {
        &self.suite.sizes
    }

    fn scenarios(&self) -> Vec<&Scenario> {
        self.suite.groups.iter().flat_map(|group| &group.scenarios).collect()
    }

    fn observe(&mut self, trials: &[Trial]) -> Result<Vec<Option<Observation>>> {
        let observed_function =
            |trial: &Trial| trial.plan.function_at(trial.plan.steps.len().wrapping_sub(1));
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
        let (mut conditions, mut done, mut stops) = (Conditions::default(), 0, 0);
        while done < queue.len() && stops < MAX_STOPS {
            let batch: Vec<_> = queue[done..].iter().map(|index| (&trials[*index], conditions)).collect();
            for (seen, (trial, _)) in self.runner.run(&batch)?.into_iter().zip(batch) {
                stops += usize::from(seen.stop.is_some());
                match stopped_in_set_up(trial, &seen)
                    .filter(|function| Some(*function) != observed_function(trial))
                {
                    Some(function) => conditions.skipped |= 1 << function,
                    None => {
                        observations[queue[done]] = seen.stop.is_none().then_some(seen);
                        done += 1;
                    }
                }
            }
        }
        Ok(observations)
    }

    fn score(&mut self, reference: Arc<dyn Reference>, at_least: Marks) -> Result<Score> {
        let judgement = Judgement::reach(self.suite, reference, self.runner, at_least)?;
        let score = Score {
            attempt: self.judgements.len(),
            total: judgement.marks(self.suite).into_iter().sum(),
            faulty: judgement.faulty_functions(self.suite),
        };
        self.judgements.push(judgement);
        Ok(score)
    }
}
