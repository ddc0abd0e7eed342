//! The words that a function uses, itself or through the file's own macros and function pointers.

use std::collections::HashSet;

use super::{Function, Kind, Source, Token, is_type_word, tokens::lex};

pub struct Mention<'a> {
    pub word: &'a str,
    /// Of the function's own text.
    pub line: usize,
    /// Whether it is called, or is what a function pointer is set to.
    pub is_call: bool,
}

impl Source {
    pub fn mentions(&self, function: &Function) -> Vec<Mention<'_>> {
        let body = &self.tokens()[function.body..function.tokens.end];
        let mut mentions: Vec<_> = self.words_in(body).collect();
        let (mut followed, mut next) = (HashSet::new(), 0);
        while let Some(&Mention { word, line, .. }) = mentions.get(next) {
            next += 1;
            if followed.insert(word) {
                // `#define LENGTH strlen` calls it wherever `LENGTH` is called.
                let is_called = mentions.iter().any(|other| other.word == word && other.is_call);
                for directive in self.macro_named(word) {
                    let is_alias = directive.tokens.len() == 3;
                    let words = self.words_in(&directive.tokens[2..]);
                    mentions.extend(words.map(|each| Mention {
                        line,
                        is_call: each.is_call || is_alias && is_called,
                        ..each
                    }));
                }
                mentions.extend(self.targets_of(word).into_iter().map(|word| Mention {
                    word,
                    line,
                    is_call: true,
                }));
            }
        }
        mentions
    }

    /// Without the names of fields.
    fn words_in<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = Mention<'a>> {
        let at = move |index: usize| tokens.get(index).map_or("", |token| self.of(token));
        let words = (0..tokens.len()).filter(move |index| {
            tokens[*index].kind == Kind::Word && !matches!(at(index.wrapping_sub(1)), "." | "->")
        });
        words.map(move |index| {
            let before = at(index.wrapping_sub(1));
            let is_bracketed = (before, at(index + 1), at(index + 2)) == ("(", ")", "(")
                && !matches!(at(index.wrapping_sub(2)), "if" | "while" | "switch");
            let is_call = at(index + 1) == "(" && !is_type_word(before) || is_bracketed;
            Mention { word: at(index), line: tokens[index].line, is_call }
        })
    }

    /// If a name is a global that may hold function pointers: each name that it is set to, anywhere.
    fn targets_of(&self, name: &str) -> Vec<&str> {
        let is_global = self.function(name).is_none()
            && self.declarations().iter().any(|tokens| {
                let end = self.next_outside_brackets(tokens.clone(), &["="]).unwrap_or(tokens.end);
                let is_number = is_type_word(self.at(tokens.start))
                    && (tokens.start..end).all(|at| {
                        self.at(at) != "("
                            && (is_type_word(self.at(at))
                                || self.tokens()[at].kind != Kind::Word
                                || self.at(at) == name)
                    });
                !is_type_word(name)
                    && !is_number
                    && self.at(tokens.start) != "typedef"
                    && (tokens.start + 1..end).any(|at| self.at(at) == name)
            });
        let uses = (0..self.tokens().len()).filter(|at| is_global && self.at(*at) == name);
        let values = uses.filter_map(|at| {
            let end = self.next_outside_brackets(at..self.tokens().len(), &[";", "}"])?;
            Some(self.next_outside_brackets(at..end, &["="])? + 1..end)
        });
        let is_name = |at: &usize| {
            self.tokens()[*at].kind == Kind::Word
                && matches!(self.at(at + 1), ";" | "," | "}" | ":")
                && !matches!(self.at(at - 1), "." | "->")
        };
        values.flatten().filter(is_name).map(|at| self.at(at)).collect()
    }

    /// Every word outside the comments that are closed, in branches that are left out too.
    pub fn all_words(&self) -> HashSet<&str> {
        let is_code = |token: &Token| match token.kind {
            Kind::Comment => self.of(token).starts_with("/*") && !self.of(token).ends_with("*/"),
            kind => kind == Kind::Word,
        };
        let parts = lex(self.text()).filter(is_code).map(|token| &self.text()[token.span]);
        parts.flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
    }
}

impl Source {
    /// Each token that is this name, in the bodies of these functions.
    pub fn mentions_in(&self, functions: &HashSet<&str>, name: &str) -> impl Iterator<Item = usize> {
        let own = self.functions().iter().filter(|function| functions.contains(self.name(function)));
        own.flat_map(|function| function.body..function.tokens.end).filter(move |at| self.at(*at) == name)
    }

    /// Whether any of these functions assigns to a variable or to a part of it, or takes its address.
    pub fn is_set_in(&self, functions: &HashSet<&str>, name: &str) -> bool {
        self.mentions_in(functions, name).any(|at| self.after_parts(at) == "=" || self.at(at - 1) == "&")
    }

    /// The same, or adds to it or takes from it.
    pub fn is_changed_in(&self, functions: &HashSet<&str>, name: &str) -> bool {
        let steps = |at: usize| {
            matches!(self.after_parts(at), "++" | "--" | "+=" | "-=" | "*=")
                || matches!(self.at(at - 1), "++" | "--")
        };
        self.is_set_in(functions, name) || self.mentions_in(functions, name).any(steps)
    }

    /// What follows a name, its indices and its fields.
    fn after_parts(&self, name: usize) -> &str {
        let mut next = name + 1;
        while matches!(self.at(next), "[" | ".") {
            next = self.partner(next).unwrap_or(next + 1).max(next) + 1;
        }
        self.at(next)
    }
}
