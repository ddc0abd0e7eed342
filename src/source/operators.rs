//! The operators that a function uses and the arrays that it declares, itself or through macros.

use std::collections::HashMap;

use super::{Function, Kind, Source, Token, is_statement_word, is_type_word};

/// As a rule names them. `?` is the conditional, and `[]` any index.
pub const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "++", "--", "<", "<=", ">", ">=", "==", "!=", "!", "&&", "||", "~", "&", "|",
    "^", "<<", ">>", "?", "[]",
];
/// What `<iso646.h>` defines.
#[rustfmt::skip]
const SPELT_OUT: &[(&str, &str)] = &[
    ("and", "&&"), ("or", "||"), ("not", "!"), ("bitand", "&"), ("bitor", "|"), ("xor", "^"), ("compl", "~"), ("not_eq", "!="),
    ("and_eq", "&="), ("or_eq", "|="), ("xor_eq", "^="),
];
const LIBRARY_TYPES: &[&str] =
    &["FILE", "size_t", "ssize_t", "ptrdiff_t", "time_t", "clock_t", "wchar_t", "va_list"];
const MAX_MACRO_DEPTH: usize = 8;
const MAX_TOKENS: usize = 100_000;

/// A function's body with its macros' texts after their names. Each word has the line of the body that brought it in.
pub struct Expanded<'a> {
    typedefs: HashMap<&'a str, bool>,
    words: Vec<(Kind, &'a str, usize)>,
}

impl Source {
    /// `is_own` says whether a line is the student's. Only macros from those are followed.
    pub fn expanded(&self, function: &Function, is_own: impl Fn(usize) -> bool) -> Expanded<'_> {
        let body = &self.tokens()[function.body..function.tokens.end];
        let (mut pending, mut words) = (
            body.iter().rev().map(|token| (token, token.line, 0)).collect::<Vec<(&Token, _, _)>>(),
            Vec::new(),
        );
        let spells_out = self.includes().any(|each| each.name == "iso646.h");
        while let Some((token, line, depth)) = pending.pop().filter(|_| words.len() < MAX_TOKENS) {
            let own = self
                .macro_named(self.of(token))
                .take_while(|each| each.tokens[0].line <= line)
                .last()
                .filter(|each| depth < MAX_MACRO_DEPTH && is_own(each.tokens[0].line));
            match own.map(|directive| &directive.tokens[2..]) {
                Some(text) => pending.extend(text.iter().rev().map(|token| (token, line, depth + 1))),
                None => words.push(
                    match SPELT_OUT.iter().find(|(word, _)| spells_out && *word == self.of(token)) {
                        Some((_, operator)) => (Kind::Symbol, *operator, line),
                        None => (token.kind, self.of(token), line),
                    },
                ),
            }
        }
        Expanded { words, typedefs: self.typedefs() }
    }

    /// The name of each typedef, at file scope or in a function, and whether it is of an array.
    fn typedefs(&self) -> HashMap<&str, bool> {
        let (mut all, count) = (HashMap::new(), self.tokens().len());
        for start in (0..count).filter(|at| self.at(*at) == "typedef") {
            let end = self.next_outside_brackets(start..count, &[";"]).unwrap_or(count);
            for part in self.split(start..end, ",") {
                let bracket = self.next_outside_brackets(part.clone(), &["["]);
                let name = bracket.unwrap_or(part.end) - 1;
                let is_array = bracket.is_some() || all.get(self.at(name.wrapping_sub(1))) == Some(&true);
                all.extend((self.tokens()[name].kind == Kind::Word).then_some((self.at(name), is_array)));
            }
        }
        all
    }
}

impl<'a> Expanded<'a> {
    fn at(&self, index: usize) -> &'a str {
        self.words.get(index).map_or("", |(_, word, _)| word)
    }

    /// Each with its line. `+=` is `+`. A pointer's `*` and `&` are none, and neither is a number's sign.
    pub fn operators(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.words.iter().enumerate().filter_map(|(at, (kind, word, line))| {
            let follows_value = || self.ends_value(at.wrapping_sub(1));
            let plain = match *word {
                _ if *kind != Kind::Symbol => return None,
                "*" | "&" if !follows_value() => return None,
                "-" | "+" if !follows_value() && self.words.get(at + 1)?.0 == Kind::Number => return None,
                "[" if self.is_declarator(at) => return None,
                "[" => "[]",
                word if OPERATORS.contains(&word) => word,
                word => word.strip_suffix('=')?,
            };
            Some((*OPERATORS.iter().find(|known| **known == plain)?, *line))
        })
    }

    /// The line of each array that is declared.
    pub fn arrays(&self) -> impl Iterator<Item = usize> {
        let is_typedefs = |at: usize| {
            self.typedefs.get(self.at(at)) == Some(&true)
                && self.words.get(at + 1).is_some_and(|next| next.0 == Kind::Word)
        };
        (0..self.words.len())
            .filter(move |at| self.at(*at) == "[" && self.is_declarator(*at) || is_typedefs(*at))
            .map(|at| self.words[at].2)
    }

    /// Whether it has a variable of this name.
    pub fn declares(&self, name: &str) -> bool {
        (1..self.words.len()).any(|at| self.at(at) == name && self.is_declarator(at))
    }

    fn is_type(&self, at: usize) -> bool {
        let is_word = self.words.get(at).is_some_and(|(kind, ..)| *kind == Kind::Word);
        let word = self.at(at);
        let is_sized = word.trim_start_matches('u').starts_with("int") && word.ends_with("_t");
        is_word
            && (is_type_word(word)
                || is_sized
                || LIBRARY_TYPES.contains(&word)
                || self.typedefs.contains_key(word)
                || matches!(self.at(at.wrapping_sub(1)), "struct" | "union" | "enum"))
    }

    fn ends_value(&self, at: usize) -> bool {
        match self.words.get(at) {
            Some((Kind::Word, word, _)) => !self.is_type(at) && !is_statement_word(word),
            Some((Kind::Number | Kind::Quoted, ..) | (_, "]", _)) => true,
            Some((_, "++" | "--", _)) => self.ends_value(at.wrapping_sub(1)),
            Some((_, ")", _)) => self.opening(at).is_some_and(|open| match self.at(open.wrapping_sub(1)) {
                "sizeof" => true,
                "if" | "while" | "for" | "switch" => false,
                // A cast is no value.
                _ => !self.is_type(open + 1),
            }),
            _ => false,
        }
    }

    fn opening(&self, close: usize) -> Option<usize> {
        let mut depth = 0;
        (0..=close).rev().find(|at| {
            depth += i32::from(matches!(self.at(*at), ")" | "]" | "}"))
                - i32::from(matches!(self.at(*at), "(" | "[" | "{"));
            depth == 0
        })
    }

    /// Whether a word is in a declaration, and not in the value that it gives.
    fn is_declarator(&self, word: usize) -> bool {
        let (mut at, mut is_later) = (word, false);
        while let Some(before) = at.checked_sub(1) {
            at = match self.at(before) {
                ";" | "{" | "(" | "[" => break,
                "}" if self.opening(before).is_none_or(|open| self.at(open.wrapping_sub(1)) != "=") => break,
                "=" if !is_later => return false,
                ")" | "]" | "}" => self.opening(before).unwrap_or(0),
                word => {
                    is_later |= word == ",";
                    before
                }
            };
        }
        self.is_type(at)
    }
}
