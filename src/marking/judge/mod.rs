//! Runs a suite against one reference: which scenarios to run next, and what each has shown.

mod blame;

use std::sync::Arc;

use anyhow::Result;

use super::{
    compare::flaw,
    judgement::{Counterexample, Incumbent, Judgement, Outcome},
    patience::{self, Settled},
    shrink::Shrinker,
    suite::{Group, Purpose, Suite, Trials},
};
use crate::{
    model::{Observation, Stop, Trial},
    runner::Runner,
    worker::protocol::Conditions,
};

const STOPS_THAT_MAKE_A_HABIT: usize = 2;
/// Each spends a budget. After so many, an undecided rule is not searched for a sure failure.
const MAX_UNDECIDED_RUNS: usize = 20;

/// How far a group has got.
#[derive(Default)]
struct Progress {
    next: usize,
    /// Functions whose set-up calls are left out, because they stopped.
    skipped: u64,
    /// Whether it has failed without the set-up calls that stop elsewhere, and now makes them.
    ignores_habits: bool,
    /// A stop in a set-up call of the judged function itself. If the scenario fails without
    /// those calls, this is the reason to show.
    earlier_stop: Option<Box<Counterexample>>,
    /// For each scenario, whether it fails even without what its rule is about. Empty until that is asked.
    excused: Vec<bool>,
}

/// What is known to be wrong with one function.
#[derive(Clone, Default)]
struct Faults {
    /// In a fixed scenario.
    answers_wrongly: bool,
    stops: Vec<Stop>,
    /// The entry that pays for its not working when it is called again.
    pays_for_again: Option<usize>,
    /// In how many groups a set-up call of it has stopped.
    set_up_stops: usize,
}

/// One run of one scenario of a group.
#[derive(Clone, Copy)]
struct Run {
    group: usize,
    scenario: usize,
    conditions: Conditions,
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
        let trials = suite.trials(&*self.reference)?;
        let mut judge = Judge {
            suite,
            trials: &trials,
            runner,
            progress: suite.groups.iter().map(|_| Progress::default()).collect(),
            faults: vec![Faults::default(); suite.assignment.interface().functions.len()],
            owed: Vec::new(),
            undecided_runs: 0,
            incumbent,
            judgement: self,
        };
        judge.take_over_what_is_not_contested();
        judge.set_aside_what_cannot_be_run();
        loop {
            let batch = judge.pending();
            if batch.is_empty() || judge.is_hopeless() {
                judge.collect_what_is_owed();
                return Ok(judge.judgement);
            }
            judge.run(&batch)?;
        }
    }
}

impl<'a> Judge<'a, '_> {
    fn take_over_what_is_not_contested(&mut self) {
        let Some(Incumbent { judgement, contested, .. }) = self.incumbent else { return };
        for (group, progress) in self.suite.groups.iter().zip(&mut self.progress) {
            let outcome = &judgement.outcomes[group.entry];
            // What blocked a rule may be contested.
            if !contested.contains(&group.focus.function) && !matches!(outcome, Outcome::Blocked(_)) {
                (self.judgement.outcomes[group.entry], progress.next) = (outcome.clone(), group.runs());
            }
        }
        self.judgement.habits = judgement.habits.clone();
        self.judgement.habits.retain(|function, _| !contested.contains(function));
    }

    fn is_hopeless(&self) -> bool {
        self.incumbent.is_some_and(|incumbent| !self.judgement.beats(incumbent, self.suite))
    }

    fn set_aside_what_cannot_be_run(&mut self) {
        for (group, progress) in self.suite.groups.iter().zip(&mut self.progress) {
            let library = self.runner.build.library(&group.size);
            if let Some(why) = library.and_then(|library| library.unavailable[group.focus.function].clone()) {
                self.judgement.outcomes[group.entry] = Outcome::Unavailable(why);
            } else if !group.applies_to(&*self.judgement.reference) {
                progress.next = group.runs();
            }
        }
        self.judgement.block_dependents(self.suite);
    }

    /// A rule counts as holding until it fails, and then the rest of its scenarios need not run.
    fn is_open(&self, group: &Group) -> bool {
        let faults = &self.faults[group.focus.function];
        let rule = |entry: usize| &self.suite.entries[entry].rule;
        let is_wanted = match group.purpose {
            Purpose::Fixed => true,
            Purpose::Seeded => !faults.answers_wrongly,
            Purpose::Again => {
                faults.pays_for_again.is_none_or(|entry| Arc::ptr_eq(rule(entry), rule(group.entry)))
            }
        };
        match self.judgement.outcomes[group.entry] {
            Outcome::Passed => is_wanted,
            Outcome::Undecided(_) => is_wanted && self.undecided_runs < MAX_UNDECIDED_RUNS,
            _ => false,
        }
    }

    /// The set-up calls that a group leaves out. Finding the same stop anew in each of hundreds of
    /// groups would cost two workers each time.
    fn skipped(&self, group: usize) -> u64 {
        let (progress, own) = (&self.progress[group], self.suite.groups[group].focus.function);
        let habitual = self.faults.iter().enumerate().filter(|(function, faults)| {
            faults.set_up_stops >= STOPS_THAT_MAKE_A_HABIT
                && *function != own
                && !progress.ignores_habits
                && !self.judgement.reference.needs_set_up(own)
        });
        habitual.fold(progress.skipped, |mask, (function, _)| mask | 1 << function)
    }

    fn pending(&self) -> Vec<Run> {
        let open = self.suite.groups.iter().enumerate().filter(|(_, group)| self.is_open(group));
        let runs_of = |(index, group): (usize, &'a Group)| {
            let (progress, skipped) = (&self.progress[index], self.skipped(index));
            let runs = (progress.next..).map_while(|nth| group.run(nth));
            runs.filter(move |(scenario, _)| !progress.is_excused(*scenario)).map(
                move |(scenario, surroundings)| Run {
                    group: index,
                    scenario,
                    conditions: Conditions { skipped, surroundings, ..Conditions::default() },
                },
            )
        };
        // A challenger is likely to fail, and one run of each group shows that soonest.
        let untried = open.clone().filter(|(index, group)| {
            self.incumbent.is_some()
                && !group.is_special
                && group.purpose == Purpose::Fixed
                && self.progress[*index].next == 0
        });
        let glance: Vec<_> = untried.filter_map(|group| runs_of(group).next()).collect();
        if glance.is_empty() { open.flat_map(runs_of).collect() } else { glance }
    }

    fn run(&mut self, batch: &[Run]) -> Result<()> {
        let Trials { all, starts, pack } = self.trials;
        // libc's state and the heap carry over in a batch, so a failure must repeat alone.
        // Alone, it also cannot print the hidden scenarios in the pack.
        let has_hidden = self.suite.groups.last().is_some_and(|last| last.hidden);
        let must_repeat = |position| position > 0 || has_hidden;
        let request = |(position, run): (usize, &Run)| {
            let at = starts[run.group] + run.scenario;
            let hurried = must_repeat(position) && !self.runner.is_slow;
            ((&all[at], Conditions { hurried, ..run.conditions }), pack.plans[at])
        };
        let (requests, ids): (Vec<_>, Vec<_>) = batch.iter().enumerate().map(request).unzip();
        for (position, seen) in self.runner.run_packed(&requests, pack, &ids)?.enumerate() {
            let (run, (trial, _)) = (batch[position], requests[position]);
            if !self.is_open(&self.suite.groups[run.group])
                || self.progress[run.group].is_excused(run.scenario)
            {
                // A worker tells of a function's stray read only once.
                if seen.read_outside.is_some() && flaw(trial, &seen).is_none() {
                    self.note_habits(run, trial, &seen);
                }
            } else if self.skipped(run.group) != run.conditions.skipped {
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
        let seen = if must_repeat { self.runner.run_alone((trial, run.conditions))? } else { first };
        self.runner.is_slow |= was_unfinished && !seen.is_unfinished();
        match self.settle(run, trial, seen)? {
            Settled::Known(seen) if flaw(trial, &seen).is_none() => self.pass(run, trial, &seen),
            Settled::Known(seen) => self.fail(run, trial, seen)?,
            Settled::Unknown(seen) => self.leave_undecided(run, seen),
        }
        Ok(())
    }

    fn settle(&mut self, run: Run, trial: &Trial, seen: Observation) -> Result<Settled> {
        let (suite, reference) = (self.suite, &*self.judgement.reference);
        let group = &suite.groups[run.group];
        patience::settle(
            self.runner,
            suite.rubric.has_model(),
            (trial, run.conditions),
            seen,
            |runner, seen| {
                let shrinker = Shrinker::new(suite.assignment, reference, runner);
                let scenario = group.scenarios[run.scenario].clone();
                let example = shrinker.example(&group.focus, scenario, run.conditions, seen.clone())?;
                shrinker.shrink_unhurried(&group.focus, example).map(Some)
            },
        )
    }

    fn leave_undecided(&mut self, run: Run, seen: Observation) {
        self.undecided_runs += 1;
        self.advance(run);
        if let outcome @ Outcome::Passed = &mut self.judgement.outcomes[self.suite.groups[run.group].entry] {
            *outcome = Outcome::Undecided(run.failed(seen));
        }
    }

    /// Past this run, and past any excused ones that it was made to leave out.
    fn advance(&mut self, run: Run) {
        let (group, progress) = (&self.suite.groups[run.group], &mut self.progress[run.group]);
        while group.run(progress.next).is_some_and(|(scenario, _)| scenario < run.scenario) {
            progress.next += 1;
        }
        progress.next += 1;
    }

    fn pass(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        self.advance(run);
        let used = seen.steps_taken as f64 / crate::worker::step_budget(trial.plan.scale) as f64;
        self.judgement.budget_used = self.judgement.budget_used.max(used);
        self.note_habits(run, trial, seen);
    }

    fn note_habits(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        let group = &self.suite.groups[run.group];
        if group.hidden
            || trial.plan.typed.is_some()
            || seen.output.is_empty() && !seen.read_input && seen.read_outside.is_none()
        {
            return;
        }
        let habits = self.judgement.habits.entry(group.focus.function).or_default();
        habits.reads_input |= seen.read_input;
        habits.reads_outside =
            habits.reads_outside.take().or(seen.read_outside.map(|at| (group.size.clone(), at)));
        habits.prints |= !seen.output.is_empty() && !self.suite.assignment.prints(group.focus.function);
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
            group: self.group,
            scenario: self.scenario,
            conditions: self.conditions,
            seen,
        })
    }
}
