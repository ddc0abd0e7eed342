//! What became of each rule under one reading, and the marks that follow.

use std::{collections::BTreeMap, sync::Arc};

use super::suite::Suite;
use crate::{
    assignments::Reading,
    compile::Unavailable,
    domain::{Address, FunctionSet, Marks, Observation, Size},
    rubric::Task,
    worker::protocol::RunOptions,
};

/// An outcome for each of a suite's task rules.
pub struct Judgement {
    pub(super) reading: Arc<dyn Reading>,
    pub(super) outcomes: Vec<Outcome>,
    /// For each task rule, whether the instructor has given it, whatever its outcome.
    upheld: Vec<bool>,
    pub(super) side_effects: BTreeMap<usize, SideEffects>,
    /// For each function, a visible scenario in which it was stopped while it only set up.
    pub(super) set_up_stops: BTreeMap<usize, Counterexample>,
    /// The functions that failed only in sequences of calls with these others, which pay for it.
    pub(super) cleared: Vec<(usize, FunctionSet)>,
    /// The most of its step budget that any call used. Above 1, it is slow.
    pub budget_used: f64,
}

#[derive(Clone)]
pub(super) enum Outcome {
    Passed,
    Failed(Box<Counterexample>),
    /// Nothing fails, but this scenario was neither seen to end nor shown to be endless, or its checker could not say.
    Undecided(Box<Counterexample>),
    /// None of the rules that it requires holds. This is the first of them.
    Blocked(usize),
    Unavailable(Unavailable),
}

/// A scenario that failed alone, in a fresh worker.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub set: usize,
    pub scenario: usize,
    pub options: RunOptions,
    pub seen: Observation,
    /// If it is right, and only the growth of its steps is not.
    pub curves: Option<Curves>,
}

/// See [`Evidence::Curves`](crate::domain::Evidence::Curves).
#[derive(Clone)]
pub(super) struct Curves {
    pub input: String,
    pub points: Vec<(i64, u64, u64)>,
}

/// What one function does in visible scenarios that it passes. It costs no marks.
#[derive(Clone, Default)]
pub(super) struct SideEffects {
    pub prints: bool,
    pub reads_input: bool,
    pub reads_outside: Option<(Size, Address)>,
    /// With where a block was made, unless it was given.
    pub leaks: Option<(Size, Option<Address>)>,
}

/// The best judgement so far, when another reading is tried.
#[derive(Clone, Copy)]
pub(super) struct Incumbent<'a> {
    pub judgement: &'a Judgement,
    /// The functions whose trials differ. The others' outcomes stand.
    pub contested: &'a [usize],
    pub yields_a_tie: bool,
}

impl Judgement {
    /// Every rule holds until it fails.
    pub(super) fn new(suite: &Suite, reading: Arc<dyn Reading>, upheld: &[String]) -> Self {
        let upheld =
            suite.task_rules.iter().map(|task_rule| upheld.contains(&task_rule.rule.id.value)).collect();
        let outcomes = suite.task_rules.iter().map(|_| Outcome::Passed).collect();
        Self {
            reading,
            outcomes,
            upheld,
            side_effects: BTreeMap::new(),
            set_up_stops: BTreeMap::new(),
            cleared: Vec::new(),
            budget_used: 0.0,
        }
    }

    pub(super) fn beats(&self, incumbent: Incumbent, suite: &Suite) -> bool {
        let most = |own: &Self| shares(suite, |task_rule| own.may_hold(task_rule)).into_iter().sum::<Marks>();
        (most(self), incumbent.yields_a_tie) > (most(incumbent.judgement), false)
    }

    /// Each task's marks: its share of the marks of the rules that are known to hold.
    pub fn marks(&self, suite: &Suite) -> Vec<Marks> {
        shares(suite, |task_rule| matches!(self.outcomes[task_rule], Outcome::Passed))
    }

    /// Each rule's id and its task's position, and whether it is known to hold.
    pub fn verdicts<'a>(&self, suite: &'a Suite) -> impl Iterator<Item = (&'a str, usize, bool)> {
        let pairs = suite.task_rules.iter().zip(&self.outcomes);
        pairs.map(|(each, outcome)| (&*each.rule.id.value, each.task, matches!(outcome, Outcome::Passed)))
    }

    pub fn reading(&self) -> Arc<dyn Reading> {
        self.reading.clone()
    }

    pub fn is_decided(&self) -> bool {
        !self.outcomes.iter().any(|outcome| matches!(outcome, Outcome::Undecided(_)))
    }

    pub(super) fn may_hold(&self, task_rule: usize) -> bool {
        matches!(self.outcomes[task_rule], Outcome::Passed | Outcome::Undecided(_))
    }

    pub(super) fn faulty_functions(&self, suite: &Suite) -> Vec<usize> {
        let broken = suite.task_rules.iter().enumerate().filter(|(task_rule, _)| !self.may_hold(*task_rule));
        broken.map(|(_, task_rule)| task_rule.target.function).collect()
    }

    /// A rule only requires earlier ones, so one pass reaches every dependent.
    pub(super) fn block_dependents(&mut self, suite: &Suite) {
        for (index, task_rule) in suite.task_rules.iter().enumerate() {
            let is_unavailable = matches!(self.outcomes[index], Outcome::Unavailable(_));
            if let [first, ..] = task_rule.requires[..]
                && !is_unavailable
                && !task_rule
                    .requires
                    .iter()
                    .any(|required| self.may_hold(*required) || self.upheld[*required])
            {
                self.outcomes[index] = Outcome::Blocked(first);
            }
        }
    }
}

fn shares(suite: &Suite, holds: impl Fn(usize) -> bool) -> Vec<Marks> {
    let of_task = |(index, task): (usize, &Task)| {
        let held = suite.rules_of(index).filter(|(task_rule, _)| holds(*task_rule));
        let all = suite.rules_of(index).map(|(_, task_rule)| task_rule.rule.marks).sum();
        task.marks.share(held.map(|(_, task_rule)| task_rule.rule.marks).sum(), all)
    };
    suite.rubric.tasks.iter().enumerate().map(of_task).collect()
}
