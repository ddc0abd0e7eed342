//! Where a file's functions and declarations lie, even when it does not parse.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{
    pasted,
    preprocessor::{self, Directive, Separated, Taken},
    tokens::{Kind, Token, is_statement_word, is_type_word},
};
use crate::domain::MAIN;

#[derive(Clone)]
pub struct Source {
    text: String,
    /// What the compiler has said of its `#if`s, if it has been asked.
    taken: Option<Taken>,
    parts: Separated,
    /// For each bracket, the token that pairs with it.
    partners: Vec<Option<usize>>,
    functions: Vec<Function>,
    /// The position of the first function of each name.
    by_name: HashMap<String, usize>,
    declarations: Vec<Range<usize>>,
}

/// A function's definition. All positions are indices of tokens.
#[derive(Clone, Debug)]
pub struct Function {
    pub tokens: Range<usize>,
    pub name: usize,
    /// The opening brace.
    pub body: usize,
    pub balanced: bool,
}

impl Source {
    pub fn new(text: String) -> Self {
        Self::read(pasted::with_plain_spaces(text), None)
    }

    /// The same text, once the compiler has said which of its branches it takes.
    pub fn with_branches(&self, taken: Taken) -> Self {
        Self::read(self.text.clone(), Some(taken))
    }

    /// Another text that has every line where this one does.
    pub fn edited(&self, text: String) -> Self {
        Self::read(text, self.taken.clone())
    }

    /// Several files as one, each `#if` decided as it is in its own. Each text starts with an empty
    /// line for every line of those before it.
    pub fn joined(files: &[Self]) -> Self {
        let mut text = String::new();
        for file in files {
            let before = text.matches('\n').count();
            text += file.text.get(before..).unwrap_or_default().strip_suffix('\n').unwrap_or_default();
            let last = file.comments().last().map_or("", |comment| file.of(comment));
            text += if last.starts_with("/*") && !last.ends_with("*/") { "*/\n" } else { "\n" };
        }
        Self::read(text, Some(files.iter().flat_map(|file| &file.parts.taken).copied().collect()))
    }

    fn read(text: String, taken: Option<Taken>) -> Self {
        let parts = preprocessor::separate(&text, taken.as_ref());
        let mut source = Self {
            text,
            taken,
            parts,
            partners: Vec::new(),
            functions: Vec::new(),
            by_name: HashMap::new(),
            declarations: Vec::new(),
        };
        source.pair_brackets();
        source.find_items();
        let named =
            source.functions.iter().enumerate().rev().map(|(n, function)| (source.name(function).into(), n));
        source.by_name = named.collect();
        source
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A line as a report quotes it: without its indentation, and short.
    pub fn excerpt(&self, line: usize) -> Option<String> {
        let text = self.text.lines().nth(line.checked_sub(1)?)?.trim().replace('\t', " ");
        let short: String = text.chars().take(120).collect();
        (!text.is_empty()).then(|| if short.len() < text.len() { short + " ..." } else { short })
    }

    /// In columns, with a tab as four.
    pub fn indentation(&self, line: usize) -> usize {
        let text = self.text.lines().nth(line.wrapping_sub(1)).unwrap_or_default();
        let blanks = text.chars().take_while(|c| c.is_whitespace());
        blanks.fold(0, |column, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 })
    }

    /// The code, without comments and directives.
    pub fn tokens(&self) -> &[Token] {
        &self.parts.code
    }

    pub fn comments(&self) -> &[Token] {
        &self.parts.comments
    }

    pub(super) fn directives(&self) -> &[Directive] {
        &self.parts.directives
    }

    /// Whether it has an `#if` that only the compiler can decide.
    pub fn has_guess(&self) -> bool {
        self.parts.has_guess
    }

    /// Each `#define` of a name.
    pub(super) fn macro_named(&self, name: &str) -> impl Iterator<Item = &Directive> + use<'_> {
        self.parts.macros.get(name).into_iter().flatten().map(|at| &self.parts.directives[*at])
    }

    /// Those of the code, and then those of the directives.
    pub(super) fn every_token(&self) -> impl Iterator<Item = &Token> {
        self.tokens().iter().chain(self.directives().iter().flat_map(|directive| &directive.tokens))
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The tokens of every function's body.
    pub fn bodies(&self) -> impl Iterator<Item = usize> {
        self.functions.iter().flat_map(|function| function.body..function.tokens.end)
    }

    /// Everything else at file scope.
    pub fn declarations(&self) -> &[Range<usize>] {
        &self.declarations
    }

    pub fn of(&self, token: &Token) -> &str {
        &self.text[token.span.clone()]
    }

    /// The text of a token, or nothing past either end.
    pub fn at(&self, index: usize) -> &str {
        self.tokens().get(index).map_or("", |token| self.of(token))
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    /// The bytes that some tokens cover. There must be at least one.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens()[tokens.start].span.start..self.tokens()[tokens.end - 1].span.end
    }

    /// Some tokens on one line, spaced as they were written but without comments.
    pub fn spell(&self, tokens: Range<usize>) -> String {
        let mut spelled = String::new();
        for index in tokens.clone() {
            if index > tokens.start && self.tokens()[index - 1].span.end < self.tokens()[index].span.start {
                spelled.push(' ');
            }
            spelled += self.at(index);
        }
        spelled
    }

    pub fn name(&self, function: &Function) -> &str {
        self.at(function.name)
    }

    /// The line of a function's name.
    pub fn line(&self, function: &Function) -> usize {
        self.tokens()[function.name].line
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(*self.by_name.get(name)?)
    }

    pub fn header(&self, function: &Function) -> String {
        self.spell(function.tokens.start..function.body)
    }

    pub fn parameters(&self, function: &Function) -> Vec<Range<usize>> {
        self.listed_after(function.name)
    }

    /// The parameters or arguments in the brackets after a name.
    pub fn listed_after(&self, name: usize) -> Vec<Range<usize>> {
        let inside = name + 2..self.partner(name + 1).unwrap_or(name);
        if inside.len() == 1 && self.at(inside.start) == "void" {
            Vec::new()
        } else {
            self.split(inside, ",")
        }
    }

    /// The function among whose arguments a token is, if it is the innermost.
    pub fn call_round(&self, index: usize) -> Option<&str> {
        let mut earlier = (1..index).rev().take_while(|at| !matches!(self.at(*at), ";" | "{" | "}"));
        let is_call = |open: &usize| {
            self.at(*open) == "("
                && self.partner(*open).is_some_and(|close| close > index)
                && self.tokens()[open - 1].kind == Kind::Word
        };
        earlier.find(is_call).map(|open| self.at(open - 1))
    }

    /// At each separator that is outside all brackets.
    pub fn split(&self, tokens: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let (mut parts, mut start) = (Vec::new(), tokens.start);
        while start < tokens.end {
            let end = self.next_outside_brackets(start..tokens.end, &[separator]).unwrap_or(tokens.end);
            parts.push(start..end);
            start = end + 1;
        }
        parts
    }

    pub fn next_outside_brackets(&self, within: Range<usize>, wanted: &[&str]) -> Option<usize> {
        let mut index = within.start;
        while index < within.end {
            if wanted.contains(&self.at(index)) {
                return Some(index);
            }
            index = self.partner(index).unwrap_or(index).max(index) + 1;
        }
        None
    }

    /// Every word in the code and the directives.
    pub fn words(&self) -> HashSet<&str> {
        let words = self.every_token().filter(|token| token.kind == Kind::Word);
        words.map(|token| self.of(token)).collect()
    }

    pub fn defines(&self, name: &str) -> bool {
        self.parts.macros.contains_key(name) || self.function(name).is_some()
    }

    /// Whether a function has a loop or uses a parameter, which a starter's stub does not. For `main`,
    /// whether it calls anything.
    pub fn is_attempted(&self, function: &Function) -> bool {
        if self.name(function) == MAIN {
            let is_call = |at: usize| self.tokens()[at].kind == Kind::Word && self.at(at + 1) == "(";
            return (function.body..function.tokens.end).any(|at| is_call(at) && self.at(at) != "return");
        }
        let header: HashSet<_> = (function.name + 1..function.body).map(|index| self.at(index)).collect();
        (function.body..function.tokens.end).any(|index| {
            let word = self.at(index);
            let discarded = index >= 2 && self.at(index - 2) == "void";
            matches!(word, "for" | "while")
                || self.tokens()[index].kind == Kind::Word
                    && header.contains(word)
                    && !is_type_word(word)
                    && !discarded
        })
    }

    /// Whether a function is as the starter has it, or does nothing but perhaps return 0.
    pub fn is_unwritten(&self, name: &str, starter: &Source) -> bool {
        fn body<'a>(source: &'a Source, name: &str) -> Option<Vec<&'a str>> {
            source.function(name).map(|own| (own.body..own.tokens.end).map(|at| source.at(at)).collect())
        }
        let is_idle = |statement: &[&str]| {
            matches!(
                statement,
                [] | ["(", "void", ")", _] | ["return"] | ["return", "0" | "0.0" | "NULL" | "false"]
            )
        };
        body(self, name).is_some_and(|own| {
            own.split(|word| matches!(*word, ";" | "{" | "}")).all(is_idle)
                || Some(own) == body(starter, name)
        })
    }

    /// The functions that `name` calls, directly or not, and itself.
    pub fn reach<'a>(&'a self, name: &'a str) -> HashSet<&'a str> {
        let (mut reached, mut pending) = (HashSet::from([name]), vec![name]);
        while let Some(name) = pending.pop() {
            let body = self.function(name).map_or(0..0, |function| function.body..function.tokens.end);
            pending.extend(
                body.map(|index| self.at(index))
                    .filter(|word| self.by_name.contains_key(*word) && reached.insert(word)),
            );
        }
        reached
    }

    /// Whether a function calls one of the library's, itself or through a helper.
    pub fn calls(&self, name: &str, callee: &str) -> bool {
        let mut bodies = self
            .reach(name)
            .into_iter()
            .filter_map(|name| self.function(name))
            .flat_map(|function| function.body..function.tokens.end);
        self.function(callee).is_none() && bodies.any(|at| self.at(at) == callee && self.at(at + 1) == "(")
    }

    /// Each kind of bracket is paired apart, so that one missing `)` spoils no braces.
    fn pair_brackets(&mut self) {
        let mut partners = vec![None; self.tokens().len()];
        let mut open: [Vec<usize>; 3] = Default::default();
        let count = |brace| (0..partners.len()).filter(|index| self.at(*index) == brace).count();
        let unbalanced = count("{") != count("}");
        for index in 0..partners.len() {
            let text = self.at(index);
            if unbalanced && text == "{" && self.looks_like_new_function(index, &partners) {
                open[2].clear();
            }
            if let Some(kind) = ["(", "[", "{"].iter().position(|bracket| *bracket == text) {
                open[kind].push(index);
            } else if let Some(kind) = [")", "]", "}"].iter().position(|bracket| *bracket == text)
                && let Some(opener) = open[kind].pop()
            {
                (partners[opener], partners[index]) = (Some(index), Some(opener));
            }
            if matches!(text, "{" | "}") {
                open[0].clear();
                open[1].clear();
            }
        }
        self.partners = partners;
    }

    /// Whether `type name(...)` precedes this brace, which no statement does.
    fn looks_like_new_function(&self, brace: usize, partners: &[Option<usize>]) -> bool {
        let name = self.name_before(brace, partners);
        name.is_some_and(|name| name > 0 && (is_type_word(self.at(name - 1)) || self.at(name - 1) == "*"))
    }

    fn name_before(&self, brace: usize, partners: &[Option<usize>]) -> Option<usize> {
        let close = brace.checked_sub(1).filter(|close| self.at(*close) == ")")?;
        let name = partners[close]?.checked_sub(1)?;
        (self.tokens()[name].kind == Kind::Word && !is_statement_word(self.at(name))).then_some(name)
    }

    fn find_items(&mut self) {
        let (mut start, mut index, count) = (0, 0, self.tokens().len());
        while index < count {
            let name = self.name_before(index, &self.partners).filter(|name| *name >= start);
            match (self.at(index), name) {
                ("{", Some(name)) => {
                    let end =
                        self.partner(index).map_or_else(|| self.next_function(index), |close| close + 1);
                    let balanced = self.partner(index).is_some();
                    self.functions.push(Function { tokens: start..end, name, body: index, balanced });
                    (start, index) = (end, end);
                }
                ("{", None) => index = self.partner(index).unwrap_or(index) + 1,
                (end @ (";" | "}"), _) => {
                    // Statements and then a spare brace: the last function closed too early.
                    let stray = end == "}";
                    match self.functions.last_mut().filter(|last| stray && last.tokens.end < index) {
                        Some(last) => {
                            (last.tokens.end, last.balanced) = (index + 1, false);
                            let kept = self.declarations.partition_point(|other| other.start < last.body);
                            self.declarations.truncate(kept);
                        }
                        None => self.declarations.push(start..index + 1),
                    }
                    (start, index) = (index + 1, index + 1);
                }
                _ => index += 1,
            }
        }
        self.declarations.extend((start < count).then_some(start..count));
    }

    /// Where the function after an unclosed one starts.
    fn next_function(&self, open: usize) -> usize {
        let mut later = open + 1..self.tokens().len();
        let brace = later
            .find(|index| self.at(*index) == "{" && self.looks_like_new_function(*index, &self.partners));
        let Some(name) = brace.and_then(|brace| self.name_before(brace, &self.partners)) else {
            return self.tokens().len();
        };
        (open..name).rfind(|index| matches!(self.at(*index), ";" | "{" | "}")).unwrap_or(open) + 1
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::{
        domain::Size,
        source::{Constants, fold_constants},
    };

    fn outline(text: &str) -> Vec<(String, bool)> {
        let source = Source::new(text.into());
        source.functions().iter().map(|function| (source.name(function).into(), function.balanced)).collect()
    }

    #[test]
    fn comments_strings_and_dead_branches_hold_no_functions() {
        let text = "/* int a() { */ char *s = \"int b() {\";\n#if 0\nint c() {\n#else\nint d() {\n#endif\n}";
        assert_eq!(outline(text), [("d".into(), true)]);
    }

    #[test]
    fn a_missing_or_spare_brace_spoils_one_function() {
        let expected = [("a".to_owned(), false), ("b".to_owned(), true)];
        assert_eq!(outline("int a() { if (1) { return 1; }\nint b() { return 2; }"), expected);
        assert_eq!(outline("int a() { if (1) return 1; } return 0; }\nint b() { return 2; }"), expected);
    }

    proptest! {
           #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..ProptestConfig::default() })]

           #[test]
           fn preparing_or_salvaging_any_text_keeps_its_lines(
               pieces in prop::collection::vec(select(&[
                   "int ", "void ", "f", "main", "N", "(", ")", "f()", "{", "}", "[", "]", ";", ",", "=", "*", ":", "\n", "\n",
                   "return", "#", "#define N 1", "#include <Conio.h>", "#if 0", "#endif", "\"", "'", "/*", "*/", "//", "\\", "é",
                   "int f(){", "int a[N];", "a[1]=", "enum{N=1}", "const int N=", "case ", "sizeof ", "for(", "while(", "do", "++", "<", "\u{a0}", "\u{2013}", "scanf(\"%ld%s\",", "#else",
               ][..]), 0..40),
               line in 1..6_usize,
           ) {
               let text = pieces.concat();
               let source = Source::new(text.clone());
               let (names, size) = (["N".to_owned()], Size::new([("N".to_owned(), 3)]));
               let lines = |text: &str| text.matches('\n').count();
               for constants in [Constants::Variable(&names), Constants::Literal(&names, &size)] {
                   prop_assert_eq!(lines(&source.prepare(&constants, true, false).1), lines(&text));
                   source.with_main(&constants, "");
                   source.loop_facts();
    let probed = HashSet::from(["f"]);
    prop_assert_eq!(lines(&source.prepare_with_probes(&constants, true, false, &probed).1), lines(&text));
                   source.cause_of(line, "'N'");
               }
               prop_assert_eq!(lines(&fold_constants(&source)), lines(&text));
               if let Some(salvage) = source.without_line(line, 0) {
                   prop_assert_eq!(lines(salvage.source.text()), lines(&text));
               }
           }
       }
}
