//! Marks a solution and its mutants, to measure the cases. Rules about the source are left out, as
//! they are no evidence that the cases are strong.

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    machinery::Machinery,
    marking::{self, Judgement, Suite},
    model::Marks,
    mutation::{Mutant, mutants},
    runner::{OverLimit, Runner},
    source::Source,
};

/// The suites are one rubric with different seeds.
pub struct Lab<'a> {
    pub suites: &'a [Suite],
    pub machinery: &'a Machinery,
}

/// Each task's marks, for each suite.
pub type Marked = Vec<Vec<Marks>>;

impl Lab<'_> {
    /// `None` if the file does not compile as it is.
    pub fn judgements(&self, source: &Source) -> Result<Option<Vec<Judgement>>> {
        self.machinery.with_launcher(|launcher| {
            let source = &self.machinery.resolved(source, launcher)?;
            let mut order = self.suites[0].order(source);
            order.salvage = false;
            let build = self.machinery.build(&order, launcher)?;
            let judge = |suite| marking::judge(suite, &mut Runner::new(launcher, &build), &[]);
            build.errors.is_empty().then(|| self.suites.iter().map(judge).collect()).transpose()
        })
    }

    /// `None` if it does not compile, or if a person would have to decide.
    pub fn marks(&self, source: &Source) -> Result<Option<Marked>> {
        let marks = |all: Vec<Judgement>| {
            all.iter().zip(self.suites).map(|(judgement, suite)| judgement.marks(suite)).collect()
        };
        Ok(self.judgements(source)?.filter(|all| all.iter().all(Judgement::is_decided)).map(marks))
    }

    pub fn is_full(&self, tasks: &[Marks]) -> bool {
        self.suites[0]
            .rubric
            .tasks
            .iter()
            .zip(tasks)
            .all(|(task, marks)| task.rules.is_empty() || task.marks == *marks)
    }

    /// Of every `nth` mutant, those that compile. `done` is called after each, with their number.
    pub fn mutate(
        &self,
        solution: &Source,
        nth: usize,
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<(Mutant, Marked)>> {
        let required = self.suites[0].assignment.interface().functions.iter().map(|each| each.name.as_str());
        let chosen: Vec<_> = mutants(solution, required).into_iter().step_by(nth).collect();
        let count = chosen.len();
        let marked = chosen.into_par_iter().with_max_len(1).map(|mutant| {
            let marks = match self.marks(&Source::new(mutant.text.clone())) {
                // It would get no mark at all.
                Err(error) if error.is::<OverLimit>() => None,
                other => other?,
            };
            done(count);
            Ok(marks.map(|marks| (mutant, marks)))
        });
        marked.filter_map(Result::transpose).collect()
    }
}
