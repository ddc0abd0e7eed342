//! What one C file offers the others, and what it needs from them.

use std::ops::Range;

use super::{Edits, Kind, Source, is_type_word};
use crate::domain::Interface;

impl Source {
    /// How many required functions it really attempts, and how many it defines at all.
    pub fn coverage(&self, interface: &Interface) -> (usize, usize) {
        let defined: Vec<_> =
            interface.particular().filter_map(|required| self.function(&required.name)).collect();
        (defined.iter().filter(|function| self.is_attempted(function)).count(), defined.len())
    }

    /// The variables and prototypes at file scope: each one's name, and its whole declaration.
    pub fn declared_names(&self) -> impl Iterator<Item = (usize, &Range<usize>)> {
        let declarations = self.declarations().iter().filter(|tokens| self.at(tokens.start) != "typedef");
        declarations.flat_map(move |tokens| {
            let parts = self.split(tokens.clone(), ",").into_iter();
            parts.filter_map(move |part| {
                let end = self.next_outside_brackets(part.clone(), &["=", "[", "(", ";"]).unwrap_or(part.end);
                // `(*name)(...)` and `(*name)[...]` hold their names.
                let name = if (self.at(end), self.at(end + 1)) == ("(", "*") {
                    end + 2
                } else {
                    end.checked_sub(1)?
                };
                let is_tag = matches!(self.at(name.wrapping_sub(1)), "struct" | "enum" | "union");
                let is_name = self.tokens().get(name)?.kind == Kind::Word && !is_type_word(self.at(name));
                (is_name && !is_tag && name >= part.start).then_some((name, tokens))
            })
        })
    }

    fn starts_with(&self, tokens: &Range<usize>, word: &str) -> bool {
        tokens.clone().take(3).any(|at| self.at(at) == word)
    }

    /// Whether it has a prototype of this name, or says that the name is `extern`.
    pub fn expects(&self, name: &str) -> bool {
        let mut own = self.declared_names().filter(|(at, _)| self.at(*at) == name);
        own.any(|(at, tokens)| self.at(at + 1) == "(" || self.starts_with(tokens, "extern"))
    }

    /// Whether another file can use a function or a variable of this name that is defined here.
    pub fn exports(&self, name: &str) -> bool {
        let is_variable = |(at, tokens): (usize, &Range<usize>)| {
            let is_defined = self.at(at + 1) != "(" && !self.starts_with(tokens, "extern");
            self.at(at) == name && is_defined && !self.starts_with(tokens, "static")
        };
        self.function(name).map_or_else(
            || self.declared_names().any(is_variable),
            |function| !self.starts_with(&function.tokens, "static"),
        )
    }

    /// The functions and variables that it defines at file scope, and whether each is `static`.
    pub fn own_names(&self) -> impl Iterator<Item = (&str, bool)> {
        let functions = self.functions().iter().map(|function| (function.name, &function.tokens));
        let variables = self.declared_names().filter(|(at, _)| self.at(at + 1) != "(");
        functions.chain(variables).map(|(at, tokens)| (self.at(at), self.starts_with(tokens, "static")))
    }

    /// Those that it defines at file scope, for other files too.
    pub fn public_variables(&self) -> impl Iterator<Item = &str> {
        let is_public =
            |tokens| !["static", "extern", "typedef"].iter().any(|word| self.starts_with(tokens, word));
        let variables =
            self.declared_names().filter(move |(at, tokens)| self.at(at + 1) != "(" && is_public(tokens));
        variables.map(|(at, _)| self.at(at))
    }

    pub fn is_field(&self, name: &str) -> bool {
        (1..self.tokens().len()).any(|at| self.at(at) == name && matches!(self.at(at - 1), "." | "->"))
    }

    /// The text, with `ending` after each of these names that is not a field's.
    pub fn with_renamed(&self, names: &[&str], ending: &str) -> String {
        let mut edits = Edits::default();
        let tokens: Vec<_> = self.every_token().collect();
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| names.contains(&self.of(token))) {
            if at == 0 || !matches!(self.of(tokens[at - 1]), "." | "->") {
                edits.insert(token.span.end, ending);
            }
        }
        edits.apply(self.text())
    }
}
