//! Rules about the source itself. The compiler and its object file answer wherever they can.

mod calls;
mod comments;
mod forbidden;

use anyhow::{Context, Result};

pub(super) use self::calls::is_library_name;
use super::Suite;
use crate::{
    compile::{Build, Diagnostic, Library, Symbols, Unavailable},
    domain::{MAIN, Signature, Type},
    intake::decode,
    project::{Project, Role},
    results::{Remark, RuleVerdict, TaskMarks, Verdict},
    rubric::{Conduct, Habit, Inspection, SourceRule, Task},
    source::{Function, Source},
    tutor,
};

pub struct Inspector<'a> {
    suite: &'a Suite,
    project: &'a Project,
    /// All of it.
    source: &'a Source,
    build: &'a Build,
    library: &'a Library,
    symbols: Symbols,
}

/// What a lenient rule holds on, or what breaks a rule.
type Outcome = Result<Vec<Diagnostic>, Vec<Diagnostic>>;

impl<'a> Inspector<'a> {
    pub fn new(suite: &'a Suite, project: &'a Project, build: &'a Build) -> Result<Self> {
        let library = build.libraries().next().context("nothing was built")?;
        Ok(Self { suite, project, source: project.whole(), build, library, symbols: library.symbols()? })
    }

    pub fn mark(&self, task: &Task) -> TaskMarks {
        let verdict = |rule: &SourceRule| {
            let (verdict, lines) = match self.inspect(rule) {
                Ok(evidence) => (Verdict::Passed, evidence),
                Err(findings) => (Verdict::FailedInSource { hint: rule.hint.clone() }, findings),
            };
            RuleVerdict::new(rule.id.clone(), verdict, Remark::all(self.project, lines))
        };
        let rules: Vec<_> = task.source_rules.iter().map(verdict).collect();
        let held = task
            .source_rules
            .iter()
            .zip(&rules)
            .filter(|(_, found)| matches!(found.verdict, Verdict::Passed));
        TaskMarks { id: task.id.clone(), marks: held.map(|(rule, _)| rule.marks).sum(), rules }
    }

    /// What the rubric's notes find, and the warnings that no rule covers.
    pub fn unscored(&self) -> Vec<Diagnostic> {
        let rubric = &self.suite.rubric;
        let covered = rubric.source_rules().any(|rule| rule.check == Inspection::Warnings);
        let found = rubric.notes.iter().filter_map(|rule| self.inspect(rule).err()).flatten();
        self.warnings(|is_pinned| !(is_pinned && covered))
            .into_iter()
            .chain(self.sizes_left_out())
            .chain(found)
            .collect()
    }

    /// Visual Studio's `scanf_s` then takes junk for the size, and works only by luck.
    fn sizes_left_out(&self) -> impl Iterator<Item = Diagnostic> {
        let source = self.source;
        let calls =
            source.bodies().filter(|call| source.conversions(*call).iter().any(|each| each.lacks_size));
        let message = "In Visual Studio, scanf_s needs the size of the array after each %s and %c argument.";
        calls.map(|call| self.at(Some(source.tokens()[call].line), message.into()))
    }

    /// Whether some rule names the line at which a function has this habit.
    pub fn has_reported(&self, function: &str, habit: Habit) -> bool {
        let habit = Conduct::Habit(habit);
        let applies = |rule: &SourceRule| {
            rule.forbid.iter().any(|each| each.value == habit)
                && rule.at_most == 0
                && self.subjects(rule).any(|name| name == function)
        };
        self.suite.rubric.source_rules().any(applies) && self.does(function, &habit)
    }

    fn inspect(&self, rule: &SourceRule) -> Outcome {
        let mut findings = match rule.check {
            Inspection::Details => return self.details(),
            Inspection::Comments => return self.comments(rule.at_least),
            Inspection::Errors => self
                .build
                .errors
                .iter()
                .take(1)
                .map(|error| self.at(error.line, "The file does not compile.".into()))
                .collect(),
            Inspection::Warnings => self.warnings(|is_pinned| is_pinned),
            Inspection::Prototypes => self.changed_prototypes(),
            Inspection::Globals => self.globals(),
            Inspection::Headers => self.other_headers(&rule.only_headers),
            Inspection::Calls => {
                self.subjects(rule).flat_map(|function| self.misconduct(function, rule)).collect()
            }
        };
        findings.sort_by_key(|finding| finding.line);
        findings.dedup_by(|one, other| {
            one.line.is_some() && one.line == other.line && rule.check == Inspection::Calls
        });
        if findings.is_empty() { Ok(findings) } else { Err(findings) }
    }

    /// The functions that a rule is about.
    fn subjects<'r>(&'r self, rule: &'r SourceRule) -> impl Iterator<Item = &'r str> {
        let all = self.suite.assignment.interface().particular().filter(|_| rule.functions.is_empty());
        rule.functions.iter().map(|name| name.value.as_str()).chain(all.map(|each| each.name.as_str()))
    }

    fn other_headers(&self, allowed: &[String]) -> Vec<Diagnostic> {
        /// Visual Studio puts one of these into a new file by itself.
        const PRECOMPILED: [&str; 2] = ["stdafx.h", "pch.h"];
        // A student may have pasted the course's header in.
        let headers =
            self.suite.rubric.course.provided_as(Role::Header).map(|file| Source::new(decode(&file.bytes)));
        let courses: Vec<String> = headers
            .flat_map(|header| header.includes().map(|each| each.name.into()).collect::<Vec<_>>())
            .collect();
        let is_allowed = |name: &str| {
            allowed
                .iter()
                .chain(&courses)
                .map(String::as_str)
                .chain(PRECOMPILED)
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        let others = self.source.includes().filter(|each| each.is_live && !is_allowed(each.name));
        others
            .map(|each| {
                self.at(Some(each.line), format!("{} is not one of the headers that you may use.", each.name))
            })
            .collect()
    }

    fn at(&self, line: Option<usize>, message: String) -> Diagnostic {
        Diagnostic::quoting(self.source, line, &message)
    }

    fn line_of(&self, function: &str) -> Option<usize> {
        self.source.function(function).map(|function| self.source.line(function))
    }

    fn warnings(&self, wanted: impl Fn(bool) -> bool) -> Vec<Diagnostic> {
        let warnings = self.build.warnings.iter().filter(|warning| wanted(warning.is_pinned));
        tutor::warnings(self.source, warnings)
    }

    /// A function that is missing is reported as that, and has changed no prototype.
    fn changed_prototypes(&self) -> Vec<Diagnostic> {
        let required = self.suite.assignment.interface().functions.iter().zip(&self.library.unavailable);
        let changed = required.filter(|(signature, unavailable)| match unavailable {
            _ if signature.name == MAIN => false,
            Some(Unavailable::Mismatched { .. }) => true,
            Some(_) => false,
            None => {
                self.symbols.inexact.contains(&signature.name)
                    || self
                        .source
                        .function(&signature.name)
                        .is_some_and(|found| self.drops_const(signature, found))
            }
        });
        let finding = |(signature, _): (&Signature, _)| {
            self.at(
                self.line_of(&signature.name),
                format!("The required prototype is {}", signature.prototype()),
            )
        };
        changed.map(finding).collect()
    }

    /// To the compiler, `const` on a parameter itself is no part of a function's type.
    fn drops_const(&self, signature: &Signature, function: &Function) -> bool {
        let mut pairs = signature.parameters.iter().zip(self.source.parameters(function));
        pairs.any(|(required, tokens)| {
            let mut words = tokens.map(|index| self.source.at(index));
            matches!(required.of, Type::Const(_))
                && !words.any(|word| word == "const" || self.source.defines(word))
        })
    }

    fn globals(&self) -> Vec<Diagnostic> {
        let source = self.source;
        let finding = |name: &String| {
            let mentions: Vec<_> =
                (0..source.tokens().len()).filter(|index| source.at(*index) == name).collect();
            let declared = mentions.iter().find_map(|index| {
                Some((*index, source.declarations().iter().find(|all| all.contains(index))?))
            });
            // clang drops a `static` one that is never used. Both compilers warn about it.
            let is_dropped =
                mentions.len() == 1 && declared.is_some_and(|(_, all)| source.at(all.start) == "static");
            // `const char *NAME = "..."` is a constant to anybody but a compiler, until it is assigned to.
            let is_set = |index: &&usize| matches!(source.at(**index + 1), "=" | "+=" | "-=" | "++" | "--");
            let is_constant = declared.is_some_and(|(at, all)| {
                (all.start..at).any(|word| source.at(word) == "const")
                    && (at..all.end).any(|word| source.at(word) == "=")
                    && !mentions.iter().filter(is_set).any(|index| *index != at)
            });
            let line = declared
                .map(|(index, _)| index)
                .or(mentions.first().copied())
                .map(|index| source.tokens()[index].line);
            let is_provided = line.is_some_and(|line| self.project.is_provided(line))
                || self.suite.assignment.interface().global(name).is_some();
            (!is_dropped && !is_constant && !is_provided)
                .then(|| self.at(line, format!("{name} is a global variable.")))
        };
        self.symbols.globals.iter().take(100).filter_map(finding).collect()
    }
}
