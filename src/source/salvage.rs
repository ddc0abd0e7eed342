//! Takes out the part of a file that holds an error, so that the rest can still be marked.
//! Nothing is ever repaired.

use std::ops::Range;

use super::{Edits, Function, Source, tokens::is_type_word};

/// How far past an open comment the next function is looked for.
const MAX_LINES: usize = 2000;

pub struct Salvage {
    pub source: Source,
    pub removed: Removed,
}

pub enum Removed {
    /// The function is still there, and stops whoever calls it.
    Body(String),
    Function(String),
    /// A line or a declaration outside any function.
    Other,
}

impl Source {
    /// Removes what `line` belongs to. A removed body reports gap number `gap` when it is reached.
    pub fn without_line(&self, line: usize, gap: usize) -> Option<Salvage> {
        let (span, text, removed) = self.part_at(line, gap)?;
        let mut edits = Edits::default();
        edits.replace(span.clone(), text);
        let mut text = edits.apply(self.text());
        // What the part's directives defined or opened still holds for the rest of the file.
        let kept = self.directives().iter().filter(|d| span.start < d.span.start && d.span.end < span.end);
        let mut lines: Vec<_> = text.split('\n').collect();
        for directive in kept.filter(|d| d.tokens.first().is_some_and(|first| first.line != line)) {
            let original = self.text()[directive.span.clone()].split('\n');
            let first = self.text()[..directive.span.start].matches('\n').count();
            lines.iter_mut().skip(first).zip(original).for_each(|(place, kept)| *place = kept);
        }
        text = lines.join("\n");
        (text != self.text()).then(|| Salvage { source: self.edited(text), removed })
    }

    /// With an empty body for each function that `is_spare`.
    pub fn hollowed(&self, is_spare: impl Fn(&str) -> bool) -> Source {
        let mut edits = Edits::default();
        for function in
            self.functions().iter().filter(|function| function.balanced && is_spare(self.name(function)))
        {
            let body = self.span(&(function.body..function.tokens.end));
            if self.directives().iter().all(|directive| !body.contains(&directive.span.start)) {
                edits.replace(body, "{}");
            }
        }
        self.edited(edits.apply(self.text()))
    }

    /// The functions that may be called though no body names them: from a table, through a macro or as a constructor.
    pub fn called_unseen(&self) -> impl Iterator<Item = &str> {
        let initialisers =
            self.declarations().iter().flat_map(|tokens| tokens.clone().skip_while(|at| self.at(*at) != "="));
        let in_macros =
            self.directives().iter().flat_map(|directive| &directive.tokens).map(|token| self.of(token));
        let with_attribute =
            self.functions().iter().filter(|function| self.header(function).contains("__attribute__"));
        let named =
            initialisers.map(|at| self.at(at)).chain(in_macros).filter(|word| self.function(word).is_some());
        named.chain(with_attribute.map(|function| self.name(function)))
    }

    /// The line of a `/*` that was left open, and the text without it. That comment is taken to end
    /// where the next function starts. A later comment may have closed it, and so hidden a `required` function.
    pub fn without_open_comment(&self, required: &[&str]) -> Option<(usize, Source)> {
        let hides_work = |rest: &str| {
            let inside = Source::new(rest.split_once('\n').map_or("", |(_, inside)| inside).into());
            let hides = |name: &&str| self.function(name).is_none() && inside.words().contains(name);
            // A comment that puts code aside has nothing else on its first line, and no `/*` inside.
            rest.lines()
                .next()
                .is_some_and(|first| first.contains(char::is_alphabetic) && !first.contains('{'))
                && required.iter().any(hides)
        };
        let is_open = |text: &str| {
            text.strip_prefix("/*")
                .is_some_and(|rest| !rest.ends_with("*/") || rest.contains("/*") && hides_work(rest))
        };
        let comment = self.comments().iter().find(|comment| is_open(self.of(comment)))?;
        let text = self.of(comment);
        let starts_function = |at: &usize| {
            let rest = &text[at + 1..];
            let header = rest.split_once('{').map_or("", |(header, _)| header).trim_end();
            let name = header.split_once('(').map_or("", |(name, _)| name);
            rest.starts_with(char::is_alphabetic)
                && header.ends_with(')')
                && !header.contains(';')
                && !name.contains('\n')
                && (2..=4).contains(&name.split_whitespace().count())
        };
        let length = text
            .match_indices('\n')
            .map(|(at, _)| at)
            .take(MAX_LINES)
            .find(starts_function)
            .or((!text.ends_with("*/")).then_some(text.len()))?;
        let mut edits = Edits::default();
        edits.replace(comment.span.start..comment.span.start + length, "");
        Some((comment.line, self.edited(edits.apply(self.text()))))
    }

    /// The line on which a function with unpaired braces starts its body. After that the
    /// compiler's idea of where an error lies is of no use.
    pub fn unbalanced_line(&self) -> Option<usize> {
        let function = self.functions().iter().find(|function| !function.balanced)?;
        Some(self.tokens()[function.body].line)
    }

    fn part_at(&self, line: usize, gap: usize) -> Option<(Range<usize>, String, Removed)> {
        let line_of = |index: usize| self.tokens()[index].line;
        let covers =
            |tokens: &Range<usize>| (line_of(tokens.start)..=line_of(tokens.end - 1)).contains(&line);
        let other = |span| Some((span, String::new(), Removed::Other));

        if let Some(function) = self.functions().iter().find(|function| covers(&function.tokens)) {
            let name = self.name(function).to_owned();
            let body = function.body..function.tokens.end;
            if line >= line_of(function.body) && self.at(function.body + 1) != "__roadtest_missing" {
                let trap = format!("{{ __roadtest_missing({gap}); __builtin_unreachable(); }}");
                return Some((self.span(&body), trap, Removed::Body(name)));
            }
            return match self.stray_lines(function) {
                Some(stray) => other(self.span(&stray)),
                None => Some((self.span(&function.tokens), String::new(), Removed::Function(name))),
            };
        }
        let on_line = |directive: &&super::preprocessor::Directive| {
            directive.tokens.iter().any(|token| token.line == line)
        };
        if let Some(directive) = self.directives().iter().find(on_line) {
            return other(directive.span.clone());
        }
        let declaration = self.declarations().iter().find(|tokens| covers(tokens))?;
        // Half of a struct or an initialiser would mean something that the student did not write.
        if declaration.clone().any(|index| self.at(index) == "{") {
            return other(self.span(declaration));
        }
        other(self.span(&self.first_line(declaration.clone())))
    }

    /// The first line of whatever precedes a function's own header, such as a comment without `//`.
    fn stray_lines(&self, function: &Function) -> Option<Range<usize>> {
        let mut first = self.first_line(function.tokens.clone());
        // Half of a struct that lacks its `;` would leave a brace that spoils the function before it.
        if let Some(close) = (function.tokens.start..function.name).rfind(|at| self.at(*at) == "}") {
            first.end = self.first_line(close..function.name).end;
        }
        let only_a_type = first.clone().all(|index| is_type_word(self.at(index)));
        (first.end <= function.name && !only_a_type).then_some(first)
    }

    fn first_line(&self, tokens: Range<usize>) -> Range<usize> {
        let line = self.tokens()[tokens.start].line;
        tokens.start..tokens.clone().find(|index| self.tokens()[*index].line != line).unwrap_or(tokens.end)
    }
}
