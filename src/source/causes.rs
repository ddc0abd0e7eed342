//! Where an error's cause lies, when the compiler points somewhere else or in words that hide it.

use std::collections::HashSet;

use super::{Kind, Source, is_type_word, preprocessor::Directive};

impl Source {
    /// A line, and a sentence about it that takes the place of the compiler's message.
    pub fn cause_of(&self, line: usize, message: &str) -> Option<(usize, String)> {
        let on_line = || self.every_token().filter(move |token| token.line == line);
        let macros = self.macros_behind(on_line().map(|token| self.of(token)).collect());
        let bodies = macros.iter().flat_map(|(_, directive)| &directive.tokens);
        if let Some(found) = self.name_foreign(on_line().chain(bodies)) {
            return Some(found);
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
                _ if named.is_some_and(|name| body.contains(&name)) => {
                    &format!("The compiler says: {message}")
                }
                _ => return None,
            };
            Some((
                directive.tokens[0].line,
                format!("This definition of {name} breaks the lines that use it. {fault}."),
            ))
        })
    }

    /// What a line outside every function's body may declare. No keyword is among them.
    pub fn names_declared_at(&self, line: usize) -> impl Iterator<Item = &str> {
        let headers = self.functions().iter().map(|function| function.tokens.start..function.name + 1);
        let parts = self.declarations().iter().cloned().chain(headers);
        let own = parts.filter(move |tokens| {
            (self.tokens()[tokens.start].line..=self.tokens()[tokens.end - 1].line).contains(&line)
        });
        own.flatten().filter(|at| self.is_word(*at) && !is_type_word(self.at(*at))).map(|at| self.at(at))
    }

    /// Whether it is a macro for a whole number.
    pub fn is_whole_constant(&self, name: &str) -> bool {
        let is_whole =
            |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || b"()+-*".contains(&byte));
        self.macro_named(name).any(|directive| directive.words(self.text())[2..].iter().all(is_whole))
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
