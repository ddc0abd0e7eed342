//! Remarks that cost no marks.

use itertools::Itertools;

use super::{Judgement, Suite, inspect::Inspector, wording};
use crate::{
    compile::{Build, Diagnostic},
    rubric::Habit,
    source::Source,
};

pub const READS_OUTSIDE: &str = "reads outside its array, which can crash. Check the index first.";

/// The functions that were stopped while they set a scenario up, and that have lost no mark.
pub fn uncharged_stops(
    suite: &Suite,
    source: &Source,
    judgement: &Judgement,
    build: &Build,
) -> Vec<Diagnostic> {
    let faulty = judgement.faulty_functions(suite);
    let uncharged = judgement.set_up_stops.iter().filter(|(function, _)| !faulty.contains(function));
    let notes = uncharged.filter_map(|(function, found)| {
        let (stop, library) = (found.seen.stop?, build.library(&suite.sets[found.set].size)?);
        let name =
            format!("In setting a scenario up, {}", suite.assignment.interface().functions[*function].name);
        let message =
            wording::stop(&name, wording::settled(stop.cause), &library.missing, &*judgement.reading);
        Some(Diagnostic::quoting(source, library.line(&stop.at), &message))
    });
    notes.collect()
}

pub fn of(
    suite: &Suite,
    source: &Source,
    judgement: &Judgement,
    build: &Build,
    inspector: &Inspector,
    harmful_reads: &[usize],
) -> Vec<Diagnostic> {
    let (mut notes, found) = (Vec::new(), inspector.unscored());
    // What the source rules have found, with its line, need not be said again.
    let is_new = |name: &str, habit| !inspector.has_reported(name, habit);
    for (function, side_effects) in &judgement.side_effects {
        let name = &suite.assignment.interface().functions[*function].name;
        let mut note = |line: Option<usize>, message: &str| {
            notes.push(Diagnostic::quoting(source, line, &format!("{name} {message}")));
        };
        if side_effects.prints && is_new(name, Habit::Printing) {
            note(None, "prints something. Remove any printf that you added for debugging before you submit.");
        }
        if side_effects.reads_input && is_new(name, Habit::Reading) {
            note(None, "tries to read from the keyboard. Leave reading input to main.");
        }
        let is_faulty = || judgement.faulty_functions(suite).contains(function);
        if let Some((size, made_at)) = side_effects.leaks.as_ref().filter(|_| !is_faulty()) {
            match build.library(size).and_then(|library| library.line(&[*made_at])) {
                None => {
                    note(None, "leaks memory: it lets go of a block that it was given without freeing it.")
                }
                line => note(line, "leaks memory: a block that is allocated here is never freed."),
            }
        }
        if let Some((size, address)) = &side_effects.reads_outside {
            let line = build.library(size).and_then(|library| library.line(&[Some(*address)]));
            if line.is_none_or(|line| !harmful_reads.contains(&line)) {
                note(line, READS_OUTSIDE);
            }
        }
    }
    notes.into_iter().chain(found).unique_by(|note| (note.line, note.message.clone())).collect()
}
