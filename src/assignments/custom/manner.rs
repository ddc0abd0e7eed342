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
    /// It reads memory that is not its own, so that is not held against a student either.
    Strays,
    /// It keeps a pointer to the caller's string in an opaque value.
    Borrows,
    /// The caller cannot use this parameter's pointer afterwards.
    Consumes(usize),
}

/// Rules are answered in parallel, and each may add to it.
#[derive(Default, Serialize, Deserialize)]
pub struct Manner {
    habits: RwLock<BTreeSet<Habit>>,
    /// A file that it has looked for in vain in every scenario so far.
    misses: RwLock<Option<Option<String>>>,
}

impl Clone for Manner {
    fn clone(&self) -> Self {
        Self { habits: self.habits().into(), misses: self.misses.read().clone().into() }
    }
}

impl Manner {
    pub fn new(habits: BTreeSet<Habit>) -> Self {
        Self { habits: habits.into(), ..Self::default() }
    }

    pub fn habits(&self) -> BTreeSet<Habit> {
        self.habits.read().clone()
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.habits.read().contains(&habit)
    }

    pub fn note(&self, habit: Habit) {
        self.habits.write().insert(habit);
    }

    /// A file that it never finds, unless it then makes one.
    pub fn always_misses(&self) -> Option<String> {
        self.misses.read().clone().flatten().filter(|_| !self.has(Habit::WritesFiles))
    }

    pub fn watch(&self, answer: &Answer) {
        let mut misses = self.misses.write();
        *misses = Some(misses.take().map_or(answer.effects.misses.clone(), |known| {
            known.filter(|_| answer.effects.misses.is_some())
        }));
        let signs = [
            (Habit::Prints, !answer.output.is_empty()),
            (Habit::PrintsErrors, !answer.effects.errors.is_empty()),
            (Habit::WritesFiles, !answer.effects.files.is_empty()),
            (Habit::Fails, answer.status() != 0),
        ];
        let shown = signs.into_iter().filter_map(|(habit, is_shown)| is_shown.then_some(habit));
        self.habits.write().extend(shown.chain(answer.effects.used_up.iter().copied().map(Habit::Consumes)));
    }
}
