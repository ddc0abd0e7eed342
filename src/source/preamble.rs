//! What a file says apart from its functions' bodies: the part of a model that a starter repeats.

use std::ops::Range;

use super::{Edits, Function, Source, preprocessor::Directive};

#[derive(Clone)]
pub struct Macro {
    pub parameters: Option<Vec<String>>,
    pub text: String,
}

pub struct Include<'a> {
    pub line: usize,
    pub name: &'a str,
    /// With its quotes or angle brackets.
    pub written: &'a str,
    pub is_live: bool,
}

impl Include<'_> {
    pub fn is_quoted(&self) -> bool {
        self.written.starts_with('"')
    }
}

impl Source {
    /// Each `#include`, also in a branch that is left out.
    pub fn includes(&self) -> impl Iterator<Item = Include<'_>> {
        self.directives().iter().filter_map(|directive| {
            let [word, first, ..] = &directive.tokens[..] else { return None };
            let written = &self.text()[first.span.start..directive.span.end];
            let inside = |open, close| written.strip_prefix(open)?.strip_suffix(close);
            let name =
                inside('"', '"').or_else(|| inside('<', '>')).filter(|_| self.of(word) == "include")?;
            Some(Include { line: first.line, name, written, is_live: directive.is_live })
        })
    }

    pub fn has_pragma_once(&self) -> bool {
        self.directives().iter().any(|directive| directive.words(self.text()) == ["pragma", "once"])
    }

    /// With every line where it was.
    pub fn without_comments(&self) -> String {
        let mut edits = Edits::default();
        self.comments().iter().for_each(|comment| edits.replace(comment.span.clone(), " "));
        edits.apply(self.text())
    }

    /// Each macro that the compiler sees, in order.
    pub fn definitions(&self) -> impl Iterator<Item = (String, Macro)> {
        self.directives().iter().filter_map(|directive| self.definition(directive))
    }

    fn definition(&self, directive: &Directive) -> Option<(String, Macro)> {
        let ([_, name, first, ..], true) = (&directive.tokens[..], directive.is_live) else { return None };
        let words = directive.words(self.text());
        let has_parameters = self.of(first) == "(" && first.span.start == name.span.end;
        let start = if has_parameters { words.iter().position(|word| *word == ")")? + 1 } else { 2 };
        let parameters = has_parameters
            .then(|| words[3..start - 1].iter().step_by(2).map(|word| (*word).into()).collect());
        (words[0] == "define")
            .then(|| (words[1].into(), Macro { parameters, text: words[start..].join(" ") }))
    }

    /// The includes, constants and types at file scope, in order and as they are written.
    pub fn preamble(&self) -> impl Iterator<Item = String> {
        let is_outside = |span: &Range<usize>| {
            !self.functions().iter().any(|function| self.span(&function.tokens).contains(&span.start))
        };
        let is_wanted = |directive: &&Directive| {
            directive.is_live
                && directive
                    .words(self.text())
                    .first()
                    .is_some_and(|word| ["include", "pragma"].contains(word))
                || self.definition(directive).is_some_and(|(_, each)| each.parameters.is_none())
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
                || matches!(self.at(tokens.start), "struct" | "union" | "enum")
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
