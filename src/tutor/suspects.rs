//! The lines that look wrong whatever they are given. One is named only when a function that reaches it fails.

use std::cell::OnceCell;

use itertools::Itertools;

use super::{
    Clue,
    messages::{Bearing, read},
    slips,
};
use crate::{
    compile::Warning,
    source::{Source, Variables},
};

pub struct Suspects<'a> {
    source: &'a Source,
    warnings: &'a [Warning],
    variables: OnceCell<Variables<'a>>,
}

impl<'a> Suspects<'a> {
    pub fn new(source: &'a Source, warnings: &'a [Warning]) -> Self {
        Self { source, warnings, variables: OnceCell::new() }
    }

    /// In a function and its helpers. A warning about a name counts if it is one of the `undefined`.
    pub fn in_reach_of(&self, name: &str, undefined: &[&str]) -> Vec<Clue> {
        let (source, mut found) = (self.source, Vec::new());
        for function in source.reach(name).into_iter().filter_map(|name| source.function(name)) {
            let lines = source.line(function)..=source.tokens()[function.tokens.end - 1].line;
            let own = self
                .warnings
                .iter()
                .map(|warning| &warning.said)
                .filter(|said| said.line.is_some_and(|line| lines.contains(&line)));
            let readings = own.filter_map(|said| {
                let is_undefined =
                    said.message.split('\'').nth(1).is_some_and(|name| undefined.contains(&name));
                read(source, said).filter(|own| own.bearing == Bearing::Cause || is_undefined)
            });
            found.extend(
                readings.sorted_by_key(|own| own.rank).map(|own| Clue::new(Some(own.line), own.words)),
            );
            found.extend(slips::in_function(
                source,
                self.variables.get_or_init(|| source.variables()),
                function,
            ));
        }
        found.into_iter().sorted_by_key(|clue| clue.line).unique_by(|clue| clue.line).collect()
    }
}
