//! Looks a message of gcc's or clang's up in the table.

mod table;

use self::table::TABLE;
use super::scene::{Found, Scene};
use crate::{compile::Diagnostic, source::Source};

#[derive(Clone, Copy, PartialEq)]
pub enum Bearing {
    Plain,
    /// It is about a name, and is repeated wherever that is used.
    Name,
    /// The file is in another language, which is said once.
    Language,
    /// As a warning, it can be why an answer is wrong.
    Cause,
}

pub struct Row {
    name: &'static str,
    /// How a message may start. A `*` stands for any text.
    patterns: &'static [&'static str],
    /// `{1}` stands for the text of the first `*`, and `{A}` and `{B}` for what `find` gives.
    words: &'static str,
    /// The row fits only if this finds the line that has to change.
    find: fn(&Scene) -> Found,
    bearing: Bearing,
}

const fn row(name: &'static str, patterns: &'static [&'static str], words: &'static str) -> Row {
    Row { name, patterns, words, find: |scene| scene.anywhere(), bearing: Bearing::Plain }
}

impl Row {
    const fn at(self, find: fn(&Scene) -> Found) -> Self {
        Self { find, ..self }
    }

    const fn bearing(self, bearing: Bearing) -> Self {
        Self { bearing, ..self }
    }
}

pub struct Reading {
    pub line: usize,
    pub words: String,
    pub bearing: Bearing,
    /// Of its row. The more particular rows come first.
    pub rank: usize,
}

/// Each with its words, for the test that has an example of every one.
pub fn row_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.iter().map(|row| (row.name, row.words))
}

/// What the stars stand for.
fn parts<'a>(pattern: &str, message: &'a str) -> Option<Vec<&'a str>> {
    let mut pieces = pattern.split('*');
    let mut rest = message.strip_prefix(pieces.next()?)?;
    let part = |piece| {
        let (part, after) = rest.split_once(piece)?;
        rest = after;
        Some(part)
    };
    pieces.map(part).collect()
}

pub fn read(source: &Source, said: &Diagnostic) -> Option<Reading> {
    let (line, message) = (said.line.filter(|_| !said.message.ends_with('.'))?, &said.message);
    TABLE.iter().enumerate().find_map(|(rank, row)| {
        let parts = row.patterns.iter().find_map(|pattern| parts(pattern, message))?;
        let first = parts.first().copied().unwrap_or_default();
        let (line, [one, other]) = (row.find)(&Scene { source, line, message, parts })?;
        let words = row.words.replace("{1}", first).replace("{A}", &one).replace("{B}", &other);
        Some(Reading { line, words, bearing: row.bearing, rank })
    })
}
