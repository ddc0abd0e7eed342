//! A student's files, one below the other. Results give each place as a line of this listing.

use serde::{Deserialize, Serialize};

use crate::intake::{Candidate, Found};

/// An empty line and the file's name come before each file but the first.
const HEADING: usize = 2;

/// The comment that names a file where it follows another.
pub(super) fn heading(name: &str) -> String {
    format!("\n/* {} */\n", name.replace("*/", "* /").replace('\n', " "))
}

/// A file after the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Included {
    pub name: String,
    pub first_line: usize,
}

#[derive(Clone, Default)]
pub struct Listing {
    /// Of the first file.
    pub name: String,
    pub text: String,
    pub included: Vec<Included>,
}

/// A line of one of a student's files.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
}

impl<'a> Location<'a> {
    /// `line` is a line of the listing that starts with the file `first`.
    pub fn of(line: usize, first: &'a str, included: &'a [Included]) -> Self {
        match included.iter().rfind(|file| file.first_line <= line) {
            Some(file) => Self { file: &file.name, line: line - file.first_line + 1 },
            None => Self { file: first, line },
        }
    }

    /// Just the line. `None` in the heading before a file.
    pub fn number_of(line: usize, included: &'a [Included]) -> Option<usize> {
        let is_heading = included.iter().any(|file| (line + 1..=line + HEADING).contains(&file.first_line));
        (!is_heading).then(|| Self::of(line, "", included).line)
    }
}

impl Listing {
    /// Adds a file unless it is there, and returns the line at which it starts.
    pub(super) fn add(&mut self, name: &str, text: &str) -> usize {
        if name == self.name {
            return 1;
        } else if let Some(known) = self.included.iter().find(|known| known.name == name) {
            return known.first_line;
        }
        self.text.extend((!self.text.ends_with('\n')).then_some('\n'));
        self.text += &heading(name);
        let first_line = self.text.matches('\n').count() + 1;
        self.included.push(Included { name: name.into(), first_line });
        self.text += text;
        first_line
    }

    pub fn has(&self, name: &str) -> bool {
        self.name == name || self.included.iter().any(|file| file.name == name)
    }

    /// The files that it was made of.
    pub fn take_apart(&self) -> Found {
        let mut lines: Vec<_> = self.text.split_inclusive('\n').collect();
        let mut last = |file: &Included| {
            let own = lines.split_off(file.first_line.saturating_sub(1).min(lines.len()));
            lines.truncate(lines.len().saturating_sub(HEADING));
            Candidate::new(&file.name, own.concat().into())
        };
        let companions = self.included.iter().rev().map(&mut last).collect();
        Found { companions, ..Found::of(&self.name, lines.concat().into()) }
    }
}
