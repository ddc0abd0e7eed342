//! The variables that a file declares, as far as its tokens tell.

use std::{collections::HashMap, ops::Range};

use super::{Kind, Source, is_statement_word, is_type_word};

/// All positions are indices of tokens.
pub struct Variable {
    pub name: usize,
    /// The words before the first name of its declaration, such as `const int`.
    pub specifiers: Range<usize>,
    /// Its stars, its name and its brackets.
    pub declarator: Range<usize>,
    /// From its `=` on. It is empty if there is none.
    pub initialiser: Range<usize>,
    pub scope: Range<usize>,
    pub home: Home,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Global,
    Parameter,
    Local,
}

pub struct Variables<'a> {
    source: &'a Source,
    pub all: Vec<Variable>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The declarations inside functions, those of types and prototypes included.
    pub statements: Vec<Range<usize>>,
}

impl Source {
    pub fn variables(&self) -> Variables<'_> {
        let (all, by_name, statements) = Default::default();
        let mut found = Variables { source: self, all, by_name, statements };
        for tokens in self.declarations() {
            found.read(tokens.start..tokens.end - 1, self.tokens().len(), Home::Global);
        }
        for function in self.functions() {
            for tokens in self.parameters(function) {
                found.read(tokens, function.tokens.end, Home::Parameter);
            }
            found.read_body(function.body..function.tokens.end);
        }
        found
    }

    /// Whether a `)` ends the head of an `if`, a loop or a `switch`.
    pub fn ends_a_head(&self, close: usize) -> bool {
        let word = self.partner(close).filter(|_| self.at(close) == ")").map(|open| open.wrapping_sub(1));
        word.is_some_and(|word| matches!(self.at(word), "if" | "for" | "while" | "switch"))
    }

    /// Whether a value ends at this token, so that a `*` after it multiplies.
    pub fn ends_a_value(&self, at: usize) -> bool {
        match self.tokens().get(at).map(|token| token.kind) {
            Some(Kind::Word) => !is_statement_word(self.at(at)) && !is_type_word(self.at(at)),
            Some(Kind::Number | Kind::Quoted) => true,
            // A cast ends with a type.
            _ if self.at(at) == ")" => {
                let inside = self.at(at.wrapping_sub(1));
                !self.ends_a_head(at) && inside != "*" && !is_type_word(inside)
            }
            _ => matches!(self.at(at), "]" | "++" | "--"),
        }
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.tokens().get(at).is_some_and(|token| token.kind == Kind::Word)
    }
}

impl Variable {
    pub fn has(&self, source: &Source, words: &[&str]) -> bool {
        self.specifiers.clone().any(|at| words.contains(&source.at(at)))
    }

    /// How many stars and pairs of brackets it has.
    pub fn depth(&self, source: &Source) -> usize {
        self.declarator
            .clone()
            .filter(|at| source.at(*at) == "[" || *at < self.name && source.at(*at) == "*")
            .count()
    }
}

impl<'a> Variables<'a> {
    /// The one that a token names.
    pub fn at(&self, token: usize) -> Option<&Variable> {
        let is_member = matches!(
            self.source.at(token.wrapping_sub(1)),
            "." | "->" | "struct" | "union" | "enum" | "goto"
        );
        self.named(self.source.at(token)).rfind(|each| !is_member && each.scope.contains(&token))
    }

    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Variable> + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().map(|nth| &self.all[*nth])
    }

    fn read_body(&mut self, body: Range<usize>) {
        let (source, mut blocks, mut at) = (self.source, Vec::new(), body.start);
        while at < body.end {
            match source.at(at) {
                "{" => blocks.push(source.partner(at).unwrap_or(body.end)),
                "}" => drop(blocks.pop()),
                _ => {}
            }
            let is_loop = source.at(at) == "(" && source.at(at - 1) == "for";
            let may_start = is_loop || matches!(source.at(at), ";" | "{" | "}" | ":");
            at += 1;
            if may_start && self.specifiers_end(at).is_some() {
                let end = source.next_outside_brackets(at..body.end, &[";", "}"]).unwrap_or(body.end);
                let block_end = blocks.last().copied().unwrap_or(body.end);
                let head_end = source.partner(at - 1).filter(|_| is_loop);
                let loop_end = head_end.and_then(|close| self.statement_end(close + 1..block_end));
                self.read(at..end, loop_end.unwrap_or(block_end), Home::Local);
                self.statements.push(at..end);
                at = end;
            }
        }
    }

    fn statement_end(&self, mut within: Range<usize>) -> Option<usize> {
        loop {
            let end = self.source.next_outside_brackets(within.clone(), &[";", "{"])?;
            within.start = self.source.partner(end).unwrap_or(end) + 1;
            if self.source.at(within.start) != "else" {
                return Some(within.start);
            }
        }
    }

    /// `None` unless a declaration starts here.
    fn specifiers_end(&self, start: usize) -> Option<usize> {
        let (source, mut at, mut has_type) = (self.source, start, false);
        loop {
            match source.at(at) {
                "const" | "static" | "volatile" | "register" | "inline" | "extern" | "typedef" => {}
                "struct" | "union" | "enum" => {
                    at += usize::from(source.is_word(at + 1));
                    at = source.partner(at + 1).filter(|_| source.at(at + 1) == "{").unwrap_or(at);
                    has_type = true;
                }
                word if is_type_word(word) => has_type = true,
                word if !has_type
                    && source.is_word(at)
                    && !is_statement_word(word)
                    && self.at(at).is_none() =>
                {
                    let name = (at + 1..).find(|next| source.at(*next) != "*")?;
                    if !source.is_word(name)
                        || name > at + 1 && !matches!(source.at(name + 1), "=" | ";" | "," | "[" | ")" | "(")
                    {
                        return None;
                    }
                    has_type = true;
                }
                _ => return has_type.then_some(at),
            }
            at += 1;
        }
    }

    fn read(&mut self, tokens: Range<usize>, scope_end: usize, home: Home) {
        let source = self.source;
        let Some(specifiers) = self.specifiers_end(tokens.start).map(|end| tokens.start..end) else { return };
        if specifiers.clone().any(|at| source.at(at) == "typedef") {
            return;
        }
        for part in source.split(specifiers.end..tokens.end, ",") {
            let equals = source.next_outside_brackets(part.clone(), &["="]).unwrap_or(part.end);
            let is_name = |at: &usize| {
                source.is_word(*at) && !is_type_word(source.at(*at)) && source.at(*at) != "restrict"
            };
            if let Some(name) = (part.start..equals).find(is_name).filter(|name| source.at(name + 1) != "(") {
                self.by_name.entry(source.at(name)).or_default().push(self.all.len());
                self.all.push(Variable {
                    name,
                    specifiers: specifiers.clone(),
                    declarator: part.start..equals,
                    initialiser: equals..part.end,
                    scope: name..scope_end,
                    home,
                });
            }
        }
    }
}
