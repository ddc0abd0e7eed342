//! Where one of the compiler's messages stands, and ways to find the line that has to change.

use std::ops::Range;

use crate::source::{Function, Kind, Source, is_statement_word, is_type_word};

pub struct Scene<'a> {
    pub source: &'a Source,
    pub line: usize,
    pub message: &'a str,
    /// What the stars of the row's pattern stand for.
    pub parts: Vec<&'a str>,
}

/// The line to mark, and what `{A}` and `{B}` stand for in a row's words.
pub type Found = Option<(usize, [String; 2])>;

pub fn at(line: usize) -> Found {
    Some((line, Default::default()))
}

impl<'a> Scene<'a> {
    pub fn with(&self, first: impl Into<String>, second: impl Into<String>) -> Found {
        Some((self.line, [first.into(), second.into()]))
    }

    /// Those of its line.
    pub fn tokens(&self) -> Range<usize> {
        let all = self.source.tokens();
        all.partition_point(|token| token.line < self.line)
            ..all.partition_point(|token| token.line <= self.line)
    }

    pub fn line_of(&self, token: usize) -> Option<usize> {
        Some(self.source.tokens().get(token)?.line)
    }

    pub fn text(&self) -> &'a str {
        self.source.text().lines().nth(self.line.wrapping_sub(1)).unwrap_or_default().trim()
    }

    pub fn function(&self) -> Option<&'a Function> {
        let first = self.tokens().start;
        self.source.functions().iter().find(|function| function.tokens.contains(&first))
    }

    /// The first place on its line with these tokens, each of which may be `a|b`. An empty one matches any.
    pub fn find(&self, wanted: &[&str]) -> Option<usize> {
        let is_there = |at: usize, choices: &str| {
            choices.is_empty() || choices.split('|').any(|one| self.source.at(at) == one)
        };
        self.tokens().find(|start| (*start..).zip(wanted).all(|(at, choices)| is_there(at, choices)))
    }

    pub fn has(&self, wanted: &[&str]) -> Found {
        let found = self.find(wanted)?;
        self.with(self.source.at(found), self.source.at(found + 1))
    }

    pub fn anywhere(&self) -> Found {
        at(self.line)
    }

    /// The token that the compiler stumbled on, which it may have met only on the next line.
    fn stumbled_on(&self) -> Option<usize> {
        let named = self.message.rsplit_once(" before ")?.1;
        let is_it = |at: &usize| match (named.split('\'').nth(1), self.source.tokens()[*at].kind) {
            (Some(text), _) => self.source.at(*at) == text,
            (None, kind) => matches!(kind, Kind::Number | Kind::Quoted),
        };
        let Range { start, end } = self.tokens();
        let next = Some(end)
            .filter(|next| *next < self.source.tokens().len() && self.is_unfinished(next.wrapping_sub(1)));
        next.into_iter().chain(start..end).find(is_it)
    }

    /// Whether a statement could end with this token and a semicolon.
    fn is_unfinished(&self, token: usize) -> bool {
        self.source.ends_a_value(token)
            || self.source.at(token) == "return"
            || self.source.at(token) == ")" && !self.source.ends_a_head(token)
    }

    /// The line after which something is missing.
    pub fn before_the_stumble(&self) -> Found {
        let before = self.stumbled_on().and_then(|token| token.checked_sub(1));
        let before = before.filter(|token| !matches!(self.source.at(*token), ";" | "{"));
        at(before.and_then(|token| self.line_of(token)).unwrap_or(self.line))
    }

    /// For a line that has been read as more of the last one, as `*low = 0;` is.
    pub fn after_an_unfinished_line(&self) -> Found {
        let first = self.tokens().start;
        let last = self.line_of(first.checked_sub(1)?)?;
        let may_start = matches!(self.source.at(first), "*" | "(" | "++" | "--");
        let is_new = self.source.indentation(self.line) <= self.source.indentation(last);
        at(last).filter(|_| {
            may_start
                && is_new
                && self.is_unfinished(first - 1)
                && self.source.at(self.tokens().end - 1) == ";"
        })
    }

    /// gcc takes what follows a prototype with no `;` for its parameters, in the manner of old C.
    pub fn after_an_unfinished_prototype(&self) -> Found {
        let source = self.source;
        let headers = source.functions().iter().map(|function| function.tokens.start..function.body);
        let mut outside = headers.chain(source.declarations().iter().cloned()).flatten();
        let is_end = |close: &usize| {
            let name = source
                .partner(*close)
                .filter(|_| source.at(*close) == ")")
                .and_then(|open| open.checked_sub(1));
            name.is_some_and(|name| {
                source.is_word(name) && source.is_word(close + 1) && !source.at(close + 1).starts_with("__")
            }) && self.line_of(*close) < self.line_of(close + 1)
                && self.line_of(*close) <= Some(self.line)
        };
        at(self.line_of(outside.find(is_end)?)?)
    }

    /// The end of a struct, an enum or a union that no `;` follows.
    pub fn after_an_unfinished_type(&self) -> Found {
        let source = self.source;
        let is_end = |close: &usize| {
            let open = source.partner(*close).filter(|_| source.at(*close) == "}");
            open.is_some_and(|open| {
                (1..=2).any(|back| matches!(source.at(open.wrapping_sub(back)), "struct" | "enum" | "union"))
            })
        };
        let close = (0..self.tokens().end).rev().take(self.tokens().len() + 3).find(is_end)?;
        let last =
            close + usize::from(source.is_word(close + 1) && self.line_of(close + 1) == self.line_of(close));
        at(self.line_of(last)?).filter(|_| source.is_word(last + 1))
    }

    /// A bracket near the line that nothing pairs with.
    pub fn unpaired(&self, brackets: &[&str]) -> Found {
        let (source, own) = (self.source, self.tokens());
        let start = (0..own.start.saturating_sub(1))
            .rfind(|at| matches!(source.at(*at), ";" | "{" | "}"))
            .unwrap_or(0);
        let start = (0..start)
            .rev()
            .take_while(|at| self.line_of(*at) == self.line_of(start))
            .last()
            .unwrap_or(start);
        let found = (start..own.end)
            .rfind(|at| brackets.contains(&source.at(*at)) && source.partner(*at).is_none())?;
        let other = match source.at(found) {
            "(" => ")",
            ")" => "(",
            "[" => "]",
            _ => "[",
        };
        Some((self.line_of(found)?, [source.at(found).into(), other.into()]))
    }

    /// A quotation mark that its line does not close. The compiler may stumble only later.
    pub fn open_quote(&self) -> Found {
        let is_open = |at: &usize| {
            let text = self.source.at(*at);
            self.source.tokens()[*at].kind == Kind::Quoted && (text.len() == 1 || !text.ends_with(&text[..1]))
        };
        let found = self.tokens().find(is_open)?;
        self.with(&self.source.at(found)[..1], "")
    }

    /// Two values side by side.
    pub fn missing_operator(&self) -> Found {
        let source = self.source;
        let is_value = |at: usize| {
            source.is_word(at) && !is_type_word(source.at(at)) && !is_statement_word(source.at(at))
                || matches!(source.tokens()[at].kind, Kind::Number | Kind::Quoted)
        };
        let is_gap = |at: &usize| {
            let are_texts = source.at(*at).starts_with('"') && source.at(at - 1).starts_with('"');
            is_value(*at)
                && source.ends_a_value(at - 1)
                && !matches!(source.at(at - 1), "++" | "--")
                && !are_texts
        };
        let variables = source.variables();
        let is_declaration = |at: &usize| {
            source.is_word(at - 1) && variables.at(at - 1).is_none() && !source.defines(source.at(at - 1))
        };
        let second = self.tokens().skip(1).filter(is_gap).find(|at| !is_declaration(at))?;
        // Otherwise two statements share the line.
        let is_statement =
            matches!(source.at(second + 1), "=" | "+=" | "-=" | "(") && source.call_round(second).is_none();
        self.with(source.at(second - 1), source.at(second)).filter(|_| !is_statement)
    }

    /// A head of a `for` without its two semicolons.
    pub fn short_for(&self) -> Found {
        let open = self.find(&["for", "("])? + 1;
        let semicolons = (open..self.source.partner(open)?).filter(|at| self.source.at(*at) == ";").count();
        at(self.line).filter(|_| semicolons != 2)
    }

    /// The head of the `if` that an `else` was meant for, if a `;` ends it, or else if it lacks braces.
    pub fn head_before_else(&self, has_semicolon: bool) -> Found {
        let (source, word) = (self.source, self.find(&["else"])?);
        let is_aligned = |at: &usize| {
            source.at(*at) == "if"
                && self.line_of(*at).map(|line| source.indentation(line))
                    <= Some(source.indentation(self.line))
        };
        let head = (self.function()?.body..word).rfind(is_aligned)?;
        let after = source.at(source.partner(head + 1)? + 1);
        at(self.line_of(head)?).filter(|_| if has_semicolon { after == ";" } else { after != "{" })
    }

    /// As in `if (a) && (b)`.
    pub fn condition_outside_brackets(&self) -> Found {
        let close = self.source.partner(self.find(&["if|while", "("])? + 1)?;
        at(self.line).filter(|_| {
            matches!(self.source.at(close + 1), "&&" | "||" | "==" | "!=" | "<" | ">" | "<=" | ">=")
        })
    }

    pub fn type_in_a_call(&self) -> Found {
        let source = self.source;
        let is_it = |at: &usize| {
            is_type_word(source.at(*at))
                && source.call_round(*at).is_some_and(|name| !is_statement_word(name))
        };
        self.with(source.at(self.tokens().filter(|at| source.is_word(at + 1)).find(is_it)?), "")
    }

    /// `while (c = next())` may be meant, and only an `=` before a plain value is hardly ever.
    pub fn assignment_as_test(&self) -> Found {
        let is_call = self.find(&["=", "", "("]).is_some() || self.find(&["=", "*", "", "++"]).is_some();
        at(self.line).filter(|_| !is_call || self.find(&["while|for"]).is_none())
    }

    /// What a format is for, and what it is given.
    pub fn types_of_a_format(&self) -> Found {
        self.with(self.parts[self.parts.len().checked_sub(3)?], *self.parts.last()?)
    }

    pub fn scans_into_a_value(&self) -> Found {
        let given = self.message.rsplit_once("has type '")?.1;
        self.has(&["scanf|sscanf|fscanf|scanf_s"]).filter(|_| !given.contains(['*', '[']))
    }

    /// A function's header with a `;` between it and its body.
    pub fn header_with_semicolon(&self) -> Found {
        let source = self.source;
        let brace = self
            .tokens()
            .find(|at| [2, 1, 0].map(|back| source.at(at.wrapping_sub(back))) == [")", ";", "{"])?;
        at(self.line_of(brace - 1)?)
    }
}
