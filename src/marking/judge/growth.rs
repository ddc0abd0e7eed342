//! Whether a function's steps grow much faster than the model's. Steps are the same on any machine.

use std::collections::BTreeMap;

use super::{Judge, Run};
use crate::{
    domain::{Check, Observation, Trial},
    marking::judgement::{Curves, Outcome},
};

/// From the smallest size to the largest, a function's share of the model's steps may grow so many times.
/// Over ten times the size, n log n grows 1.5 times faster than n, and n squared 6 times faster than n log n.
const SLACK: f64 = 3.0;
/// Added to each count, so that a few steps more or less mean nothing.
const FEW_STEPS: f64 = 20.0;

impl Judge<'_, '_> {
    /// For a run that has passed. The last of a set's decides.
    pub(super) fn measure(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        let Some(Check::Grows(effort)) = trial.checks.last() else { return };
        let (set, progress) = (&self.suite.sets[run.set], &mut self.progress[run.set]);
        progress.efforts.push((effort.size, effort.work, seen.work));
        if progress.next < set.runs() {
            return;
        }
        let mut sums = BTreeMap::<_, [u64; 3]>::new();
        for (size, model, own) in &progress.efforts {
            let [count, models, owns] = sums.entry(*size).or_default();
            (*count, *models, *owns) = (*count + 1, *models + model, owns.saturating_add(*own));
        }
        let points: Vec<_> =
            sums.into_iter().map(|(size, [count, model, own])| (size, model / count, own / count)).collect();
        let share = |(_, model, own): (i64, u64, u64)| (own as f64 + FEW_STEPS) / (model as f64 + FEW_STEPS);
        if let [first, .., last] = points[..]
            && share(last) > SLACK * share(first).max(1.0)
        {
            let mut example = run.failed(seen.clone());
            example.curves = Some(Curves { input: effort.input.clone(), points });
            self.judgement.outcomes[set.task_rule] = Outcome::Failed(example);
            self.judgement.block_dependents(self.suite);
        }
    }
}
