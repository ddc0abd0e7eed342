//! What a function must not do, and what it must, itself or through a helper.

use std::collections::HashSet;

use super::Inspector;
use crate::{
    compile::{Diagnostic, Use},
    rubric::{Conduct, Habit, Located},
    source::Mention,
    worker,
};

/// `fprintf`, `fgets` and the like are known by the stream that they are given.
const PRINTING: &[&str] = &[
    "printf",
    "vprintf",
    "wprintf",
    "puts",
    "putchar",
    "putchar_unlocked",
    "putwchar",
    "perror",
    "dprintf",
    "write",
    "stdout",
    "stderr",
];
const READING: &[&str] =
    &["scanf", "vscanf", "wscanf", "getchar", "getchar_unlocked", "getwchar", "gets", "getch", "stdin"];
/// These take a stream, and neither read nor print.
const HARMLESS: &[&str] = &["fflush", "setbuf", "setvbuf", "rewind", "clearerr"];
const MAX_FINDINGS: usize = 20;

/// One place where a function does something.
struct Deed<'a> {
    /// The function itself, or a helper.
    by: &'a str,
    line: Option<usize>,
    /// Completes "The function ...".
    what: String,
}

impl<'a> Inspector<'a> {
    pub(super) fn forbidden_calls(&self, function: &str, forbid: &[Located<Conduct>]) -> Vec<Diagnostic> {
        let deeds = forbid.iter().flat_map(|conduct| self.deeds(function, &conduct.value)).take(MAX_FINDINGS);
        let finding = |Deed { by, line, what }: Deed| {
            let through = if by == function { String::new() } else { format!(", through {by}") };
            self.at(line.or(self.line_of(by)), format!("{function} {what}{through}."))
        };
        deeds.map(finding).collect()
    }

    pub(super) fn calls_left_out(&self, function: &str, require: &[Located<Conduct>]) -> Vec<Diagnostic> {
        let left_out = require.iter().filter(|conduct| !self.does(function, &conduct.value));
        left_out
            .map(|conduct| {
                self.at(
                    self.line_of(function),
                    format!("{function} should use {}, and does not.", conduct.value),
                )
            })
            .collect()
    }

    pub(super) fn does(&self, function: &str, conduct: &Conduct) -> bool {
        !self.deeds(function, conduct).is_empty()
    }

    fn deeds<'n>(&'n self, function: &'n str, conduct: &Conduct) -> Vec<Deed<'n>> {
        let mut deeds = Vec::new();
        for by in [function]
            .into_iter()
            .chain(self.callees(function).into_iter().filter(|other| *other != function))
        {
            let deed = |line, what: &str| Deed { by, line, what: what.into() };
            let written = |test: &dyn Fn(&Mention) -> bool, what: &str| {
                self.mentions(by)
                    .into_iter()
                    .filter(|each| test(each))
                    .map(|each| deed(Some(each.line), what))
                    .collect::<Vec<_>>()
            };
            deeds.extend(match conduct {
                Conduct::Habit(habit) => {
                    let what = if *habit == Habit::Printing {
                        "prints something"
                    } else {
                        "reads from the keyboard"
                    };
                    self.habits(by, *habit)
                        .map(|used| deed(self.library.line_in(by, used.offset), what))
                        .collect()
                }
                Conduct::Recursion if self.callees(by).contains(&by) => vec![deed(None, "uses recursion")],
                Conduct::Recursion => Vec::new(),
                Conduct::Loops => {
                    written(&|each| matches!(each.word, "for" | "while" | "do" | "goto"), "has a loop")
                }
                Conduct::Keyword(word) => written(&|each| each.word == word, &format!("uses {word}")),
                Conduct::Function(name) if self.is_namesake(name) => Vec::new(),
                Conduct::Function(name) => written(
                    &|each| {
                        is_spelling_of(each.word, name)
                            && !self.is_namesake(each.word)
                            && self.is_call(by, each)
                    },
                    &format!("calls {name}"),
                ),
            });
        }
        deeds
    }

    fn mentions(&self, function: &str) -> Vec<Mention<'a>> {
        self.source.function(function).map(|function| self.source.mentions(function)).unwrap_or_default()
    }

    fn uses(&self, function: &str) -> &[Use] {
        self.symbols.uses.get(function).map_or(&[], Vec::as_slice)
    }

    /// The text shows what the compiler expands in place, and leaves out the calls that it adds. The
    /// object file tells a function that is passed as a pointer from a variable of the same name.
    fn is_call(&self, caller: &str, mention: &Mention) -> bool {
        mention.is_call || self.uses(caller).iter().any(|used| spelling(&used.name) == mention.word)
    }

    /// The student's own `strlen` is not the library's.
    fn is_namesake(&self, name: &str) -> bool {
        self.source.defines(name)
            && self.suite.assignment.interface().position(name).is_none()
            && (worker::is_provided(name).unwrap_or(false) || self.source.function(name).is_none())
    }

    /// The file's own functions that this one reaches, in the order in which they are found.
    fn callees(&self, function: &str) -> Vec<&'a str> {
        let (mut reached, mut seen, mut next) = (Vec::new(), HashSet::new(), 0);
        let mut caller = Some(function);
        while let Some(name) = caller {
            let own = self
                .mentions(name)
                .into_iter()
                .filter(|each| self.project.has_own(each.word) && self.is_call(name, each));
            reached.extend(own.map(|each| each.word).filter(|word| seen.insert(*word)));
            (caller, next) = (reached.get(next).copied(), next + 1);
        }
        reached
    }

    fn habits(&self, function: &str, habit: Habit) -> impl Iterator<Item = &Use> {
        let (uses, signs) = (self.uses(function), if habit == Habit::Printing { PRINTING } else { READING });
        uses.iter().enumerate().filter_map(move |(position, used)| {
            let name = spelling(&used.name);
            let is_harmless = name.starts_with("std")
                && uses.get(position + 1).is_some_and(|next| HARMLESS.contains(&next.name.as_str()));
            (signs.contains(&name) && !is_harmless && self.source.function(&used.name).is_none())
                .then_some(used)
        })
    }
}

/// A symbol as the student wrote it.
fn spelling(symbol: &str) -> &str {
    ["__isoc99_", "__isoc23_", "__roadtest_"]
        .iter()
        .find_map(|prefix| symbol.strip_prefix(prefix))
        .unwrap_or(symbol)
}

/// gcc has `__builtin_strlen`, and Visual Studio has `strcpy_s` and `_strrev`.
fn is_spelling_of(word: &str, name: &str) -> bool {
    let plain = word.trim_start_matches("__builtin_").trim_start_matches('_');
    word == name || plain == name || plain.strip_suffix("_s") == Some(name)
}
