//! Tells the text that only asks for input from the answer, by when a program reads.
//!
//! A prompt comes just before a read, and is fixed text of the program's own, so that neither an echo
//! of the input nor a computed value passes for one. Which lines are prompts is not fitted to the expected
//! answer, so printing several answers and hoping that one is kept gains nothing.

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;
use memchr::memmem;

use super::tokens::{is_letter, is_number, tokens};
use crate::domain::{AnswerStyle, Observation, Text};

const ASKING_WORDS: [&str; 3] = ["enter", "please", "press"];
/// These may start a message too, as in `Input is too long`, so they count only in a submission.
const OPENING_WORDS: [&str; 9] =
    ["input", "type", "give", "choose", "select", "hit", "insert", "provide", "pick"];
const ASKING_SIGNS: [&str; 7] = [":", "?", ">", "=", "$", "：", "？"];
/// A longer line is no prompt.
const MAX_LINE_BYTES: usize = 300;

/// Text such as `Row 1: ` may ask for a row or start that row's answer. Both readings are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Ask,
    StartAnswers,
}

/// A line, or the start of one, that was printed before a read.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    /// Whether nothing had been read yet.
    is_opening: bool,
    constants: &'a [u8],
}

fn is_among(word: &[u8], all: &[&str]) -> bool {
    all.iter().any(|own| word.eq_ignore_ascii_case(own.as_bytes()))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(text).filter(|token| is_letter(&token[0]))
}

/// In lower case, with every number alike.
fn shape(line: &[u8]) -> Vec<Vec<u8>> {
    tokens(line)
        .map(|token| if is_number(token) { b"0".into() } else { token.to_ascii_lowercase() })
        .collect()
}

impl Line<'_> {
    fn asking_word(&self) -> Option<usize> {
        self.text.element_offset(&words(self.text).find(|word| is_among(word, &ASKING_WORDS))?[0])
    }

    /// Choices may follow, as in `Again? (y/n)`.
    fn ends_asking(&self) -> bool {
        let text = self.text.trim_ascii_end();
        let choices = text
            .iter()
            .rposition(|byte| matches!(byte, b'(' | b'['))
            .filter(|_| matches!(text.last(), Some(b')' | b']')));
        let before = text[..choices.unwrap_or(text.len())].trim_ascii_end();
        ASKING_SIGNS.iter().any(|sign| text.ends_with(sign.as_bytes())) || before.ends_with(b"?")
    }

    fn has_digits(&self) -> bool {
        self.text.iter().any(u8::is_ascii_digit)
    }

    /// Half of its words will do, as in `Enter Ann's mark`.
    fn is_fixed(&self) -> bool {
        let is_constant = |word: &&[u8]| {
            let is_apart =
                |at: Option<usize>| !at.and_then(|at| self.constants.get(at)).is_some_and(is_letter);
            memmem::find_iter(self.constants, word)
                .any(|at| is_apart(at.checked_sub(1)) && is_apart(Some(at + word.len())))
        };
        2 * words(self.text).filter(is_constant).count() >= words(self.text).count()
    }

    /// Where the part that asks starts, if a message comes before it as in `Too high, please try again`.
    fn last_clause(&self) -> usize {
        let (text, asking_word) = (self.text.trim_ascii_end(), self.asking_word());
        let ends_clause =
            |pair: &[u8; 2]| matches!(pair, [b'.' | b'!', b' ']) || asking_word.is_some() && pair == b", ";
        text[..asking_word.unwrap_or(text.len())]
            .array_windows()
            .rposition(ends_clause)
            .map_or(0, |at| at + 2)
    }

    fn from(self, start: usize) -> Self {
        Self { text: &self.text[start..], ..self }
    }
}

/// Only what plainly asks for input, as whatever is taken for a prompt need not be printed.
pub fn of_model(seen: &Observation) -> Vec<Range<usize>> {
    find(seen, |line| {
        let (start, is_unfinished) = (line.last_clause(), !line.text.ends_with(b"\n"));
        let last = line.from(start);
        let asks = last.asking_word().is_some()
            || last.ends_asking() && !last.has_digits() && (is_unfinished || line.is_opening);
        (asks && last.is_fixed()).then_some(start)
    })
}

pub fn of_submission(seen: &Observation, wanted: &Text, labels: Labels) -> Vec<Range<usize>> {
    let style = &*wanted.answers;
    let theirs = wanted
        .prompts
        .iter()
        .map(|range| wanted.expected[range.clone()].trim_ascii())
        .unique()
        .take(100)
        .collect_vec();
    let has_only_answer_words = |text: &[u8]| {
        tokens(text).all(|token| is_number(token) || style.words.contains(&token.to_ascii_lowercase()))
    };
    let mut prompts = find(seen, |line| {
        // An answer may come first on the same line.
        let first_number = tokens(line.text)
            .next()
            .filter(|token| is_number(token) && labels == Labels::StartAnswers && line.ends_asking());
        let after_number =
            first_number.and_then(|token| line.text.element_offset(&token[0]).map(|at| at + token.len()));
        let starts = [Some(line.last_clause()), line.asking_word(), after_number];
        let start = starts
            .into_iter()
            .flatten()
            .filter(|start| has_only_answer_words(&line.text[..*start]))
            .max()
            .unwrap_or(0);
        let rest = line.from(start);
        let is_answer = style.lines.contains(&shape(rest.text))
            || labels == Labels::StartAnswers && has_only_answer_words(rest.text);
        let asks = || {
            rest.asking_word().is_some()
                || rest.ends_asking()
                || words(rest.text).next().is_some_and(|word| is_among(word, &OPENING_WORDS))
        };
        // Some languages put no blanks between words.
        let is_phrase = || words(rest.text).count() > 1 || !rest.text.is_ascii();
        let is_reworded =
            || words(rest.text).count() > 0 && theirs.iter().any(|prompt| words(prompt).eq(words(rest.text)));
        let is_chatter = || {
            (line.is_opening || is_phrase())
                && !(rest.has_digits() && words(rest.text).count() == 0)
                && !style.is_said_by(rest.text, line.is_opening)
        };
        (theirs.contains(&rest.text.trim_ascii())
            || !is_answer && (asks() || is_reworded() || is_chatter()) && rest.is_fixed())
        .then_some(start)
    });
    // The model's own prompt is one even where what it asks for had been read ahead.
    if labels == Labels::Ask {
        for prompt in theirs.iter().filter(|prompt| words(prompt).count() > 0) {
            prompts.extend(memmem::find_iter(&seen.output.start, prompt).map(|at| at..at + prompt.len()));
        }
        prompts.sort_by_key(|range| range.start);
    }
    prompts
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
        from = from.max(prompt.end);
    }
    kept.extend(text.get(from..).unwrap_or_default());
    kept.into()
}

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
    fn is_said_by(&self, line: &[u8], is_opening: bool) -> bool {
        let own = words(line).map(<[u8]>::to_ascii_lowercase).collect_vec();
        self.lines.iter().any(|shape| {
            let theirs = || shape.iter().filter(|token| is_letter(&token[0]));
            theirs().count() >= if is_opening { own.len().max(1) } else { 1 }
                && theirs().all(|word| own.contains(word))
        })
    }
}
