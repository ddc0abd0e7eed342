//! A student's files, one below the other. `sources/` holds them so, and a page shows them so.

use crate::intake::{Candidate, Found};

/// An empty line and the file's name come before each file but the first.
const HEADING: usize = 2;

/// The comment that names a file where it follows another.
pub(super) fn heading(name: &str) -> String {
    format!("\n/* {} */\n", name.replace("*/", "* /").replace('\n', " "))
}

#[derive(Clone, Default)]
pub struct Listing {
    /// Of the first file.
    pub name: String,
    pub text: String,
    /// Each file after the first, with the line at which it starts.
    pub included: Vec<(String, usize)>,
}

/// A line of one of a student's files.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
}

impl Listing {
    /// Of one of its own lines.
    pub(super) fn location(&self, line: usize) -> Location<'_> {
        match self.included.iter().rfind(|(_, first)| *first <= line) {
            Some((file, first)) => Location { file, line: line - first + 1 },
            None => Location { file: &self.name, line },
        }
    }

    /// The number that one of its lines has in its own file. `None` in the heading before a file.
    pub fn number_of(&self, line: usize) -> Option<usize> {
        let is_heading = self.included.iter().any(|(_, first)| (line + 1..=line + HEADING).contains(first));
        (!is_heading).then(|| self.location(line).line)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(self.included.iter().map(|(name, _)| name)).map(String::as_str)
    }

    /// Adds a file unless it is there, and returns the line at which it starts.
    pub(super) fn add(&mut self, name: &str, text: &str) -> usize {
        if name == self.name {
            return 1;
        } else if let Some((_, first)) = self.included.iter().find(|(known, _)| known == name) {
            return *first;
        }
        self.text.extend((!self.text.ends_with('\n')).then_some('\n'));
        self.text += &heading(name);
        let first_line = self.text.matches('\n').count() + 1;
        self.included.push((name.into(), first_line));
        self.text += text;
        first_line
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// The files that it was made of.
    pub fn take_apart(&self) -> Found {
        let mut lines: Vec<_> = self.text.split_inclusive('\n').collect();
        let mut last = |(name, first): &(String, usize)| {
            let own = lines.split_off(first.saturating_sub(1).min(lines.len()));
            lines.truncate(lines.len().saturating_sub(HEADING));
            Candidate::new(name, own.concat().into())
        };
        let companions = self.included.iter().rev().map(&mut last).collect();
        Found { companions, ..Found::of(&self.name, lines.concat().into()) }
    }
}
