//! Mistakes of kinds that the search never sees, so that they measure it fairly.

use std::ops::Range;

use roadtest::source::{Edits, Kind, Source, is_statement_word, is_type_word};

/// None of these pairs is among `roadtest::mutation`'s.
#[rustfmt::skip]
const SWAPS: &[(&str, &[&str])] = &[
    ("<", &[">", "!="]), ("<=", &["==", ">"]), (">", &["<", "!="]), (">=", &["==", "<"]), ("==", &["<=", ">="]), ("!=", &["<", ">"]),
    ("+", &["*"]), ("-", &["*"]), ("%", &["*"]), ("+=", &["*="]), ("*=", &["+="]), ("/=", &["-="]), ("=", &["+="]),
    ("while", &["if"]), ("break", &["continue"]), ("else", &[""]), ("double", &["int"]), ("&", &["|"]), ("|", &["^"]),
    ("<<", &[">>"]), (">>", &["<<"]), ("tolower", &[""]), ("toupper", &[""]), ("isalpha", &["isalnum", "islower"]),
    ("isdigit", &["isxdigit"]), ("strcmp", &["strcasecmp"]), ("abs", &[""]), ("fabs", &[""]),
];

pub struct Slip {
    pub text: String,
    pub line: usize,
    pub change: String,
}

/// Many do not compile.
pub fn slips(source: &Source) -> Vec<Slip> {
    let slip = |(tokens, new): (Range<usize>, String)| {
        let mut edits = Edits::default();
        edits.replace(source.span(&tokens), format!(" {new} "));
        let line = source.tokens()[tokens.start].line;
        Slip {
            text: edits.apply(source.text()),
            line,
            change: format!("`{}` to `{new}`", source.spell(tokens)),
        }
    };
    source.bodies().flat_map(|at| changes(source, at)).map(slip).collect()
}

fn changes(source: &Source, at: usize) -> Vec<(Range<usize>, String)> {
    let (word, own) = (source.at(at), at..at + 1);
    let swapped = SWAPS.iter().filter(|(old, _)| *old == word).flat_map(|(_, new)| *new);
    let mut all: Vec<_> = swapped.map(|new| (own.clone(), (*new).to_owned())).collect();
    let inside = |open: usize| open + 1..source.partner(open).unwrap_or(open);
    match (source.tokens()[at].kind, word) {
        (Kind::Number, "0" | "1") => all.push((own, "2".into())),
        (Kind::Number, _) => all.extend(["0".into(), format!("(2 * {word})")].map(|new| (own.clone(), new))),
        // A condition that always holds, or never does.
        (_, "if") => all.extend(["0", "1"].map(|new| (inside(at + 1), new.into()))),
        // A part of a condition that is forgotten.
        (_, "&&" | "||") => {
            let end =
                source.next_outside_brackets(at + 1..source.tokens().len(), &["&&", "||", ")", ";", "?"]);
            all.extend(end.map(|end| (at..end, String::new())));
        }
        (_, "[") if !inside(at).is_empty() => all.push((inside(at), "0".into())),
        // A variable that is off by one where it is read.
        (Kind::Word, _) if is_read(source, at) => all.push((own, format!("({word} + 1)"))),
        _ => {}
    }
    all
}

fn is_read(source: &Source, at: usize) -> bool {
    let (before, word, after) = (source.at(at - 1), source.at(at), source.at(at + 1));
    !(is_type_word(word) || is_statement_word(word) || is_type_word(before) || word == "NULL")
        && !matches!(before, "." | "->" | "++" | "--" | "&")
        && !matches!(after, "(" | "[" | "." | "->" | "++" | "--" | "=" | "+=" | "-=" | "*=" | "/=")
}
