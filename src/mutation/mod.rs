//! Small mechanical mistakes in a correct solution, to measure how many of them the cases catch.

mod schema;
mod sites;

use std::{collections::BTreeSet, ops::Range};

pub use self::schema::{FIRST_MARKED_LINE, Schema, with_marks};
use crate::{
    domain::MAIN,
    source::{Edits, Function, Kind, Source, is_statement_word, is_type_word},
};

#[rustfmt::skip]
const OPERATORS: &[(&str, &[&str])] = &[
    ("<", &["<="]), ("<=", &["<"]), (">", &[">="]), (">=", &[">"]), ("==", &["!="]), ("!=", &["=="]),
    ("+", &["-"]), ("-", &["+"]), ("*", &["/"]), ("/", &["*", "%"]), ("%", &["/"]),
    ("&&", &["||"]), ("||", &["&&"]), ("!", &[""]), ("++", &["--"]), ("--", &["++"]),
    ("+=", &["-=", "="]), ("-=", &["+=", "="]), ("|=", &["="]), ("true", &["false"]), ("false", &["true"]),
    ("continue", &["break"]),
];

/// Each of these looks through a string for any of the characters in another.
pub const TAKES_A_SET: &[&str] = &["strchr", "strrchr", "strspn", "strcspn", "strpbrk", "strtok", "memchr"];
/// A longer string loses only its first and its last characters.
const MAX_DROPPED: usize = 12;

/// It may well not compile.
#[derive(Clone)]
pub struct Mutant {
    /// What it changes, and what it has there.
    tokens: Range<usize>,
    new: String,
    pub text: String,
    pub function: String,
    pub line: usize,
    /// Such as `` `<` to `<=` ``.
    pub change: String,
    /// Whether it is of a kind that seldom changes what a handout asks for.
    pub is_minor: bool,
}

/// Every mutant of these functions and their helpers, in the order of the text.
pub fn mutants<'a>(source: &'a Source, functions: impl Iterator<Item = &'a str>) -> Vec<Mutant> {
    let reached: BTreeSet<_> = functions.flat_map(|name| source.reach(name)).collect();
    let mut mutants = Vec::new();
    for function in source.functions().iter().filter(|function| reached.contains(source.name(function))) {
        let names = names(source, function);
        for index in function.body + 1..function.tokens.end {
            let replaced = replacements(source, index, &names).into_iter().map(|new| (index..index + 1, new));
            let dropped = statement(source, index).map(|tokens| (tokens, ";".into()));
            for (tokens, new) in replaced
                .chain(dropped)
                .chain(initialiser(source, index).map(|tokens| (tokens, String::new())))
            {
                let mut edits = Edits::default();
                edits.replace(source.span(&tokens), format!(" {new} "));
                mutants.push(Mutant {
                    text: edits.apply(source.text()),
                    function: source.name(function).into(),
                    line: source.tokens()[index].line,
                    is_minor: is_minor(source, function, index, &new),
                    change: format!("`{}` to `{new}`", source.spell(tokens.clone())),
                    tokens,
                    new,
                });
            }
        }
    }
    mutants
}

/// A blank before a format that skips blanks anyway, or another status at the very end of `main`.
fn is_minor(source: &Source, function: &Function, index: usize, new: &str) -> bool {
    let format = source.at(index).strip_prefix('"').filter(|_| new.starts_with("\" \""));
    let skips_blanks = |format: &str| {
        format.starts_with(' ')
            || format.strip_prefix('%').is_some_and(|rest| {
                !rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '*').starts_with(['c', '['])
            })
    };
    let is_scanned = (2..=4).any(|back| source.at(index.wrapping_sub(back)).contains("scanf"));
    let last = function.tokens.end.saturating_sub(4);
    let is_last_return = source.name(function) == MAIN
        && index >= last
        && (source.at(last), source.at(last + 1)) == ("return", "0");
    is_last_return || is_scanned && format.is_some_and(skips_blanks)
}

/// The variables and constants that a function uses.
fn names<'a>(source: &'a Source, function: &Function) -> BTreeSet<&'a str> {
    let is_value = |index: &usize| {
        let word = source.at(*index);
        source.tokens()[*index].kind == Kind::Word
            && !(is_type_word(word)
                || is_statement_word(word)
                || matches!(word, "break" | "continue" | "default"))
            && !matches!(source.at(index + 1), "(" | "[")
    };
    (function.name..function.tokens.end).filter(is_value).map(|index| source.at(index)).collect()
}

fn replacements(source: &Source, index: usize, names: &BTreeSet<&str>) -> Vec<String> {
    let text = source.at(index);
    if let Some((_, others)) = OPERATORS.iter().find(|(operator, _)| *operator == text) {
        return others.iter().map(|other| (*other).into()).collect();
    }
    match (source.tokens()[index].kind, text.as_bytes()) {
        (Kind::Number, _) if text.contains('.') => {
            vec![text.split('.').take(1).collect(), format!("({text} + 1)")]
        }
        (Kind::Number, _) | (Kind::Quoted, [b'\'', ..]) => {
            vec![format!("({text} + 1)"), format!("({text} - 1)")]
        }
        (Kind::Quoted, _) => {
            ["\"\"".into(), format!("\" \" {text}")].into_iter().chain(shortened(source, index)).collect()
        }
        // The name that a slip is likeliest to give: the most alike, of the same letter case.
        (Kind::Word, _) if names.contains(text) && !is_type_word(source.at(index - 1)) => {
            let is_constant = |name: &str| name.starts_with(char::is_uppercase);
            let others =
                names.iter().filter(|other| **other != text && is_constant(other) == is_constant(text));
            let likeness = |other: &str| {
                let shared = (similar::TextDiff::from_chars(text, other).ratio() * 1000.0) as u32;
                // Among equals, a different one at each place.
                (
                    other.len() == text.len(),
                    shared,
                    blake3::hash(format!("{index} {other}").as_bytes()).as_bytes()[0],
                )
            };
            others.max_by_key(|other| likeness(other)).map(|other| (*other).into()).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// A set of characters, such as `"aeiou"`, with each of them forgotten in turn.
fn shortened(source: &Source, index: usize) -> Vec<String> {
    let is_set = source.at(index - 1) == "="
        || source.call_round(index).is_some_and(|name| TAKES_A_SET.contains(&name));
    let (text, mut letters) = (source.at(index), Vec::new());
    let mut rest = text.char_indices().skip(1).filter(|(at, _)| is_set && at + 1 < text.len());
    while let Some((start, letter)) = rest.next() {
        let (at, last) =
            if letter == '\\' { rest.next().unwrap_or((start, letter)) } else { (start, letter) };
        letters.push(start..at + last.len_utf8());
    }
    if letters.len() > MAX_DROPPED {
        letters.drain(1..letters.len() - 1);
    }
    letters.into_iter().map(|letter| [&text[..letter.start], &text[letter.end..]].concat()).collect()
}

/// The `= 0` of `int sum = 0`, if it starts at `index`.
fn initialiser(source: &Source, index: usize) -> Option<Range<usize>> {
    let is_plain = source.at(index) == "="
        && is_type_word(source.at(index - 2))
        && matches!(source.at(index + 2), ";" | ",");
    is_plain.then_some(index..index + 2)
}

/// The simple statement that starts at `index`, if one does.
fn statement(source: &Source, index: usize) -> Option<Range<usize>> {
    let word = source.at(index);
    let follows_condition =
        source.partner(index - 1).is_some_and(|open| matches!(source.at(open - 1), "if" | "for" | "while"));
    let starts = matches!(source.at(index - 1), ";" | "{" | "}" | "else" | ":") || follows_condition;
    let is_simple = matches!(word, "return" | "*")
        || source.tokens()[index].kind == Kind::Word && !is_type_word(word) && !is_statement_word(word);
    let end = source.next_outside_brackets(index..source.tokens().len(), &[";", ")", "}", ":", "?"])?;
    let in_for = (0..index)
        .rfind(|open| source.at(*open) == "(" && source.partner(*open).is_some_and(|close| close > index));
    (starts && is_simple && source.at(end) == ";" && in_for.is_none()).then_some(index..end + 1)
}
