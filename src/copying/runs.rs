//! A file as runs of tokens that renaming, reformatting and reordering leave as they are.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use rustc_hash::FxHasher;

use crate::source::{Kind, Token, is_statement_word, is_type_word, lex};

/// A hash.
pub type Run = u64;

/// In tokens. The shorter survives more edits, and the longer is less often shared by chance.
const LENGTHS: [usize; 2] = [7, 13];
/// More than this of one file is not read.
const MAX_TOKENS: usize = 100_000;

enum Part<'a> {
    Fixed(&'a str),
    /// One of the student's own, or of the library's.
    Name(&'a str),
}

/// Each function and each declaration is apart from the others, so their order makes no difference.
fn items(text: &str) -> Vec<Vec<(Part<'_>, Range<usize>)>> {
    let (mut items, mut depth, mut directive) = (vec![Vec::new()], 0_usize, None);
    for Token { kind, span, line } in lex(text).take(MAX_TOKENS) {
        let word = &text[span.clone()];
        directive = if word == "#" { Some(line) } else { directive };
        depth = (depth + usize::from(word == "{")).saturating_sub(usize::from(word == "}"));
        let part = match (kind, word) {
            _ if directive == Some(line) => continue,
            (Kind::Comment | Kind::Newline, _) | (_, "{" | "}" | "const" | "static") => None,
            (_, "long" | "short" | "unsigned" | "size_t") => Some(Part::Fixed("int")),
            (_, "float") => Some(Part::Fixed("double")),
            (Kind::Word, _)
                if !is_type_word(word)
                    && !is_statement_word(word)
                    && !matches!(word, "break" | "continue" | "struct") =>
            {
                Some(Part::Name(word))
            }
            _ => Some(Part::Fixed(word)),
        };
        items.last_mut().into_iter().zip(part).for_each(|(item, part)| item.push((part, span.clone())));
        if depth == 0 && matches!(word, "}" | ";") {
            items.push(Vec::new());
        }
    }
    items
}

/// Each with the bytes that it covers.
pub fn runs(text: &str) -> Vec<(Run, Range<usize>)> {
    let mut all = Vec::new();
    for item in items(text) {
        // A name stands for how far back it was last used, which tells `a = a + b` from `a = b + c` whatever they are called.
        let code = |(at, (part, _)): (usize, &(Part, _))| match part {
            Part::Fixed(word) => {
                let mut hash = FxHasher::default();
                word.hash(&mut hash);
                (hash.finish(), 0)
            }
            Part::Name(name) => {
                let mut earlier = item[..at].iter().rev().take(LENGTHS[1]);
                (
                    0,
                    earlier
                        .position(|(other, _)| matches!(other, Part::Name(same) if same == name))
                        .map_or(0, |back| back + 1),
                )
            }
        };
        let codes: Vec<_> = item.iter().enumerate().map(code).collect();
        for length in LENGTHS {
            for (start, window) in codes.windows(length).enumerate() {
                let mut hash = FxHasher::default();
                window.iter().enumerate().for_each(|(at, (word, back))| {
                    (word, if *back <= at { *back } else { 0 }).hash(&mut hash)
                });
                all.push((
                    hash.finish() ^ length as u64,
                    item[start].1.start..item[start + length - 1].1.end,
                ));
            }
        }
    }
    all
}
