//! All of a solution's mutants in one library, and which trials tell each from the solution.

use std::{collections::HashSet, sync::Arc};

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    compare::flaw,
    compile::{self, Build, BuildRequest, Library, Tells},
    domain::{Coverage, Observation, Trial},
    marking::{self, Suite},
    mutation::{FIRST_MARKED_LINE, Mutant, Schema, mutants},
    runner::{OverLimit, Runner},
    source::Source,
    tools::Tools,
    worker::{
        Pack, hurried_budget,
        protocol::{Padding, RunOptions, Study},
    },
};

/// gcc and clang may both stop short of some errors.
const MAX_PASSES: usize = 8;
/// A mutant that takes so many times the solution's steps is taken not to end.
const TIMES_AS_SLOW: u64 = 20;
const RUNS_A_WORKER: usize = 400;
/// So that two threads finish together.
const MUTANTS_A_TURN: usize = 24;

pub struct Mutants {
    /// Each with its site. Only those that compile.
    pub all: Vec<(usize, Mutant)>,
    /// Of each site, unless it is a block.
    pub lines: Vec<Option<usize>>,
    source: Source,
    build: Build,
    tools: Arc<Tools>,
}

/// What the solution does in a trial that it passes.
#[derive(Clone)]
pub struct Covered {
    pub coverage: Coverage,
    pub steps: u64,
    padding: Padding,
}

pub type Witness<'a> = (&'a Trial, &'a Covered);

/// How a suite does.
pub struct Measure {
    /// The positions of the mutants that keep full marks.
    pub survivors: Vec<usize>,
    pub coverage: Coverage,
}

#[derive(Clone, Copy)]
pub struct Kill {
    pub witness: usize,
    is_stop: bool,
}

impl Mutants {
    /// Of the required functions and their helpers.
    pub fn new(request: &BuildRequest, tools: &Arc<Tools>) -> Result<Self> {
        let (project, request) =
            (request.project, BuildRequest { salvage: false, tells: Tells::Comparisons, ..*request });
        let whole = project.whole();
        let reached: HashSet<_> =
            request.interface.functions.iter().flat_map(|each| whole.reach(&each.name)).collect();
        let schema = |source| {
            let own = Source::functions(source).iter();
            let own = own.filter(|each| {
                reached.contains(source.name(each)) && !project.is_provided(source.line(each))
            });
            Schema::new(source, &own.collect_vec(), &mutants(source, reached.iter().copied()))
        };
        let mut schemata = project.units().iter().map(schema).collect_vec();
        tools.with_launcher(|launcher| {
            let mut obstacle = String::new();
 for _pass in 0..MAX_PASSES {
                let (mut all, mut lines, mut units) = (Vec::new(), Vec::new(), Vec::new());
                for (nth, (schema, source)) in schemata.iter_mut().zip(project.units()).enumerate() {
                    let marked = Source::new(schema.marked());
                    let refused = compile::refused_lines(&request, (nth, &marked), &tools.toolchain, launcher)?;
                    let mut numbers = FIRST_MARKED_LINE..;
                    schema.mutants.retain(|_| numbers.next().is_some_and(|line| !refused.contains(&line)));
                    units.push(source.edited(schema.text(lines.len(), all.len())));
                    all.extend(schema.mutants.iter().map(|(site, mutant)| (lines.len() + site, mutant.clone())));
                    lines.extend(schema.lines());
                }
                let build = tools.build(&BuildRequest { project: &project.with_units(units), ..request }, launcher)?;
                match build.errors.first() {
                    None => return Ok(Self { all, lines, source: whole.clone(), build, tools: tools.clone() }),
                    Some(error) => obstacle = format!("line {}: {}", project.location(error.line.unwrap_or(1)).line, error.message),
                }
            }
            bail!("the solution's mutants cannot be compiled together ({obstacle}). A macro that stands for part of a statement can cause that")
        })
    }

    /// Whether a mutant is in this function, or in one that it calls.
    pub fn is_reached_by(&self, mutant: usize, function: &str) -> bool {
        self.source.reach(function).contains(&*self.all[mutant].1.function)
    }

    /// `None` for a trial that the solution itself does not pass there.
    pub fn cover(&self, runs: &[(&Trial, Padding)]) -> Result<Vec<Option<Covered>>> {
        let options = |padding| RunOptions { padding, study: Study::Coverage, ..RunOptions::default() };
        let batch = runs.iter().map(|(trial, padding)| (*trial, options(*padding))).collect_vec();
        let covered = |(seen, (trial, padding)): (Result<Observation>, &(&Trial, Padding))| {
            let seen = seen?;
            Ok(flaw(trial, &seen).is_none().then(|| Covered {
                coverage: Coverage::read(&seen.reached),
                steps: seen.steps_taken,
                padding: *padding,
            }))
        };
        self.tools.with_launcher(|launcher| {
            Runner::new(launcher, &self.build).observations(&batch).zip(runs).map(covered).collect()
        })
    }

    /// For each of these mutants, the first of the witnesses that it fails. It is run on at most `tries` of those that reach it.
    pub fn first_kills(
        &self,
        chosen: &[usize],
        witnesses: &[Witness],
        tries: usize,
    ) -> Result<Vec<Option<Kill>>> {
        if chosen.is_empty() || witnesses.is_empty() {
            return Ok(vec![None; chosen.len()]);
        }
        let pack = Pack::new(witnesses.iter().map(|(trial, _)| &trial.plan))?;
        let turn = chosen.len().div_ceil(2 * rayon::current_num_threads()).min(MUTANTS_A_TURN);
        let turns =
            chosen.par_chunks(turn).with_max_len(1).map(|some| self.race(some, witnesses, &pack, tries));
        Ok(turns.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Most mutants fail at once, so each gets a few trials, and then more and more.
    fn race(
        &self,
        chosen: &[usize],
        witnesses: &[Witness],
        pack: &Pack,
        tries: usize,
    ) -> Result<Vec<Option<Kill>>> {
        let reaching = |mutant: &usize| {
            let site = self.all[*mutant].0;
            witnesses.iter().positions(move |(_, covered)| covered.coverage.reaches(site)).take(tries)
        };
        let (mut untried, mut kills) = (chosen.iter().map(reaching).collect_vec(), vec![None; chosen.len()]);
        for count in (0..).map(|round| 2 << (2 * round)) {
            let alive = untried.iter_mut().enumerate().filter(|(nth, _)| kills[*nth].is_none());
            let mut queue =
                alive.flat_map(|(nth, own)| own.take(count).map(move |witness| (nth, witness))).collect_vec();
            if queue.is_empty() {
                break;
            }
            while !queue.is_empty() {
                let request = |(nth, witness): &(usize, usize)| {
                    let (trial, Covered { steps, padding, .. }) = witnesses[*witness];
                    let hurried = TIMES_AS_SLOW * steps < hurried_budget(trial.plan.scale);
                    let study = Study::Mutant(chosen[*nth] as u32);
                    (
                        (trial, RunOptions { padding: *padding, hurried, study, ..RunOptions::default() }),
                        pack.plans[*witness],
                    )
                };
                let (batch, ids): (Vec<_>, Vec<_>) = queue.iter().take(RUNS_A_WORKER).map(request).unzip();
                let seen = self.tools.with_launcher(|launcher| {
                    Runner::new(launcher, &self.build).run_packed(&batch, pack, &ids)
                })?;
                let seen = seen.collect_vec();
                for ((nth, witness), seen) in queue.drain(..seen.len()).zip(seen) {
                    if flaw(witnesses[witness].0, &seen).is_some() {
                        kills[nth].get_or_insert(Kill { witness, is_stop: seen.stop.is_some() });
                    }
                }
                queue.retain(|(nth, _)| kills[*nth].is_none());
            }
        }
        Ok(kills)
    }

    /// With `counts_luck`, the scenarios that the seed chooses count too.
    pub fn measure(&self, suite: &Suite, counts_luck: bool) -> Result<Measure> {
        let judge = |mutant: Option<u32>| {
            self.tools.with_launcher(|launcher| {
                let mut runner = Runner::new(launcher, &self.build);
                runner.mutant = mutant;
                marking::judge(suite, &mut runner, &[])
            })
        };
        let reading = match &suite.assignment.custom {
            Some(custom) => custom.clone().reading(self.build.libraries().any(Library::keeps_state)),
            None => judge(None)?.reading(),
        };
        let trials = suite.trials(&*reading)?;
        let runs = suite.scored_runs(&trials, &*reading, counts_luck);
        let covered =
            runs.par_chunks(RUNS_A_WORKER).map(|some| self.cover(some)).collect::<Result<Vec<_>>>()?.concat();
        let witnesses = runs
            .iter()
            .zip(&covered)
            .filter_map(|((trial, _), covered)| Some((*trial, covered.as_ref()?)))
            .collect_vec();
        let mut coverage = Coverage::default();
        witnesses.iter().for_each(|(_, covered)| _ = coverage.extend(&covered.coverage));

        let has_growth =
            suite.rubric.tasks.iter().flat_map(|task| &task.rules).any(|rule| rule.recipe.growth.is_some());
        let survives = |(mutant, kill): (usize, Option<Kill>)| {
            // A game may read a mutant in another way, and growth shows only in all of a rule's trials together.
            let needs_judging =
                kill.map_or(has_growth, |kill| !kill.is_stop && suite.assignment.custom.is_none());
            let keeps_marks = match needs_judging.then(|| judge(Some(mutant as u32))) {
                None => kill.is_none(),
                Some(Err(error)) if error.is::<OverLimit>() => false,
                Some(judgement) => suite.is_full(&judgement?.marks(suite)),
            };
            Ok(keeps_marks.then_some(mutant))
        };
        let kills = self.first_kills(&Vec::from_iter(0..self.all.len()), &witnesses, usize::MAX)?;
        let survivors =
            kills.into_par_iter().enumerate().with_max_len(1).map(survives).filter_map(Result::transpose);
        Ok(Measure { survivors: survivors.collect::<Result<_>>()?, coverage })
    }
}
