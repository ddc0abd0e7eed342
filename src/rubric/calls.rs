//! The two small notations in a case file: `n = count(word); AddCar(3, 1, 2)` and `7x18`.

use std::ops::Range;

use crate::source::{Kind, lex};

/// A statement or an argument. What it means is up to the assignment.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    /// The `name` of `name = ...`.
    pub target: Option<String>,
    /// All the rest.
    pub text: String,
    /// The name and the arguments, if the rest is one call.
    pub call: Option<(String, Vec<Written>)>,
}

impl Written {
    /// Its text without any quotes round it.
    pub fn word(&self) -> &str {
        self.text.trim_matches(['\'', '"', '‘', '’'])
    }

    pub fn arguments(&self) -> &[Self] {
        self.call.as_ref().map_or(&[], |(_, arguments)| arguments)
    }
}

type Token<'a> = (Kind, &'a str, Range<usize>);

pub fn parse_calls(text: &str) -> Result<Vec<Written>, String> {
    // The apostrophe in a name such as `ann's.txt` starts no character.
    let follows_letter = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let plain: String =
        text.char_indices().map(|(at, c)| if c == '\'' && follows_letter(at) { '_' } else { c }).collect();
    let tokens = lex(&plain).filter(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
    let tokens: Vec<_> = tokens.map(|token| (token.kind, &plain[token.span.clone()], token.span)).collect();
    // A new statement needs no `;` before it.
    let ends = |so_far: &[Token], next: &Token| {
        let is_whole = |last: &Token| {
            last.0 != Kind::Symbol || matches!(last.1, "}" | "]") || call(assigned(so_far).1).is_some()
        };
        next.0 == Kind::Word && so_far.last().is_some_and(is_whole)
    };
    let statements: Vec<_> = split(&tokens, ";", ends)
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(|part| written(text, part, true))
        .collect();
    match statements.iter().find(|each| each.call.is_none() && each.target.is_none()) {
        Some(Written { text, .. }) => {
            Err(format!("`{text}` is not a call: write the name, then its arguments between ( and )"))
        }
        None if statements.is_empty() => Err("a case needs at least one call".into()),
        None => Ok(statements),
    }
}

fn written(text: &str, tokens: &[Token], is_statement: bool) -> Written {
    let (target, rest) = assigned(tokens);
    let call = call(rest).filter(|_| is_statement).map(|(name, inside)| {
        let mut arguments = split(inside, ",", |_, _| false);
        arguments.pop_if(|last| last.is_empty());
        (name.into(), arguments.into_iter().map(|part| written(text, part, false)).collect())
    });
    let span = rest.first().zip(rest.last()).map_or(0..0, |(first, last)| first.2.start..last.2.end);
    Written { target: target.map(String::from), text: text[span].into(), call }
}

fn assigned<'t, 'a>(tokens: &'t [Token<'a>]) -> (Option<&'a str>, &'t [Token<'a>]) {
    match tokens {
        [(Kind::Word, name, _), (_, "=", _), rest @ ..]
        | [(_, "&", _), (Kind::Word, name, _), (_, "=", _), rest @ ..] => (Some(name), rest),
        all => (None, all),
    }
}

/// The name and what lies between the brackets.
fn call<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'a str, &'t [Token<'a>])> {
    let [(Kind::Word, name, _), (_, "(", _), inside @ .., (_, ")", _)] = tokens else { return None };
    let depth = inside.iter().try_fold(0_usize, |depth, token| depth.checked_add_signed(nesting(token)));
    (depth == Some(0)).then_some((name, inside))
}

fn nesting(token: &Token) -> isize {
    isize::from(matches!(token.1, "(" | "{" | "[")) - isize::from(matches!(token.1, ")" | "}" | "]"))
}

/// Outside all brackets: at each `separator`, and wherever a part `ends` before the next token.
fn split<'t, 'a>(
    tokens: &'t [Token<'a>],
    separator: &str,
    ends: impl Fn(&[Token], &Token) -> bool,
) -> Vec<&'t [Token<'a>]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 && (token.1 == separator || ends(&tokens[start..at], token)) {
            parts.push(&tokens[start..at]);
            start = at + usize::from(token.1 == separator);
        }
        depth += nesting(token);
    }
    parts.push(&tokens[start..]);
    parts
}

pub fn parse_size(text: &str) -> Result<Vec<i32>, String> {
    let numbers = text.split(['x', 'X', '×']).map(|number| number.trim().parse());
    numbers.collect::<Result<_, _>>().map_err(|_| format!("`{text}` is not a size: write it like 7x18"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Vec<String> {
        let show = |each: &Written| {
            format!("{}{}", each.target.as_ref().map_or(String::new(), |name| format!("{name}:")), each.text)
        };
        let statement = |each: &Written| match &each.call {
            Some((name, arguments)) => {
                format!("{name} {}", arguments.iter().map(show).collect::<Vec<_>>().join("|"))
            }
            None => show(each),
        };
        parse_calls(text).unwrap().iter().map(statement).collect()
    }

    #[test]
    fn calls_are_split_outside_quotes_and_brackets() {
        assert_eq!(outline("f() g(1, 'a', ',')\nh(ann's.txt);;"), ["f ", "g 1|'a'|','", "h ann's.txt"]);
        assert_eq!(outline("n = f({1, 2}, s = \"a;)\", &out) /* ; */"), ["f {1, 2}|s:\"a;)\"|&out"]);
        assert_eq!(
            outline("top = (int)x + M(1)  ; row = {1} f(ā/b.txt)"),
            ["top:(int)x + M(1)", "row:{1}", "f ā/b.txt"]
        );
        for broken in ["", "f(1", "f", "f(1))", "3"] {
            assert!(parse_calls(broken).is_err(), "{broken}");
        }
    }
}
