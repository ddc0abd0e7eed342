//! What a file says apart from its functions' bodies: the part of a model that a starter repeats.

use std::ops::Range;

use super::{Function, Source, preprocessor::Directive};

impl Source {
    /// Each macro that has no parameters, with its text.
    pub fn definitions(&self) -> impl Iterator<Item = (String, String)> {
        self.directives().iter().filter_map(|directive| self.definition(directive))
    }

    fn definition(&self, directive: &Directive) -> Option<(String, String)> {
        let [define, name, first, ..] = &directive.tokens[..] else { return None };
        let has_parameters = self.of(first) == "(" && first.span.start == name.span.end;
        let text = &self.text()[first.span.start..directive.span.end];
        (self.of(define) == "define" && !has_parameters).then(|| (self.of(name).into(), text.into()))
    }

    /// The includes, constants and types at file scope, in order and as they are written.
    pub fn preamble(&self) -> impl Iterator<Item = String> {
        let is_outside = |span: &Range<usize>| {
            !self.functions().iter().any(|function| self.span(&function.tokens).contains(&span.start))
        };
        let is_wanted = |directive: &&Directive| {
            directive.words(self.text()).first() == Some(&"include") || self.definition(directive).is_some()
        };
        let directives = self
            .directives()
            .iter()
            .filter(is_wanted)
            .map(|directive| directive.span.clone())
            .filter(is_outside);
        let is_type = |tokens: &&Range<usize>| {
            let has = |word| (*tokens).clone().any(|at| self.at(at) == word);
            self.at(tokens.start) == "typedef"
                || matches!(self.at(tokens.start), "struct" | "enum")
                    && self.at(tokens.end - 2) == "}"
                    && !has("=")
                // An enum's `=` gives an enumerator its value, and declares no variable.
                || self.at(tokens.start) == "enum" && self.at(tokens.end - 2) == "}"
                || self.at(tokens.start) == "const" && has("=") && !has("[")
        };
        let mut spans: Vec<_> = directives
            .chain(self.declarations().iter().filter(is_type).map(|tokens| self.span(tokens)))
            .collect();
        spans.sort_by_key(|span| span.start);
        spans
            .into_iter()
            .map(|span| &self.text()[span])
            .map(|part| if part.starts_with('#') { part.into() } else { format!("\n{part}") })
    }

    /// The comments that run up to a function with no empty line between, and their line end.
    pub fn comment_above(&self, function: &Function) -> &str {
        let end = self.span(&function.tokens).start;
        let mut start = end;
        for comment in self.comments().iter().rev().skip_while(|comment| comment.span.start > end) {
            let (gap, before) = (
                &self.text()[comment.span.end..start],
                self.text()[..comment.span.start].trim_end_matches([' ', '\t']),
            );
            if !gap.trim().is_empty()
                || gap.matches('\n').count() > 1
                || !(before.is_empty() || before.ends_with('\n'))
            {
                break;
            }
            start = comment.span.start;
        }
        &self.text()[start..end]
    }
}
