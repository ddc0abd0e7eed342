//! Runs a suite against one reading: which scenarios to run next, and what each has shown.

mod blame;
mod growth;
mod repeats;
mod sequences;

use std::sync::Arc;

use anyhow::Result;

use super::{
    judgement::{Counterexample, Incumbent, Judgement, Outcome},
    patience::{self, Settled},
    shrink::Shrinker,
    suite::{Purpose, ScenarioSet, Suite, Trials},
};
use crate::{
    compare::{doubt, flaw},
    domain::{Check, FunctionSet, Observation, Stop, Trial},
    runner::Runner,
    worker::protocol::RunOptions,
};

/// A function that has stopped while it set up so many sets is left out of the others' set-up.
const REPEATED_STOPS: usize = 2;
/// Each spends a budget. After so many, an undecided rule is not searched for a sure failure.
const MAX_UNDECIDED_RUNS: usize = 20;

/// How far a set has got.
#[derive(Default)]
struct Progress {
    next: usize,
    /// Functions whose set-up calls are left out, because they stopped.
    skipped: FunctionSet,
    /// Whether it has failed without the set-up calls that stop elsewhere, and now makes them.
    makes_every_call: bool,
    /// A stop in a set-up call of the judged function itself. If the scenario fails without
    /// those calls, this is the reason to show.
    earlier_stop: Option<Box<Counterexample>>,
    /// For each scenario, whether it fails even without what its rule is about. Empty until that is asked.
    excused: Vec<bool>,
    /// Under a rule with `growth`, for each run: the size, the model's work and the submission's.
    efforts: Vec<(i64, u64, u64)>,
}

/// What is known to be wrong with one function.
#[derive(Clone, Default)]
struct Faults {
    /// In a fixed scenario.
    answers_wrongly: bool,
    stops: Vec<Stop>,
    /// The task rule that pays for its not working when it is called again.
    pays_for_again: Option<usize>,
    /// In how many sets a set-up call of it has stopped.
    set_up_stops: usize,
}

/// One run of one scenario of a set.
#[derive(Clone, Copy)]
struct Run {
    set: usize,
    scenario: usize,
    options: RunOptions,
}

struct Judge<'a, 'r> {
    suite: &'a Suite,
    trials: &'a Trials,
    runner: &'a mut Runner<'r>,
    progress: Vec<Progress>,
    faults: Vec<Faults>,
    /// Set-up stops that the judged function got past, each with the function that must pay for it.
    owed: Vec<(usize, Box<Counterexample>)>,
    undecided_runs: usize,
    signs: Vec<sequences::Sign>,
    incumbent: Option<Incumbent<'a>>,
    judgement: Judgement,
}

impl Judgement {
    /// Gives up, with too low a total, once it can no longer beat the incumbent.
    pub(super) fn reach(
        self,
        suite: &Suite,
        runner: &mut Runner,
        incumbent: Option<Incumbent>,
    ) -> Result<Self> {
        let trials = suite.trials(&*self.reading)?;
        let mut judge = Judge {
            suite,
            trials: &trials,
            runner,
            progress: suite.sets.iter().map(|_| Progress::default()).collect(),
            faults: vec![Faults::default(); suite.assignment.interface().functions.len()],
            owed: Vec::new(),
            undecided_runs: 0,
            signs: Vec::new(),
            incumbent,
            judgement: self,
        };
        judge.take_over_what_is_not_contested();
        judge.set_aside_what_cannot_be_run();
        loop {
            let batch = judge.pending();
            if !batch.is_empty() && !judge.is_hopeless() {
                judge.run(&batch)?;
            } else if !(batch.is_empty() && judge.share_blame()?) {
                judge.collect_what_is_owed();
                return Ok(judge.judgement);
            }
        }
    }
}

impl<'a> Judge<'a, '_> {
    fn take_over_what_is_not_contested(&mut self) {
        let Some(Incumbent { judgement, contested, .. }) = self.incumbent else { return };
        for (set, progress) in self.suite.sets.iter().zip(&mut self.progress) {
            let outcome = &judgement.outcomes[set.task_rule];
            // What blocked a rule may be contested.
            if !contested.contains(&set.target.function) && !matches!(outcome, Outcome::Blocked(_)) {
                (self.judgement.outcomes[set.task_rule], progress.next) = (outcome.clone(), set.runs());
            }
        }
        self.judgement.side_effects = judgement.side_effects.clone();
        self.judgement.side_effects.retain(|function, _| !contested.contains(function));
    }

    fn is_hopeless(&self) -> bool {
        self.incumbent.is_some_and(|incumbent| !self.judgement.beats(incumbent, self.suite))
    }

    fn set_aside_what_cannot_be_run(&mut self) {
        for (set, progress) in self.suite.sets.iter().zip(&mut self.progress) {
            let library = self.runner.build.library(&set.size);
            if let Some(why) = library.and_then(|library| library.unavailable[set.target.function].clone()) {
                self.judgement.outcomes[set.task_rule] = Outcome::Unavailable(why);
            } else if !set.applies_to(&*self.judgement.reading) {
                progress.next = set.runs();
            }
        }
        self.judgement.block_dependents(self.suite);
    }

    /// A rule counts as holding until it fails, and then the rest of its scenarios need not run.
    fn is_open(&self, set: &ScenarioSet) -> bool {
        let faults = &self.faults[set.target.function];
        let rule = |task_rule: usize| &self.suite.task_rules[task_rule].rule;
        let is_wanted = match set.purpose {
            Purpose::Fixed => true,
            Purpose::Seeded => !faults.answers_wrongly,
            Purpose::Again => faults
                .pays_for_again
                .is_none_or(|task_rule| Arc::ptr_eq(rule(task_rule), rule(set.task_rule))),
        };
        match self.judgement.outcomes[set.task_rule] {
            Outcome::Passed => is_wanted,
            Outcome::Undecided(_) => is_wanted && self.undecided_runs < MAX_UNDECIDED_RUNS,
            _ => false,
        }
    }

    /// The set-up calls that a set leaves out. Finding the same stop anew in each of hundreds of
    /// sets would cost two workers each time.
    fn skipped(&self, set: usize) -> FunctionSet {
        let (progress, own) = (&self.progress[set], self.suite.sets[set].target.function);
        let repeated = self.faults.iter().enumerate().filter(|(function, faults)| {
            faults.set_up_stops >= REPEATED_STOPS
                && *function != own
                && !progress.makes_every_call
                && !self.judgement.reading.needs_set_up(own)
        });
        repeated.fold(progress.skipped, |all, (function, _)| all.with(function))
    }

    fn pending(&self) -> Vec<Run> {
        let open = self.suite.sets.iter().enumerate().filter(|(_, set)| self.is_open(set));
        let runs_of = |(index, set): (usize, &'a ScenarioSet)| {
            let (progress, skipped) = (&self.progress[index], self.skipped(index));
            let runs = (progress.next..).map_while(|nth| set.run(nth));
            runs.filter(move |(scenario, _)| !progress.is_excused(*scenario)).map(
                move |(scenario, padding)| Run {
                    set: index,
                    scenario,
                    options: RunOptions { skipped, padding, ..RunOptions::default() },
                },
            )
        };
        // A challenger is likely to fail, and one run of each set shows that soonest.
        let untried = open.clone().filter(|(index, set)| {
            self.incumbent.is_some()
                && !set.is_special
                && set.purpose == Purpose::Fixed
                && self.progress[*index].next == 0
        });
        let glance: Vec<_> = untried.filter_map(|set| runs_of(set).next()).collect();
        if glance.is_empty() { open.flat_map(runs_of).collect() } else { glance }
    }

    fn run(&mut self, batch: &[Run]) -> Result<()> {
        let Trials { all, starts, pack } = self.trials;
        // libc's state and the heap carry over in a batch, so a failure must repeat alone.
        // Alone, it also cannot print the hidden scenarios in the pack.
        let has_hidden = self.suite.sets.last().is_some_and(|last| last.hidden);
        let must_repeat = |position| position > 0 || has_hidden;
        let request = |(position, run): (usize, &Run)| {
            let at = starts[run.set] + run.scenario;
            let hurried = must_repeat(position) && !self.runner.is_slow;
            ((&all[at], RunOptions { hurried, ..run.options }), pack.plans[at])
        };
        let (requests, ids): (Vec<_>, Vec<_>) = batch.iter().enumerate().map(request).unzip();
        let observations = repeats::observe(self.runner, &requests, pack, &ids)?;
        for ((&run, &(trial, _)), (position, seen)) in batch.iter().zip(&requests).zip(observations) {
            if !self.is_open(&self.suite.sets[run.set]) || self.progress[run.set].is_excused(run.scenario) {
                // A worker tells of a function's stray read only once.
                if seen.read_outside.is_some() && flaw(trial, &seen).is_none() {
                    self.note_side_effects(run, trial, &seen);
                }
            } else if self.skipped(run.set) != run.options.skipped {
                // What has been learned since this batch was made would have changed it.
                break;
            } else if flaw(trial, &seen).is_none() {
                self.pass(run, trial, &seen);
            } else if !self.is_paid_for_elsewhere(run)? {
                self.confirm(run, trial, seen, must_repeat(position))?;
                if self.is_hopeless() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Makes sure of what looks like a failure.
    fn confirm(&mut self, run: Run, trial: &Trial, first: Observation, must_repeat: bool) -> Result<()> {
        let was_unfinished = first.is_unfinished();
        let seen = if must_repeat { self.runner.run_alone((trial, run.options))? } else { first };
        self.runner.is_slow |= was_unfinished && !seen.is_unfinished();
        match self.settle(run, trial, seen)? {
            Settled::Known(seen) if flaw(trial, &seen).is_none() => self.pass(run, trial, &seen),
            Settled::Known(seen) if doubt(trial, &seen).is_some() => self.leave_undecided(run, seen),
            Settled::Known(seen) => self.fail(run, trial, seen)?,
            Settled::Unknown(seen) => self.leave_undecided(run, seen),
        }
        Ok(())
    }

    fn settle(&mut self, run: Run, trial: &Trial, seen: Observation) -> Result<Settled> {
        let (suite, reading) = (self.suite, &*self.judgement.reading);
        let set = &suite.sets[run.set];
        patience::settle(self.runner, suite.rubric.has_model(), (trial, run.options), seen, |runner, seen| {
            let shrinker = Shrinker::new(&*suite.assignment.scenarios, reading, runner);
            let scenario = set.scenarios[run.scenario].clone();
            let example = shrinker.example(&set.target, scenario, run.options, seen.clone())?;
            shrinker.shrink_unhurried(&set.target, example).map(Some)
        })
    }

    fn leave_undecided(&mut self, run: Run, seen: Observation) {
        self.undecided_runs += 1;
        self.advance(run);
        if let outcome @ Outcome::Passed = &mut self.judgement.outcomes[self.suite.sets[run.set].task_rule] {
            *outcome = Outcome::Undecided(run.failed(seen));
        }
    }

    /// Past this run, and past any excused ones that it was made to leave out.
    fn advance(&mut self, run: Run) {
        let (set, progress) = (&self.suite.sets[run.set], &mut self.progress[run.set]);
        while set.run(progress.next).is_some_and(|(scenario, _)| scenario < run.scenario) {
            progress.next += 1;
        }
        progress.next += 1;
    }

    fn pass(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        self.advance(run);
        let used = seen.steps_taken as f64 / crate::worker::step_budget(trial.plan.scale) as f64;
        self.judgement.budget_used = self.judgement.budget_used.max(used);
        self.note_side_effects(run, trial, seen);
        self.measure(run, trial, seen);
    }

    fn note_side_effects(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        let set = &self.suite.sets[run.set];
        if !set.hidden
            && seen.memory.is_some()
            && let Some(Check::Frees { consumed, .. }) =
                trial.checks.iter().find(|check| matches!(check, Check::Frees { .. }))
            && let Some(leak) = seen.lost(*consumed).next()
            && let Some(observed) = trial.plan.observed_function()
        {
            self.judgement
                .side_effects
                .entry(observed)
                .or_default()
                .leaks
                .get_or_insert((set.size.clone(), leak.made_at));
        }
        if set.hidden
            || trial.plan.world.has_input()
            || seen.output.is_empty() && !seen.read_input && seen.read_outside.is_none()
        {
            return;
        }
        // With `after`, all that is seen is another function's.
        let observed = trial.plan.observed_function().unwrap_or(set.target.function);
        let side_effects = self.judgement.side_effects.entry(observed).or_default();
        side_effects.reads_input |= seen.read_input;
        side_effects.reads_outside =
            side_effects.reads_outside.take().or(seen.read_outside.map(|at| (set.size.clone(), at)));
        side_effects.prints |= !seen.output.is_empty() && !self.judgement.reading.prints(observed);
    }
}

impl Progress {
    fn is_excused(&self, scenario: usize) -> bool {
        self.excused.get(scenario) == Some(&true)
    }
}

impl Run {
    fn failed(self, seen: Observation) -> Box<Counterexample> {
        Box::new(Counterexample {
            set: self.set,
            scenario: self.scenario,
            options: self.options,
            seen,
            curves: None,
        })
    }
}
