//! Tells the text that only asks for input from the answer, by when a program reads.
//!
//! A prompt comes just before a read, and is fixed text of the program's own, so that neither an echo
//! of the input nor a computed value passes for one. What counts as one never depends on the expected
//! answer, so printing several answers and hoping that one is kept gains nothing.

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;
use memchr::memmem;

use super::tokens::{is_letter, is_number, tokens};
use crate::domain::{AnswerStyle, Observation, Text};

const ASKING_WORDS: [&[u8]; 3] = [b"enter", b"please", b"press"];
const ASKING_SIGNS: [&str; 7] = [":", "?", ">", "=", "$", "：", "？"];
/// A longer line is no prompt.
const MAX_LINE_BYTES: usize = 300;

/// A line, or the start of one, that was printed before a read.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    /// Whether nothing had been read yet.
    is_opening: bool,
    constants: &'a [u8],
}

impl Line<'_> {
    fn says_enter(&self) -> bool {
        self.asking_word().is_some()
    }

    fn asking_word(&self) -> Option<usize> {
        let word = tokens(self.text)
            .find(|token| ASKING_WORDS.iter().any(|word| token.eq_ignore_ascii_case(word)))?;
        self.text.element_offset(&word[0])
    }

    fn ends_asking(&self) -> bool {
        ASKING_SIGNS.iter().any(|sign| self.text.trim_ascii_end().ends_with(sign.as_bytes()))
    }

    fn has_digits(&self) -> bool {
        self.text.iter().any(u8::is_ascii_digit)
    }

    /// Half of its words will do, as in `Enter Ann's mark`.
    fn is_fixed(&self) -> bool {
        let words = tokens(self.text).filter(|token| is_letter(&token[0])).collect_vec();
        let is_constant = |word: &&&[u8]| {
            let is_apart =
                |at: Option<usize>| !at.and_then(|at| self.constants.get(at)).is_some_and(is_letter);
            memmem::find_iter(self.constants, word)
                .any(|at| is_apart(at.checked_sub(1)) && is_apart(Some(at + word.len())))
        };
        if words.is_empty() {
            !self.has_digits()
        } else {
            2 * words.iter().filter(is_constant).count() >= words.len()
        }
    }

    /// Where its last sentence starts.
    fn last_sentence(&self) -> usize {
        let text = self.text.trim_ascii_end();
        text.array_windows().rposition(|pair| matches!(pair, [b'.' | b'!', b' '])).map_or(0, |at| at + 2)
    }

    fn from(self, start: usize) -> Self {
        Self { text: &self.text[start..], ..self }
    }
}

/// Only what plainly asks for input, as whatever is taken for a prompt need not be printed.
pub fn of_model(seen: &Observation) -> Vec<Range<usize>> {
    find(seen, |line| {
        let (start, is_unfinished) = (line.last_sentence(), !line.text.ends_with(b"\n"));
        let last = line.from(start);
        let asks = last.says_enter()
            || last.ends_asking() && !last.has_digits() && (is_unfinished || line.is_opening);
        (asks && last.is_fixed()).then_some(start)
    })
}

pub fn of_submission(seen: &Observation, wanted: &Text) -> Vec<Range<usize>> {
    let theirs = wanted
        .prompts
        .iter()
        .map(|range| wanted.expected[range.clone()].trim_ascii())
        .unique()
        .take(100)
        .collect_vec();
    let is_answer_word =
        |token: &[u8]| is_number(token) || wanted.answers.words.contains(&token.to_ascii_lowercase());
    let is_answer = |text: &[u8]| tokens(text).all(is_answer_word);
    find(seen, |line| {
        // An answer may come first on the same line.
        let first_number = tokens(line.text).next().filter(|token| is_number(token) && !line.is_opening);
        let after_number =
            first_number.and_then(|token| line.text.element_offset(&token[0]).map(|at| at + token.len()));
        let starts =
            [Some(line.last_sentence()), line.asking_word(), after_number.filter(|_| line.ends_asking())];
        let start =
            starts.into_iter().flatten().filter(|start| is_answer(&line.text[..*start])).max().unwrap_or(0);
        let rest = line.from(start);
        let is_phrase = || {
            memmem::find(line.constants, line.text.trim_ascii()).is_some()
                // Some languages put no blanks between words.
&& (tokens(line.text).count() > 1 || !line.text.is_ascii())
                && !tokens(line.text).any(|token| is_letter(&token[0]) && is_answer_word(token))
        };
        let asks = || rest.says_enter() || rest.ends_asking() || line.is_opening || is_phrase();
        (theirs.contains(&rest.text.trim_ascii()) || !is_answer(rest.text) && asks() && rest.is_fixed())
            .then_some(start)
    })
}

/// `start_in` says where a line's prompt starts, if it has one.
fn find(seen: &Observation, start_in: impl Fn(Line) -> Option<usize>) -> Vec<Range<usize>> {
    let (Some(constants), text) = (&seen.constants, &seen.output.start) else { return Vec::new() };
    let last_line = text.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    // "Press Enter to quit" is answered by what is left of the last line, with no read.
    let holds_window =
        tokens(last_line).any(|word| word.eq_ignore_ascii_case(b"press")).then_some(text.len());
    let reads = seen.asked_at.iter().chain(&seen.paused_at).map(|at| text.len().min(*at as usize));
    let mut prompts = Vec::new();
    for (nth, (from, to)) in
        [0].into_iter().chain(reads.chain(holds_window).sorted().dedup()).tuple_windows().enumerate()
    {
        let (mut end, mut prompt_end, known) = (to, to, prompts.len());
        for own in text[from..to].split_inclusive(|byte| *byte == b'\n').rev() {
            end -= own.len();
            if own.trim_ascii().is_empty() {
                continue;
            }
            let line = Line { text: own, is_opening: nth == 0, constants };
            let start = (own.len() <= MAX_LINE_BYTES).then(|| start_in(line)).flatten();
            prompts.extend(start.map(|start| end + start..prompt_end));
            prompt_end = end;
            // Once input has been read, only what follows the last answer can be a prompt.
            if start != Some(0) && nth > 0 {
                break;
            }
        }
        prompts[known..].reverse();
    }
    prompts
}

/// Each prompt ends the line that it was on.
pub fn without<'a>(text: &'a [u8], prompts: &[Range<usize>]) -> Cow<'a, [u8]> {
    if prompts.is_empty() {
        return text.into();
    }
    let (mut kept, mut from) = (Vec::new(), 0);
    for prompt in prompts {
        kept.extend(text.get(from..prompt.start).unwrap_or_default());
        kept.extend(kept.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
        from = prompt.end;
    }
    kept.extend(text.get(from..).unwrap_or_default());
    kept.into()
}

impl AnswerStyle {
    /// From each scenario's input, and its output without the prompts.
    pub fn of<'a>(runs: impl Iterator<Item = (&'a [u8], Cow<'a, [u8]>)>) -> Self {
        /// Of a longer output, the start is enough to go by.
        const READ_BYTES: usize = 16 << 10;
        let (mut style, mut echoes, mut all) = (Self::default(), 0, 0);
        for (input, output) in runs.filter(|(_, output)| !output.trim_ascii().is_empty()) {
            let words = tokens(&output[..output.len().min(READ_BYTES)]).filter(|token| !is_number(token));
            style.words.extend(words.map(<[u8]>::to_ascii_lowercase));
            (echoes, all) = (echoes + usize::from(tokens(input).eq(tokens(&output))), all + 1);
        }
        Self { is_spacing: all > 0 && echoes == all, ..style }
    }
}
