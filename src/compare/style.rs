//! What the model's answers look like, which tells a submission's answers from its chatter.

use std::borrow::Cow;

use itertools::Itertools;

use super::tokens::{is_letter, is_number, shape, tokens, words};
use crate::domain::AnswerStyle;

impl AnswerStyle {
    /// From each scenario's input, and its output without the prompts.
    pub fn of<'a>(runs: impl Iterator<Item = (&'a [u8], Cow<'a, [u8]>)>) -> Self {
        /// Of a longer text, the start is enough to go by.
        const READ_BYTES: usize = 16 << 10;
        const MAX_SHAPES: usize = 2000;
        let start = |text: &[u8]| text.len().min(READ_BYTES);
        let (mut style, mut echoes, mut all) = (Self::default(), 0, 0);
        for (input, output) in runs.filter(|(_, output)| !output.trim_ascii().is_empty()) {
            let read = &output[..start(&output)];
            style
                .words
                .extend(tokens(read).filter(|token| !is_number(token)).map(<[u8]>::to_ascii_lowercase));
            style.lines.extend(
                crate::domain::lines(read).map(shape).take(MAX_SHAPES.saturating_sub(style.lines.len())),
            );
            style.reads_sentences |= input[..start(input)]
                .array_windows()
                .any(|[one, other]| is_letter(one) && matches!(other, b'.' | b'!'));
            (echoes, all) = (echoes + usize::from(tokens(input).eq(tokens(&output))), all + 1);
        }
        Self { is_spacing: all > 0 && echoes == all, ..style }
    }

    /// Whether a line has all the words of one of the model's. A banner, which comes before any input, must have no others.
    pub(super) fn is_said_by(&self, line: &[u8], is_opening: bool) -> bool {
        let own = words(line).map(<[u8]>::to_ascii_lowercase).collect_vec();
        self.lines.iter().any(|shape| {
            let theirs = || shape.iter().filter(|token| is_letter(&token[0]));
            theirs().count() >= if is_opening { own.len().max(1) } else { 1 }
                && theirs().all(|word| own.contains(word))
        })
    }
}
