//! Marks a solution and its mutants, each compiled alone and judged as a submission is. Rules about the
//! source are left out, as they are no evidence that the cases are strong.

use anyhow::Result;
use rayon::prelude::*;

use roadtest::{
    domain::Marks,
    marking::{self, Judgement, Suite},
    mutation::{Mutant, mutants},
    project::Project,
    runner::{OverLimit, Runner},
    source::Source,
    tools::Tools,
};

/// The suites are one rubric with different seeds.
pub struct Lab<'a> {
    pub suites: &'a [Suite],
    pub tools: &'a Tools,
}

/// Each task's marks, for each suite.
pub type Marked = Vec<Vec<Marks>>;

impl Lab<'_> {
    /// `None` if the file does not compile as it is.
    pub fn judgements(&self, project: &Project) -> Result<Option<Vec<Judgement>>> {
        self.tools.with_launcher(|launcher| {
            let project = &self.tools.resolved(project, &self.suites[0].rubric.course, launcher)?;
            let mut request = self.suites[0].request(project);
            request.salvage = false;
            let build = self.tools.build(&request, launcher)?;
            let judge = |suite| marking::judge(suite, &mut Runner::new(launcher, &build), &[]);
            build.errors.is_empty().then(|| self.suites.iter().map(judge).collect()).transpose()
        })
    }

    /// `None` if it does not compile, or if a person would have to decide.
    pub fn marks(&self, project: &Project) -> Result<Option<Marked>> {
        let marks = |all: Vec<Judgement>| {
            all.iter().zip(self.suites).map(|(judgement, suite)| judgement.marks(suite)).collect()
        };
        Ok(self.judgements(project)?.filter(|all| all.iter().all(Judgement::is_decided)).map(marks))
    }

    /// Of every `nth` mutant, those that compile. `done` is called after each, with their number.
    pub fn mutate(
        &self,
        solution: &Project,
        nth: usize,
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<(Mutant, Marked)>> {
        let required = self.suites[0].assignment.interface().functions.iter().map(|each| each.name.as_str());
        let reached: Vec<_> = required.flat_map(|name| solution.whole().reach(name)).collect();
        let units = solution.units().iter().enumerate();
        let all = units.flat_map(|(at, unit)| {
            mutants(unit, reached.iter().copied()).into_iter().map(move |each| (at, each))
        });
        let chosen: Vec<_> =
            all.filter(|(_, mutant)| !solution.is_provided(mutant.line)).step_by(nth).collect();
        let count = chosen.len();
        let marked = chosen.into_par_iter().with_max_len(1).map(|(at, mutant)| {
            let mut units = solution.units().to_vec();
            units[at] = Source::new(mutant.text.clone());
            let marks = match self.marks(&solution.with_units(units)) {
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
