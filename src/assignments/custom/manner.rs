//! What one of the model's functions has been seen to do, in any of its scenarios.

use std::collections::BTreeSet;

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

use super::answer::Answer;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Habit {
    Prints,
    PrintsErrors,
    WritesFiles,
    /// It exits with a status other than 0.
    Fails,
    /// Its answer depends on what set-up calls leave in global variables.
    NeedsSetUp,
    /// Its answer changes after an earlier call of its own.
    Remembers,
}

/// Rules are answered in parallel, and each may add to it.
#[derive(Default)]
pub struct Manner(RwLock<BTreeSet<Habit>>);

impl Manner {
    pub fn new(habits: BTreeSet<Habit>) -> Self {
        Self(habits.into())
    }

    pub fn habits(&self) -> BTreeSet<Habit> {
        self.0.read().clone()
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.0.read().contains(&habit)
    }

    pub fn note(&self, habit: Habit) {
        self.0.write().insert(habit);
    }

    pub fn watch(&self, answer: &Answer) {
        let signs = [
            (Habit::Prints, !answer.output.is_empty()),
            (Habit::PrintsErrors, !answer.effects.errors.is_empty()),
            (Habit::WritesFiles, !answer.effects.files.is_empty()),
            (Habit::Fails, answer.status() != 0),
        ];
        self.0.write().extend(signs.into_iter().filter_map(|(habit, is_shown)| is_shown.then_some(habit)));
    }
}
