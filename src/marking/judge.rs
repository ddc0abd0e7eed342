//! Runs a suite against one reference, and decides each rule.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;

use super::{
    compare::{flaw, stopped_in_set_up},
    suite::{Group, Suite, Trials},
};
use crate::{
    assignments::Reference,
    compile::Unavailable,
    model::{Address, Marks, Observation, Size, Trial},
    runner::Runner,
    worker::protocol::Conditions,
};

const STOPS_THAT_MAKE_A_HABIT: usize = 2;
const MAX_UNJUDGED: usize = 30;

/// An outcome for each of a suite's entries.
pub struct Judgement {
    pub(super) reference: Arc<dyn Reference>,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) habits: BTreeMap<usize, Habits>,
    /// The most of its step budget that any call used, from 0 to 1.
    pub budget_used: f64,
}

#[derive(Clone)]
pub(super) enum Outcome {
    Passed,
    Failed(Box<Counterexample>),
    /// None of the rules that it requires holds. This is the first of them.
    Blocked(usize),
    Unavailable(Unavailable),
}

/// A scenario that failed alone, in a fresh worker.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub group: usize,
    pub scenario: usize,
    pub conditions: Conditions,
    pub seen: Observation,
}

/// What one function does in visible scenarios that it passes. It costs no marks.
#[derive(Clone, Default)]
pub(super) struct Habits {
    pub prints: bool,
    pub reads_input: bool,
    pub reads_outside: Option<(Size, Address)>,
}

/// How far a group has got.
#[derive(Default)]
struct Progress {
    next: usize,
    /// Functions whose set-up calls are left out, because they stopped.
    skipped: u64,
    /// Whether it has failed without the set-up calls that stop elsewhere, and now makes them.
    ignores_habits: bool,
    /// Runs that could not be judged, as a set-up call that they cannot do without stopped.
    unjudged: usize,
    /// A stop in a set-up call of the judged function itself. If the scenario fails without
    /// those calls, this is the reason to show.
    earlier_stop: Option<Box<Counterexample>>,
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
    /// One bit for each function that has failed a fixed scenario.
    known_faulty: u64,
    /// For each function, in how many groups a set-up call of it has stopped.
    set_up_stops: Vec<usize>,
    incumbent: Option<Incumbent<'a>>,
    judgement: Judgement,
}

/// The best judgement so far, when another reference is tried.
#[derive(Clone, Copy)]
pub(super) struct Incumbent<'a> {
    pub judgement: &'a Judgement,
    /// The functions whose trials differ. The others' outcomes stand.
    pub contested: &'a [usize],
    pub yields_a_tie: bool,
}

impl Judgement {
    /// Gives up, with too low a total, once it can no longer beat the incumbent.
    pub(super) fn reach(
        suite: &Suite,
        reference: Arc<dyn Reference>,
        runner: &mut Runner,
        incumbent: Option<Incumbent>,
    ) -> Result<Self> {
        let trials = suite.trials(&*reference)?;
        let outcomes = suite.entries.iter().map(|_| Outcome::Passed).collect();
        let judgement = Self { reference, outcomes, habits: BTreeMap::new(), budget_used: 0.0 };
        let progress = suite.groups.iter().map(|_| Progress::default()).collect();
        let mut judge = Judge {
            suite,
            trials: &trials,
            runner,
            progress,
            known_faulty: 0,
            set_up_stops: vec![0; suite.assignment.interface().functions.len()],
            incumbent,
            judgement,
        };
        judge.take_over_what_is_not_contested();
        judge.set_aside_what_cannot_be_called();
        loop {
            let batch = judge.pending();
            if batch.is_empty() || judge.is_hopeless() {
                return Ok(judge.judgement);
            }
            judge.run(&batch)?;
        }
    }

    pub(super) fn total(&self, suite: &Suite) -> Marks {
        self.marks(suite).into_iter().sum()
    }

    pub(super) fn beats(&self, incumbent: Incumbent, suite: &Suite) -> bool {
        (self.total(suite), incumbent.yields_a_tie) > (incumbent.judgement.total(suite), false)
    }

    /// Each task's marks: its share of the marks of the rules that hold.
    pub fn marks(&self, suite: &Suite) -> Vec<Marks> {
        let of_task = |(index, task): (usize, &crate::rubric::Task)| {
            let held = suite.entries_of(index).filter(|(entry, _)| self.holds(*entry));
            let all = suite.entries_of(index).map(|(_, entry)| entry.rule.marks).sum();
            task.marks.share(held.map(|(_, entry)| entry.rule.marks).sum(), all)
        };
        suite.rubric.tasks.iter().enumerate().map(of_task).collect()
    }

    pub(super) fn holds(&self, entry: usize) -> bool {
        matches!(self.outcomes[entry], Outcome::Passed)
    }

    pub(super) fn faulty_functions(&self, suite: &Suite) -> Vec<usize> {
        let broken = suite.entries.iter().enumerate().filter(|(entry, _)| !self.holds(*entry));
        broken.map(|(_, entry)| entry.focus.function).collect()
    }
}

impl Progress {
    /// Leaves a run unjudged, as another function's fault costs this one nothing. Returns `false`
    /// if that ends the group with no fixed scenario having got through.
    fn pass_over(&mut self, group: &Group) -> bool {
        (self.next, self.unjudged) = (self.next + 1, self.unjudged + 1);
        let is_over = self.unjudged >= MAX_UNJUDGED || self.next == group.runs();
        let is_excused = !is_over || self.unjudged < self.next || group.seeded;
        if is_over {
            self.next = group.runs();
        }
        is_excused
    }
}

impl<'a> Judge<'a, '_> {
    fn take_over_what_is_not_contested(&mut self) {
        let Some(Incumbent { judgement, contested, .. }) = self.incumbent else { return };
        for (group, progress) in self.suite.groups.iter().zip(&mut self.progress) {
            let outcome = &judgement.outcomes[group.entry];
            // What blocked a rule may be contested.
            if !contested.contains(&self.suite.entries[group.entry].focus.function)
                && !matches!(outcome, Outcome::Blocked(_))
            {
                (self.judgement.outcomes[group.entry], progress.next) = (outcome.clone(), group.runs());
            }
        }
        self.judgement.habits = judgement.habits.clone();
        self.judgement.habits.retain(|function, _| !contested.contains(function));
    }

    fn is_hopeless(&self) -> bool {
        self.incumbent.is_some_and(|incumbent| !self.judgement.beats(incumbent, self.suite))
    }

    fn set_aside_what_cannot_be_called(&mut self) {
        for group in &self.suite.groups {
            let function = self.suite.entries[group.entry].focus.function;
            let library = self.runner.build.library(&group.size);
            if let Some(why) = library.and_then(|library| library.unavailable[function].clone()) {
                self.judgement.outcomes[group.entry] = Outcome::Unavailable(why);
            }
        }
        self.block_dependents();
    }

    /// A rule counts as holding until it fails, and then the rest of its scenarios need not run.
    fn is_open(&self, group: &Group) -> bool {
        let function = self.suite.entries[group.entry].focus.function;
        self.judgement.holds(group.entry) && !(group.seeded && self.known_faulty >> function & 1 == 1)
    }

    /// The set-up calls that a group leaves out. Finding the same stop anew in each of hundreds of
    /// groups would cost two workers each time.
    fn skipped(&self, group: usize) -> u64 {
        let (progress, own) =
            (&self.progress[group], self.suite.entries[self.suite.groups[group].entry].focus.function);
        let habitual = self.set_up_stops.iter().enumerate().filter(|(function, stops)| {
            **stops >= STOPS_THAT_MAKE_A_HABIT && *function != own && !progress.ignores_habits
        });
        habitual.fold(progress.skipped, |mask, (function, _)| mask | 1 << function)
    }

    fn pending(&self) -> Vec<Run> {
        let open = self.suite.groups.iter().enumerate().filter(|(_, group)| self.is_open(group));
        let runs_of = |(index, group): (usize, &'a Group)| {
            let (progress, skipped) = (&self.progress[index], self.skipped(index));
            (progress.next..).map_while(|nth| group.run(nth)).map(move |(scenario, surroundings)| Run {
                group: index,
                scenario,
                conditions: Conditions { skipped, surroundings, hurried: false },
            })
        };
        // A challenger is likely to fail, and one run of each group shows that soonest.
        let untried = open.clone().filter(|(index, group)| {
            self.incumbent.is_some() && !group.seeded && self.progress[*index].next == 0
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
            ((&all[at], Conditions { hurried, ..run.conditions }), pack.ends[at])
        };
        let (requests, ends): (Vec<_>, Vec<_>) = batch.iter().enumerate().map(request).unzip();
        for (position, seen) in self.runner.run_packed(&requests, pack, &ends)?.enumerate() {
            let (run, (trial, _)) = (&batch[position], requests[position]);
            if !self.is_open(&self.suite.groups[run.group]) {
                // A worker tells of a function's stray read only once.
                if seen.read_outside.is_some() && flaw(trial, &seen).is_none() {
                    self.pass(*run, trial, &seen);
                }
                continue;
            } else if self.skipped(run.group) != run.conditions.skipped {
                // What has been learned since this batch was made would have changed it.
                break;
            }
            if flaw(trial, &seen).is_none() {
                self.pass(*run, trial, &seen);
                continue;
            }
            let looped = seen.loops();
            let seen = if must_repeat(position) {
                self.runner.run_alone((trial, run.conditions))?
            } else {
                self.runner.note_hang(trial, &seen);
                seen
            };
            self.runner.is_slow |= looped && !seen.loops();
            match flaw(trial, &seen) {
                None => self.pass(*run, trial, &seen),
                Some(_) => self.fail(*run, trial, seen),
            }
            if self.is_hopeless() {
                break;
            }
        }
        Ok(())
    }

    /// A failure counts against its rule only if no set-up call can be to blame.
    fn fail(&mut self, run: Run, trial: &Trial, seen: Observation) {
        let Run { group: index, scenario, conditions } = run;
        let (group, progress) = (&self.suite.groups[index], &mut self.progress[index]);
        let function = self.suite.entries[group.entry].focus.function;
        if conditions.skipped != progress.skipped {
            // It ran without calls that have only stopped in other groups, and may have needed them.
            progress.ignores_habits = true;
            return;
        }
        let stopped = stopped_in_set_up(trial, &seen).filter(|stopped| progress.skipped >> stopped & 1 == 0);
        let example = Box::new(Counterexample { group: index, scenario, conditions, seen });
        match stopped {
            Some(stopped) if !self.judgement.reference.needs_set_up() => {
                progress.skipped |= 1 << stopped;
                self.set_up_stops[stopped] += 1;
                if stopped == function {
                    progress.earlier_stop = Some(example);
                }
            }
            Some(stopped) if stopped != function && progress.pass_over(group) => {}
            _ => {
                self.judgement.outcomes[group.entry] =
                    Outcome::Failed(progress.earlier_stop.take().unwrap_or(example));
                self.known_faulty |= u64::from(!group.seeded) << function;
                self.block_dependents();
            }
        }
    }

    fn pass(&mut self, run: Run, trial: &Trial, seen: &Observation) {
        let group = &self.suite.groups[run.group];
        let function = self.suite.entries[group.entry].focus.function;
        self.progress[run.group].next += 1;
        let used = seen.steps_taken as f64 / crate::worker::step_budget(trial.plan.scale) as f64;
        self.judgement.budget_used = self.judgement.budget_used.max(used);
        if group.hidden
            || trial.plan.typed.is_some()
            || seen.output.is_empty() && !seen.read_input && seen.read_outside.is_none()
        {
            return;
        }
        let habits = self.judgement.habits.entry(function).or_default();
        habits.reads_input |= seen.read_input;
        habits.reads_outside =
            habits.reads_outside.take().or(seen.read_outside.map(|at| (group.size.clone(), at)));
        habits.prints |= !seen.output.is_empty() && !self.suite.assignment.prints(function);
    }

    /// A rule only requires earlier ones, so one pass reaches every dependent.
    fn block_dependents(&mut self) {
        for (index, entry) in self.suite.entries.iter().enumerate() {
            let is_unavailable = matches!(self.judgement.outcomes[index], Outcome::Unavailable(_));
            if let [first, ..] = entry.requires[..]
                && !is_unavailable
                && !entry.requires.iter().any(|required| self.judgement.holds(*required))
            {
                self.judgement.outcomes[index] = Outcome::Blocked(first);
            }
        }
    }
}
