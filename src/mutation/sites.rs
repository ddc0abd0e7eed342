//! The parts of a function that can be swapped for another while it runs.

use std::ops::Range;

use crate::source::{Function, Kind, Source, is_statement_word, is_type_word};

#[derive(Clone)]
pub struct Site {
    pub tokens: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// One that holds no other.
    Statement,
    /// A block or a `switch`. It is copied whole for a mutant that no smaller site holds, as in a declaration or a label.
    Block,
    Condition,
    /// An expression whose value is not used, as at either end of a `for`.
    Effect,
    /// The first value of the variable that this token names.
    Initialiser(usize),
}

pub struct Sites<'a> {
    source: &'a Source,
    /// Each comes before those inside it.
    pub all: Vec<Site>,
    /// The tokens from each local variable's name to the end of its scope.
    pub locals: Vec<Range<usize>>,
    /// The name of each that a `goto` can go to.
    pub labels: Vec<usize>,
}

impl<'a> Sites<'a> {
    pub fn of(source: &'a Source, function: &Function) -> Self {
        let mut sites = Self { source, all: Vec::new(), locals: Vec::new(), labels: Vec::new() };
        sites.statement(function.body, function.tokens.end);
        sites
    }

    fn add(&mut self, tokens: Range<usize>, role: Role) {
        self.all.extend((!tokens.is_empty()).then_some(Site { tokens, role }));
    }

    /// Reads the statement at `at`, in a block that goes on until `end`. Returns where the next one starts.
    fn statement(&mut self, at: usize, end: usize) -> usize {
        let source = self.source;
        let close = |open: usize| source.partner(open).unwrap_or(end).max(open);
        let past = |word| source.next_outside_brackets(at..end, &[word]).map_or(end, |found| found + 1);
        match (source.at(at), source.at(at + 1)) {
            _ if at >= end => end,
            ("{", _) => {
                self.add(at..close(at) + 1, Role::Block);
                self.inside(at)
            }
            ("switch", "(") if source.at(close(at + 1) + 1) == "{" => {
                self.add(at..close(close(at + 1) + 1) + 1, Role::Block);
                self.inside(close(at + 1) + 1)
            }
            (word @ ("if" | "while"), "(") => {
                self.add(at + 2..close(at + 1), Role::Condition);
                let next = self.statement(close(at + 1) + 1, end);
                if word == "if" && source.at(next) == "else" { self.statement(next + 1, end) } else { next }
            }
            // Its `while` reads as a loop with an empty body.
            ("do", _) => {
                let next = self.statement(at + 1, end);
                self.statement(next, end)
            }
            ("for", "(") => self.counted_loop(at + 2..close(at + 1), end),
            ("case", _) => self.statement(past(":"), end),
            (label, ":") => {
                self.labels.extend((label != "default").then_some(at));
                self.statement(at + 2, end)
            }
            (";", _) => at + 1,
            // A macro that stands for the head of a loop.
            (_, "(") if source.at(close(at + 1) + 1) == "{" && source.at(at) != "return" => {
                self.statement(close(at + 1) + 1, end)
            }
            _ => {
                let next = past(";");
                if self.is_declaration(at) {
                    self.declaration(at..next - 1, end);
                } else {
                    self.add(at..next, Role::Statement);
                }
                next
            }
        }
    }

    fn inside(&mut self, open: usize) -> usize {
        let (close, mut at) = (self.source.partner(open).unwrap_or(open), open + 1);
        while at < close {
            at = self.statement(at, close);
        }
        close + 1
    }

    fn counted_loop(&mut self, head: Range<usize>, end: usize) -> usize {
        let own = self.locals.len();
        let roles = [Role::Effect, Role::Condition, Role::Effect];
        for (part, role) in self.source.split(head.clone(), ";").into_iter().zip(roles) {
            if part.start == head.start && self.is_declaration(part.start) {
                self.declaration(part, end);
            } else {
                self.add(part, role);
            }
        }
        let own = own..self.locals.len();
        let next = self.statement(head.end + 1, end);
        self.locals[own].iter_mut().for_each(|scope| scope.end = next);
        next
    }

    fn is_declaration(&self, at: usize) -> bool {
        let (source, word) = (self.source, self.source.at(at));
        let is_word = |at: usize| source.tokens().get(at).is_some_and(|token| token.kind == Kind::Word);
        let name = (at + 1..).find(|next| source.at(*next) != "*").unwrap_or(at);
        is_type_word(word) || is_word(at) && !is_statement_word(word) && (is_word(name) || word == "struct")
    }

    fn declaration(&mut self, tokens: Range<usize>, end: usize) {
        let source = self.source;
        let is_fixed = tokens.clone().any(|at| source.at(at) == "static");
        for part in source.split(tokens, ",") {
            let after = source.next_outside_brackets(part.clone(), &["=", "["]).unwrap_or(part.end);
            let name = after.saturating_sub(1);
            self.locals.push(name..end);
            let is_plain = source.tokens()[name].kind == Kind::Word && source.at(after + 1) != "{";
            if source.at(after) == "=" && is_plain && !is_fixed {
                self.add(after + 1..part.end, Role::Initialiser(name));
            }
        }
    }
}
