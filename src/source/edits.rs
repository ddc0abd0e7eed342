//! Changes to a text that leave every line at its number.

use std::{cmp::Reverse, ops::Range};

#[derive(Default)]
pub struct Edits {
    changes: Vec<(Range<usize>, Turn, String)>,
}

/// The order of changes that start at one place, so that wrappers nest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// The end of a wrapper: the shortest first, and of equals the last that was made.
    Closes(usize, Reverse<usize>),
    Inserts,
    Opens(Reverse<usize>),
    Replaces,
}

impl Edits {
    /// `text` must be one line.
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        let turn = if span.is_empty() { Turn::Inserts } else { Turn::Replaces };
        self.changes.push((span, turn, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn wrap(&mut self, span: Range<usize>, before: impl Into<String>, after: impl Into<String>) {
        let closes = Turn::Closes(span.len(), Reverse(self.changes.len()));
        self.changes.push((span.start..span.start, Turn::Opens(Reverse(span.len())), before.into()));
        self.changes.push((span.end..span.end, closes, after.into()));
    }

    /// An edit that starts inside another is dropped.
    pub fn apply(mut self, text: &str) -> String {
        self.changes.sort_by_key(|(span, turn, _)| (span.start, *turn));
        let mut edited = String::with_capacity(text.len());
        let mut done = 0;
        for (span, _, replacement) in self.changes {
            if span.start >= done {
                edited += &text[done..span.start];
                edited += &replacement;
                edited.extend(text[span.clone()].matches('\n'));
                done = span.end;
            }
        }
        edited + &text[done..]
    }
}
