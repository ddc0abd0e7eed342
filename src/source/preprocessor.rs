//! Just enough of the preprocessor to tell code from directives and from what `#if` leaves out.
//!
//! Only the plainest conditions are decided here. The rest are guessed until the compiler has been
//! asked, which is done before anything is marked.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use super::tokens::{Kind, Token, lex};

#[derive(Clone, Debug)]
pub struct Directive {
    pub span: Range<usize>,
    /// The tokens after the `#`.
    pub tokens: Vec<Token>,
    /// Whether it lies in a branch that is taken.
    pub is_live: bool,
}

/// The lines of the `#if`s, `#elif`s and `#else`s whose branches the compiler takes.
pub type Taken = BTreeSet<usize>;

/// No compiler here defines these.
const ELSEWHERE: &[&str] =
    &["_WIN32", "_WIN64", "WIN32", "_MSC_VER", "__APPLE__", "__cplusplus", "_CRT_SECURE_NO_WARNINGS"];

#[derive(Clone, Default)]
pub struct Separated {
    pub code: Vec<Token>,
    pub comments: Vec<Token>,
    /// All of them, also those that are left out.
    pub directives: Vec<Directive>,
    /// Each name that is ever defined, with its definitions among the directives.
    pub macros: HashMap<String, Vec<usize>>,
    /// Whether any condition had to be guessed.
    pub has_guess: bool,
    pub taken: Taken,
}

struct Conditions<'a> {
    branches: Vec<Branch>,
    defined: BTreeSet<&'a str>,
    taken: Option<&'a Taken>,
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

/// Such as `LIST_H` or `__LIST_H__`. The system's headers are guarded by names such as `_STRING_H`.
fn is_own_guard(name: &str) -> bool {
    let plain = name.trim_matches('_').trim_end_matches("_INCLUDED");
    name.starts_with("ROADTEST_ONCE_")
        || plain.ends_with("_H") && (!name.starts_with('_') || name.ends_with("__"))
}

pub fn separate(text: &str, taken: Option<&Taken>) -> Separated {
    let mut all = Separated::default();
    let mut conditions = Conditions { branches: Vec::new(), defined: BTreeSet::new(), taken };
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
                let directive = Directive { span, tokens: rest, is_live: conditions.is_live() };
                let words = directive.words(text);
                all.has_guess |= !conditions.follow(&words, token.line);
                let is_branch =
                    words.first().is_some_and(|word| word.starts_with("if") || word.starts_with("el"));
                all.taken.extend((is_branch && conditions.is_live()).then_some(token.line));
                if let (["define", name, ..], true) = (&words[..], directive.is_live) {
                    all.macros.entry((*name).into()).or_default().push(all.directives.len());
                }
                all.directives.push(directive);
            }
            _ => {
                at_line_start = false;
                if conditions.is_live() {
                    all.code.push(token);
                }
            }
        }
    }
    all
}

impl<'a> Conditions<'a> {
    fn is_live(&self) -> bool {
        self.branches.last().is_none_or(|branch| *branch == Branch::Taken)
    }

    /// Returns `false` if it had to guess.
    fn follow(&mut self, words: &[&'a str], line: usize) -> bool {
        let is_live = self.is_live();
        match words {
            ["if" | "ifdef" | "ifndef", ..] => {
                self.branches.push(if is_live { Branch::NotYet } else { Branch::Over })
            }
            ["elif" | "elifdef" | "elifndef" | "else", ..] => {}
            other => {
                match other {
                    ["endif", ..] => drop(self.branches.pop()),
                    ["define", name, ..] if is_live => drop(self.defined.insert(name)),
                    ["undef", name, ..] if is_live => drop(self.defined.remove(name)),
                    _ => {}
                }
                return true;
            }
        }
        let known = self.taken.map(|taken| taken.contains(&line)).or_else(|| self.holds(words));
        let Some(branch) = self.branches.last_mut() else { return true };
        let is_open = *branch == Branch::NotYet;
        *branch = match known.unwrap_or(words[0] != "ifdef") {
            _ if !is_open => Branch::Over,
            true => Branch::Taken,
            false => Branch::NotYet,
        };
        known.is_some() || !is_open
    }

    /// `None` if it takes a compiler to know.
    fn holds(&self, words: &[&str]) -> Option<bool> {
        let is_defined = |name| {
            self.defined
                .contains(name)
                .then_some(true)
                .or((ELSEWHERE.contains(&name) || is_own_guard(name)).then_some(false))
        };
        match *words {
            ["else", ..] | [_, "1"] => Some(true),
            [_, "0"] => Some(false),
            ["ifdef", name] | [_, "defined", name] | [_, "defined", "(", name, ")"] => is_defined(name),
            ["ifndef", name] => is_defined(name).map(|is_defined| !is_defined),
            _ => None,
        }
    }
}
