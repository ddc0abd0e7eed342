//! The operators that a function uses and the arrays that it declares, itself or through macros.

use super::{Function, Kind, Source, Token, is_statement_word, is_type_word};

/// As a rule names them. `?` is the conditional, and `[]` any index.
pub const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "++", "--", "<", "<=", ">", ">=", "==", "!=", "!", "&&", "||", "~", "&", "|",
    "^", "<<", ">>", "?", "[]",
];
const MAX_MACRO_DEPTH: usize = 8;
const MAX_TOKENS: usize = 100_000;

/// A function's body with its macros' texts after their names. Each word has the line of the body that brought it in.
pub struct Expanded<'a> {
    source: &'a Source,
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
        while let Some((token, line, depth)) = pending.pop().filter(|_| words.len() < MAX_TOKENS) {
            let own = self
                .macro_named(self.of(token))
                .next()
                .filter(|each| depth < MAX_MACRO_DEPTH && is_own(each.tokens[0].line));
            match own.map(|directive| &directive.tokens[2..]) {
                Some(text) => pending.extend(text.iter().rev().map(|token| (token, line, depth + 1))),
                None => words.push((token.kind, self.of(token), line)),
            }
        }
        Expanded { source: self, words }
    }

    /// Whether a word names a type, by itself or as a typedef.
    fn is_type(&self, word: &str) -> bool {
        let defines = |tokens: &std::ops::Range<usize>| {
            self.at(tokens.start) == "typedef"
                && self
                    .next_outside_brackets(tokens.clone(), &[word])
                    .is_some_and(|at| matches!(self.at(at + 1), ";" | "," | "["))
        };
        is_type_word(word)
            || word == "FILE"
            || word.ends_with("_t")
            || self.declarations().iter().any(defines)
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
                "[" if self.declares_array(at) => return None,
                "[" => "[]",
                word if OPERATORS.contains(&word) => word,
                word => word.strip_suffix('=')?,
            };
            Some((*OPERATORS.iter().find(|known| **known == plain)?, *line))
        })
    }

    /// The line of each array that is declared.
    pub fn arrays(&self) -> impl Iterator<Item = usize> {
        (0..self.words.len())
            .filter(|at| self.at(*at) == "[" && self.declares_array(*at))
            .map(|at| self.words[at].2)
    }

    fn is_type(&self, at: usize) -> bool {
        let is_word = self.words.get(at).is_some_and(|(kind, ..)| *kind == Kind::Word);
        is_word
            && (self.source.is_type(self.at(at))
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

    /// Whether the `[` belongs to a declaration, and not to the value that it gives.
    fn declares_array(&self, bracket: usize) -> bool {
        let (mut at, mut is_later) = (bracket, false);
        while let Some(before) = at.checked_sub(1) {
            at = match self.at(before) {
                ";" | "{" | "(" | "[" => break,
                "}" if !is_later => break,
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
