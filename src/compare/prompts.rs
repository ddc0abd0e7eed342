//! Tells the text that only asks for input from the answer, by when a program reads.
//!
//! A prompt comes just before a read, and is fixed text of the program's own, so that neither an echo
//! of the input nor a computed value passes for one. Which lines are prompts is not fitted to the expected
//! answer, so printing several answers and hoping that one is kept gains nothing.

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;
use memchr::memmem;

use super::tokens::{is_letter, is_number, menu_entry, shape, tokens, words};
use crate::domain::{Observation, Text, lines};

const ASKING_WORDS: [&str; 3] = ["enter", "please", "press"];
/// These may start a message too, as in `Input is too long`, so they count only in a submission.
const OPENING_WORDS: [&str; 9] =
    ["input", "type", "give", "choose", "select", "hit", "insert", "provide", "pick"];
const ASKING_SIGNS: [&str; 7] = [":", "?", ">", "=", "$", "：", "？"];
/// A longer line is no prompt.
const MAX_LINE_BYTES: usize = 300;
const MAX_MENU_LINES: usize = 100;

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
    /// Whether nothing follows it before the read.
    is_last: bool,
    /// What was printed before the first read.
    opening: &'a [u8],
    constants: &'a [u8],
}

fn is_among(word: &[u8], all: &[&str]) -> bool {
    all.iter().any(|own| word.eq_ignore_ascii_case(own.as_bytes()))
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

    fn has_constant(&self, text: &[u8]) -> bool {
        let is_apart = |at: Option<usize>| !at.and_then(|at| self.constants.get(at)).is_some_and(is_letter);
        memmem::find_iter(self.constants, text)
            .any(|at| is_apart(at.checked_sub(1)) && is_apart(Some(at + text.len())))
    }

    /// Half of its words will do, as in `Enter Ann's mark`.
    fn is_fixed(&self) -> bool {
        2 * words(self.text).filter(|word| self.has_constant(word)).count() >= words(self.text).count()
    }

    /// Whether the program has the whole line as it is, or all but a menu's label. A rule of signs may be drawn by a loop.
    fn is_literal(&self) -> bool {
        let text = menu_entry(self.text).map_or(self.text.trim_ascii(), |(_, text)| text);
        self.has_constant(text) || words(text).count() == 0 && text.iter().all_equal() && !self.has_digits()
    }

    /// Whether it was printed before the first read too.
    fn is_from_opening(&self) -> bool {
        self.is_opening || lines(self.opening).take(MAX_MENU_LINES).contains(&self.text.trim_ascii())
    }

    /// Where the model's line starts to ask for input, if it plainly does.
    fn plainly_asks(&self) -> Option<usize> {
        let (start, is_unfinished) = (self.last_clause(), !self.text.ends_with(b"\n"));
        let last = self.from(start);
        // `Please use digits` is a message where another prompt follows, or where the model has no others.
        let is_message = start == 0
            && !is_unfinished
            && !self.ends_asking()
            && !self.is_from_opening()
            && (!self.is_last || self.opening.trim_ascii().is_empty());
        let asks = last.asking_word().is_some() && !is_message
            || last.ends_asking() && !last.has_digits() && (is_unfinished || self.is_opening);
        (asks && last.is_fixed()).then_some(start)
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
    find(seen, |line| line.plainly_asks())
}

/// The other lines that may be a banner or a menu: fixed text before the first read, and the same again before
/// a later one. They are one if every scenario opens with them.
pub fn menu_of_model(seen: &Observation) -> Vec<Range<usize>> {
    let is_menu = |line: &Line| line.is_from_opening() && line.is_literal();
    let mut all = find(seen, |line| is_menu(&line).then_some(0).or_else(|| line.plainly_asks()));
    let prompts = of_model(seen);
    all.retain(|range| prompts.binary_search_by_key(&range.start, |prompt| prompt.start).is_err());
    let has_words = all.iter().any(|range| words(&seen.output.start[range.clone()]).count() > 0);
    // Signs alone are a drawing, such as an empty board.
    if has_words { all } else { Vec::new() }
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
            (line.is_from_opening() || is_phrase())
                && !(rest.has_digits() && words(rest.text).count() == 0)
                && !style.is_said_by(rest.text, line.is_from_opening())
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
    let (mut prompts, mut opening) = (Vec::new(), &text[..0]);
    for (nth, (from, to)) in
        [0].into_iter().chain(reads.chain(holds_window).sorted().dedup()).tuple_windows().enumerate()
    {
        opening = if nth == 0 { &text[..to] } else { opening };
        let (mut end, mut prompt_end, mut is_in_menu, known) = (to, to, false, prompts.len());
        for own in text[from..to].split_inclusive(|byte| *byte == b'\n').rev() {
            end -= own.len();
            if own.trim_ascii().is_empty() {
                continue;
            }
            let line =
                Line { text: own, is_opening: nth == 0, is_last: prompt_end == to, opening, constants };
            // What comes before a menu is shown again is no part of it.
            let is_repeated = nth > 0 && !line.is_last && line.is_from_opening();
            if is_in_menu && !is_repeated {
                break;
            }
            is_in_menu = is_repeated;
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
