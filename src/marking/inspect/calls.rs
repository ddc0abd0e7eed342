//! What a function must not do, and what it must, itself or through a helper.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::Inspector;
use crate::{
    compile::{Diagnostic, Use},
    rubric::{Conduct, Habit, Located, SourceRule},
    source::{self, Function, Mention, OPERATORS},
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
    /// How a function breaks a rule.
    pub(super) fn misconduct(&self, function: &str, rule: &SourceRule) -> Vec<Diagnostic> {
        let mut deeds: Vec<_> =
            rule.forbid.iter().flat_map(|conduct| self.deeds(function, &conduct.value)).collect();
        let mut findings = self.calls_left_out(function, &rule.require);
        if rule.at_most > 0 {
            let what = rule.forbid.iter().map(|conduct| &conduct.value).join(" or ");
            let message =
                format!("{function} uses {what} {} times, and the limit is {}.", deeds.len(), rule.at_most);
            findings.extend((deeds.len() > rule.at_most).then(|| self.at(self.line_of(function), message)));
            deeds.clear();
        }
        let is_left_out =
            |list: &[Located<Conduct>], conduct: &Conduct| list.iter().all(|each| each.value != *conduct);
        if let Some(allowed) = &rule.only_operators {
            let others = OPERATORS
                .iter()
                .map(|each| Conduct::Operator(Some(each)))
                .filter(|each| is_left_out(allowed, each));
            deeds.extend(others.flat_map(|other| self.deeds(function, &other)));
        }
        if let Some(allowed) = &rule.only_calls {
            let names = || allowed.iter().map(|each| each.value.to_string());
            let others = self
                .reached(function)
                .flat_map(|by| self.mentions(by))
                .map(|each| each.word)
                .unique()
                .filter(|word| {
                    (word.starts_with("__builtin_") || is_library_name(word).unwrap_or(false))
                        && !self.is_the_courses(word)
                        && self.suite.assignment.interface().position(word).is_none()
                        && !names().any(|name| is_spelling_of(word, &name))
                });
            deeds.extend(others.flat_map(|other| self.deeds(function, &Conduct::Function(other.into()))));
        }
        let finding = |Deed { by, line, what }: Deed| {
            let through = if by == function { String::new() } else { format!(", through {by}") };
            self.at(line.or(self.line_of(by)), format!("{function} {what}{through}."))
        };
        findings.extend(deeds.into_iter().take(MAX_FINDINGS).map(finding));
        findings
    }

    fn is_the_courses(&self, function: &str) -> bool {
        let declared = self.source.declared_names().filter(|(at, _)| self.source.at(*at) == function);
        declared.map(|(at, _)| self.source.tokens()[at].line).any(|line| self.project.is_provided(line))
    }

    /// A function, and then its helpers.
    fn reached<'n>(&'n self, function: &'n str) -> impl Iterator<Item = &'n str> {
        [function]
            .into_iter()
            .chain(self.callees(function).into_iter().filter(move |other| *other != function))
    }

    /// The line of each array that a function declares, and of each use of a global one of the student's.
    fn arrays(&self, function: &Function) -> Vec<usize> {
        let source = self.source;
        let globals = source.declared_names().map(|(at, _)| at).filter(|at| {
            source.at(at + 1) == "["
                && !self.project.is_provided(source.tokens()[*at].line)
                && self.suite.assignment.interface().global(source.at(*at)).is_none()
        });
        let body = source.expanded(function, |line| !self.project.is_provided(line));
        let is_local = |name: &&str| {
            body.declares(name) || (function.name..function.body).any(|at| source.at(at) == *name)
        };
        let globals: Vec<_> = globals.map(|at| source.at(at)).filter(|name| !is_local(name)).collect();
        let uses = source.mentions(function).into_iter().filter(|each| globals.contains(&each.word));
        body.arrays().chain(uses.map(|each| each.line)).collect()
    }

    fn calls_left_out(&self, function: &str, require: &[Located<Conduct>]) -> Vec<Diagnostic> {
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
        for by in self.reached(function) {
            let body = self.source.function(by);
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
                Conduct::Arrays => body
                    .iter()
                    .flat_map(|body| self.arrays(body))
                    .map(|line| deed(Some(line), "uses an array"))
                    .collect(),
                Conduct::Operator(which) => {
                    let body =
                        body.map(|body| self.source.expanded(body, |line| !self.project.is_provided(line)));
                    let used = body
                        .iter()
                        .flat_map(|body| body.operators())
                        .filter(|(own, _)| which.is_none_or(|wanted| wanted == *own));
                    used.map(|(operator, line)| deed(Some(line), &format!("uses the operator {operator}")))
                        .collect()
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

pub fn is_library_name(name: &str) -> Result<bool> {
    /// The headers define these as macros, or the program's own start-up code has them.
    const OTHERS: &[&str] = &[
        "assert",
        "alloca",
        "atexit",
        "signbit",
        "isfinite",
        "isnormal",
        "fpclassify",
        "va_start",
        "va_arg",
        "offsetof",
    ];
    Ok(OTHERS.contains(&name) || source::is_from_visual_studio(name) || worker::is_provided(name)?)
}
