//! A file's directives without its code, to put to the compiler.

use super::{Constants, Source, preprocessor::Directive};

const MARKER: &str = "roadtest-taken-";

impl Source {
    /// A text that draws a warning in each branch that is taken.
    pub fn question_about_branches(&self) -> String {
        let (mut question, text) = self.prepare(&Constants::Variable(&[]), false, true);
        let portable = self.edited(text);
        for directive in portable.directives() {
            let (text, Some(first)) = (&portable.text()[directive.span.clone()], directive.tokens.first())
            else {
                continue;
            };
            question += &match portable.of(first) {
                "include" => portable.optional_include(directive),
                "define" | "undef" | "endif" => format!("{text}\n"),
                word if word.starts_with("if") || word.starts_with("el") => {
                    format!("{text}\n#warning {MARKER}{}\n", first.line)
                }
                _ => continue,
            };
        }
        question
    }

    /// `said` is what the compiler made of [`Source::question_about_branches`].
    pub fn with_answer(&self, said: &str) -> Self {
        let line = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        self.with_branches(said.split(MARKER).skip(1).filter_map(line).collect())
    }

    /// Its `#include`s, with the macros such as `_GNU_SOURCE` that say what those declare.
    pub fn includes_alone(&self) -> String {
        let live = self.directives().iter().filter(|directive| directive.is_live);
        let line = |directive: &Directive| match directive.words(self.text())[..] {
            ["include", ..] => self.optional_include(directive),
            ["define", name, ..] if name.starts_with('_') => {
                format!("{}\n", &self.text()[directive.span.clone()])
            }
            _ => String::new(),
        };
        live.map(line).collect()
    }

    /// A missing header would end the compile.
    fn optional_include(&self, directive: &Directive) -> String {
        let header = directive.words(self.text())[1..].concat();
        if header.starts_with(['<', '"']) {
            format!("#if __has_include({header})\n#include {header}\n#endif\n")
        } else {
            String::new()
        }
    }
}
