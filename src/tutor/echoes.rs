//! Explains each of the compiler's messages, and leaves out those that only repeat an earlier one.

use std::collections::HashSet;

use itertools::Itertools;

use super::messages::{Bearing, Reading, read};
use crate::{
    compile::{Diagnostic, Warning},
    source::Source,
};

const MAX_WARNINGS: usize = 20;

fn explained(source: &Source, said: &Diagnostic, reading: &Reading) -> Diagnostic {
    Diagnostic {
        explanation: Some(reading.words.clone()),
        ..Diagnostic::quoting(source, Some(reading.line), &said.message)
    }
}

/// The first is always kept.
pub fn errors(source: &Source, all: &[Diagnostic]) -> Vec<Diagnostic> {
    // A broken declaration is taken out so that the rest can be marked, and then whatever used it fails too.
    let (mut lost, mut has_lost_a_header) = (HashSet::<&str>::new(), false);
    let (mut told, mut kept) = (HashSet::new(), Vec::new());
    for error in all {
        let reading = read(source, error);
        let mut quoted = error.message.split('\'').skip(1).step_by(2).flat_map(str::split_whitespace);
        let is_of_a_name = reading.as_ref().is_some_and(|own| own.bearing == Bearing::Name);
        let is_echo =
            is_of_a_name && has_lost_a_header || quoted.any(|name| lost.contains(name) && name != "struct");
        let is_new = match &reading {
            Some(own) if own.bearing == Bearing::Language => told.insert((None, String::new())),
            Some(own) => told.insert(((!is_of_a_name).then_some(own.line), own.words.clone())),
            None => true,
        };
        has_lost_a_header |= error.is_missing_header();
        lost.extend(error.line.into_iter().flat_map(|line| source.names_declared_at(line)));
        if is_new && !is_echo {
            kept.push(reading.map_or_else(|| error.clone(), |own| explained(source, error, &own)));
        }
    }
    kept
}

/// Those that can cost marks, and those that the table explains. The rest may come of our own changes to the text.
pub fn warnings<'a>(source: &Source, all: impl Iterator<Item = &'a Warning>) -> Vec<Diagnostic> {
    let worded = all.filter_map(|Warning { said, is_pinned }| {
        let own = read(source, said).map(|reading| explained(source, said, &reading));
        let own = own.or_else(|| is_pinned.then(|| said.clone()))?;
        Some(Diagnostic { message: format!("The compiler warns: {}", own.message), ..own })
    });
    worded
        .unique_by(|own| (own.line, own.explanation.clone().unwrap_or_else(|| own.message.clone())))
        .take(MAX_WARNINGS)
        .collect()
}
