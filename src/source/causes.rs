//! Where an error's cause lies, when the compiler points somewhere else or in words that hide it.

use std::collections::HashSet;

use super::{Kind, Source, preprocessor::Directive};

/// A line, and a sentence about it.
pub enum Cause {
    /// It takes the place of the compiler's message.
    Certain(usize, String),
    /// It follows the compiler's message.
    Likely(usize, String),
}

impl Source {
    pub fn cause_of(&self, line: usize, message: &str) -> Option<Cause> {
        let on_line = || self.every_token().filter(move |token| token.line == line);
        let macros = self.macros_behind(on_line().map(|token| self.of(token)).collect());
        let bodies = macros.iter().flat_map(|(_, directive)| &directive.tokens);
        if let Some((line, sentence)) = self.name_foreign(on_line().chain(bodies)) {
            return Some(Cause::Certain(line, sentence));
        }
        // Such as the `COLZ` of "'COLZ' undeclared".
        let named = message.split('\'').nth(1).filter(|name| on_line().all(|token| self.of(token) != *name));
        macros.into_iter().find_map(|(name, directive)| {
            let body = &directive.words(self.text())[2..];
            let count = |bracket| body.iter().filter(|word| **word == bracket).count();
            let fault = match body {
                [.., ";"] => "The ; is put in wherever it is used, so a #define has none at its end",
                ["=", ..] => "The = is put in wherever it is used, so a #define has none",
                _ if count("(") != count(")") => "Its ( and ) do not pair up",
                _ if named.is_some_and(|name| body.contains(&name)) => "The error is in this definition",
                _ => return None,
            };
            Some(Cause::Likely(
                directive.tokens[0].line,
                format!("That line uses {name}, which is defined here. {fault}."),
            ))
        })
    }

    /// The file's own macros that these words use, themselves or through others.
    pub(super) fn macros_behind<'a>(&'a self, mut words: Vec<&'a str>) -> Vec<(&'a str, &'a Directive)> {
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        words.reverse();
        while let Some(word) = words.pop() {
            for directive in seen.insert(word).then(|| self.macro_named(word)).into_iter().flatten() {
                words.extend(
                    directive.tokens[2..]
                        .iter()
                        .filter(|token| token.kind == Kind::Word)
                        .map(|token| self.of(token)),
                );
                found.push((word, directive));
            }
        }
        found
    }
}
