//! Just enough of the preprocessor to tell code from directives and from what `#if` leaves out.
//!
//! The compiler has the last word. A wrong guess here costs a line number, not a mark.

use std::{collections::HashSet, ops::Range};

use super::tokens::{Kind, Token, lex};

#[derive(Clone, Debug)]
pub struct Directive {
    pub span: Range<usize>,
    /// The tokens after the `#`.
    pub tokens: Vec<Token>,
}

#[derive(Default)]
pub struct Separated {
    pub code: Vec<Token>,
    pub comments: Vec<Token>,
    /// All of them, also those that are left out.
    pub directives: Vec<Directive>,
    pub macros: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    NotYet,
    Over,
}

impl Directive {
    pub fn words<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.tokens.iter().map(|token| &text[token.span.clone()]).collect()
    }
}

pub fn separate(text: &str) -> Separated {
    let mut all = Separated::default();
    let mut branches = Vec::new();
    let mut tokens = lex(text);
    let mut at_line_start = true;
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::Comment => all.comments.push(token),
            Kind::Newline => at_line_start = true,
            _ if at_line_start && &text[token.span.clone()] == "#" => {
                let line = tokens.by_ref().take_while(|token| token.kind != Kind::Newline);
                let (comments, rest): (Vec<_>, Vec<_>) = line.partition(|token| token.kind == Kind::Comment);
                all.comments.extend(comments);
                let span = token.span.start..rest.last().unwrap_or(&token).span.end;
                let directive = Directive { span, tokens: rest };
                follow(&directive.words(text), &mut branches, &mut all.macros);
                all.directives.push(directive);
            }
            _ => {
                at_line_start = false;
                if is_live(&branches) {
                    all.code.push(token);
                }
            }
        }
    }
    all
}

fn is_live(branches: &[Branch]) -> bool {
    branches.last().is_none_or(|branch| *branch == Branch::Taken)
}

fn follow(words: &[&str], branches: &mut Vec<Branch>, macros: &mut HashSet<String>) {
    let live = is_live(branches);
    let choose = |holds| if holds { Branch::Taken } else { Branch::NotYet };
    match (words, branches.last_mut()) {
        (["if" | "ifdef" | "ifndef", ..], _) => {
            branches.push(if live { choose(holds(words, macros)) } else { Branch::Over });
        }
        (["elif" | "else", ..], Some(branch)) => {
            *branch = if *branch == Branch::NotYet { choose(holds(words, macros)) } else { Branch::Over };
        }
        (["endif", ..], _) => drop(branches.pop()),
        (["define", name, ..], _) if live => drop(macros.insert((*name).into())),
        (["undef", name, ..], _) if live => drop(macros.remove(*name)),
        _ => {}
    }
}

/// A condition that is not one of the usual few is taken to hold.
fn holds(words: &[&str], macros: &HashSet<String>) -> bool {
    let defined = |name: &str| {
        macros.contains(name) || matches!(name, "__GNUC__" | "__linux__" | "__unix__" | "__STDC__")
    };
    let words: Vec<_> = words.iter().copied().filter(|word| !matches!(*word, "(" | ")")).collect();
    match words[..] {
        ["ifdef", name] | [_, "defined", name] => defined(name),
        ["ifndef", name] | [_, "!", "defined", name] => !defined(name),
        [_, word] => word != "0" && (defined(word) || word.starts_with(|c: char| c.is_ascii_digit())),
        _ => true,
    }
}
