//! Changes to a text that leave every line at its number.

use std::ops::Range;

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// `text` must be one line.
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// An edit that starts inside another is dropped.
    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
        let mut edited = String::with_capacity(text.len());
        let mut done = 0;
        for (span, replacement) in self.0 {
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
