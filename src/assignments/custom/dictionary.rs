//! The numbers, characters and words that the model names, which a handout most likely names too.

use std::{collections::BTreeSet, ops::Range};

use itertools::Itertools;

use super::names::Names;
use crate::{
    domain::Value,
    mutation::TAKES_A_SET,
    source::{Kind, Source},
};

/// What their arguments name is no input.
const OUTWARD: &[&str] = &[
    "printf", "fprintf", "sprintf", "snprintf", "puts", "fputs", "putchar", "perror", "fopen", "exit",
    "malloc",
];
const FORMATTED: &[&str] = &["scanf", "fscanf", "sscanf", "strcpy", "strcat"];
pub const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];
const MAX_WORD: usize = 24;

#[derive(Clone, Default)]
pub struct Dictionary {
    /// In order.
    pub numbers: Vec<f64>,
    pub letters: BTreeSet<u8>,
    /// The characters just beside those that end a range, such as `{` for `c <= 'z'`.
    pub neighbours: BTreeSet<u8>,
    pub words: Vec<String>,
}

/// The longest run of tokens from `at` that is a constant, such as `-1`, `LIMIT` or `60 * 60`, and its value.
pub fn constant_at(source: &Source, at: usize, names: &Names) -> Option<(Range<usize>, Value)> {
    let is_constant = |at: usize| {
        source.tokens().get(at).is_some_and(|token| match token.kind {
            Kind::Word => names.is_constant(source.at(at)) && !matches!(source.at(at + 1), "(" | "["),
            kind => matches!(kind, Kind::Number | Kind::Quoted),
        })
    };
    let follows_operand =
        at > 0 && (source.tokens()[at - 1].kind != Kind::Symbol || matches!(source.at(at - 1), ")" | "]"));
    let is_signed =
        source.at(at) == "-" && (!follows_operand || matches!(source.at(at - 1), "return" | "case"));
    let mut end = at + usize::from(is_signed) + 1;
    if !is_constant(end - 1) {
        return None;
    }
    while matches!(source.at(end), "*" | "<<") && is_constant(end + 1) {
        end += 2;
    }
    Some((at..end, names.evaluate(&source.spell(at..end)).ok()?))
}

/// Whether a constant is written as a character, itself or in its macro.
pub fn is_letter(source: &Source, tokens: &Range<usize>, names: &Names) -> bool {
    names.text_of(source.at(tokens.start)).starts_with('\'')
}

impl Dictionary {
    /// Of these functions, their helpers, and the tables at file scope that they use.
    pub fn of(source: &Source, functions: &[&str], names: &Names) -> Self {
        let reached = functions.iter().flat_map(|name| source.reach(name)).sorted().dedup();
        let mut parts = reached
            .filter_map(|name| source.function(name))
            .map(|each| each.body..each.tokens.end)
            .collect_vec();
        let used: BTreeSet<_> = parts.iter().cloned().flatten().map(|at| source.at(at)).collect();
        let is_used = |tokens: &&Range<usize>| {
            let declared = (*tokens).clone().find(|at| matches!(source.at(at + 1), "[" | "="));
            declared.is_some_and(|name| used.contains(source.at(name)) && !names.is_constant(source.at(name)))
        };
        parts.extend(source.declarations().iter().filter(is_used).cloned());
        let mut dictionary = Self::default();
        for mut part in parts {
            while let Some(at) = part.next() {
                let Some((tokens, value)) = constant_at(source, at, names) else { continue };
                part.start = tokens.end;
                dictionary.note(source, &tokens, value, is_letter(source, &tokens, names));
            }
        }
        dictionary.numbers.sort_by(f64::total_cmp);
        dictionary.numbers.dedup();
        dictionary
            .neighbours
            .retain(|letter| letter.is_ascii_graphic() && !dictionary.letters.contains(letter));
        dictionary
    }

    fn note(&mut self, source: &Source, tokens: &Range<usize>, value: Value, is_letter: bool) {
        let (call, before) =
            (source.call_round(tokens.start).unwrap_or_default(), source.at(tokens.start - 1));
        let is_input = |letter: &u8| (1..127).contains(letter);
        match value {
            // Unless it is compared or divided by there, as in `printf("%d", c == 'x')`.
            _ if OUTWARD.contains(&call) && !before.contains(['=', '<', '>', '/', '%']) => {}
            Value::Int(_) if is_letter && before == "return" => {}
            Value::Int(code) if is_letter => {
                self.letters.extend(u8::try_from(code).into_iter().filter(is_input));
                if ORDERINGS.contains(&before) || ORDERINGS.contains(&source.at(tokens.end)) {
                    self.neighbours.extend([code - 1, code + 1].into_iter().flat_map(u8::try_from));
                }
            }
            Value::Text(_) if FORMATTED.contains(&call) || matches!(before, "return" | "?" | ":") => {}
            Value::Text(text) if TAKES_A_SET.contains(&call) || before == "=" => {
                self.letters.extend(text.bytes().filter(is_input))
            }
            Value::Text(text)
                if (1..=MAX_WORD).contains(&text.len()) && text.is_ascii() && !self.words.contains(&text) =>
            {
                self.words.push(text);
            }
            number => self.numbers.extend(number.number()),
        }
    }

    /// Whether a character is one that it names, alone or in a word, or is just beside a range.
    pub fn has_letter(&self, letter: u8) -> bool {
        let in_word = |word: &String| word.bytes().any(|own| own.eq_ignore_ascii_case(&letter));
        self.letters.contains(&letter) || self.neighbours.contains(&letter) || self.words.iter().any(in_word)
    }

    /// Whether a number is at or beside one that it names. Nearly all code names 0 and 1, so they say nothing.
    pub fn has_number(&self, number: f64) -> bool {
        self.numbers.iter().any(|own| own.abs() >= 2.0 && (own - number).abs() <= 1.0)
    }
}
