//! Remarks that cost no marks.

use super::{Judgement, Suite, inspect::Inspector};
use crate::{
    compile::{Build, Diagnostic},
    rubric::Habit,
    source::Source,
};

pub const READS_OUTSIDE: &str =
    "reads outside its array. That did no harm here, but it can crash: check the index first.";

pub fn of(
    suite: &Suite,
    source: &Source,
    judgement: &Judgement,
    build: &Build,
    inspector: &Inspector,
) -> Vec<Diagnostic> {
    let (mut notes, found) = (Vec::new(), inspector.unscored());
    // What the source rules have found, with its line, need not be said again.
    let is_new = |name: &str, habit| !inspector.has_reported(name, habit);
    for (function, habits) in &judgement.habits {
        let name = &suite.assignment.interface().functions[*function].name;
        let mut note = |line: Option<usize>, message: &str| {
            notes.push(Diagnostic::quoting(source, line, &format!("{name} {message}")));
        };
        if habits.prints && is_new(name, Habit::Printing) {
            note(None, "prints something. Remove any printf that you added for debugging before you submit.");
        }
        if habits.reads_input && is_new(name, Habit::Reading) {
            note(None, "tries to read from the keyboard. Leave reading input to main.");
        }
        if let Some((size, address)) = &habits.reads_outside {
            let line = build.library(size).and_then(|library| library.line(&[Some(*address)]));
            note(line, READS_OUTSIDE);
        }
    }
    notes.extend(found);
    notes
}
