//! One student's report: the marks, then each mistake once, in the order in which to fix them.

use super::{
    diff::{self, BLANK},
    ink::{BAD, FAINT, GOOD, Ink, NOTE, STRONG, WIDTH, paragraph, plural},
};
use crate::{
    compile::{Diagnostic, Unavailable},
    model::{Evidence, Marks, printable},
    results::{Failure, RuleScheme, Run, Status, Student, TaskScheme, Verdict},
};

const SHOWN_ERRORS: usize = 3;
const SHOWN_NOTES: usize = 8;

pub struct Audience<'a> {
    pub ink: Ink,
    /// How the reader would check this file again, already quoted for a shell.
    pub command: &'a str,
}

/// One verdict, with the task and the rule that it is for.
#[derive(Clone, Copy)]
struct Line<'a> {
    task: &'a TaskScheme,
    rule: &'a RuleScheme,
    verdict: &'a Verdict,
    found: &'a [Diagnostic],
}

struct Page<'a> {
    run: &'a Run,
    student: &'a Student,
    audience: &'a Audience<'a>,
    lines: Vec<Line<'a>>,
    text: String,
    problems: usize,
}

pub fn student(run: &Run, student: &Student, audience: &Audience) -> String {
    let schemes = run.tasks.iter().flat_map(|task| task.rules.iter().map(move |rule| (task, rule)));
    let lines = schemes.zip(student.verdicts()).map(|((task, rule), found)| Line {
        task,
        rule,
        verdict: &found.verdict,
        found: &found.lines,
    });
    let mut page = Page { run, student, audience, lines: lines.collect(), text: String::new(), problems: 0 };
    page.marks();
    page.compile_errors();
    page.functions_not_called();
    page.failures();
    page.source_rules();
    page.section("Notes (these cost no marks)", &student.notes);
    page.ending();
    page.text
}

impl<'a> Page<'a> {
    fn paint(&self, style: anstyle::Style, text: &str) -> String {
        self.audience.ink.paint(style, text)
    }

    fn say(&mut self, text: &str) {
        self.text += &paragraph("  ", "  ", text);
    }

    fn heading(&mut self, title: &str) {
        self.problems += 1;
        let number = format!("{}. ", self.problems);
        let heading = paragraph(&number, &" ".repeat(number.len()), title);
        self.text += &format!("\n{}\n", self.paint(STRONG, heading.trim_end()));
    }

    fn quote(&mut self, line: Option<usize>, code: Option<&String>) {
        if let Some(line) = line {
            let label = self.paint(FAINT, &format!("line {line} |"));
            self.text += format!("    {label} {}", printable(code.map_or("", |code| code))).trim_end();
            self.text.push('\n');
        }
    }

    fn marks(&mut self) {
        let (run, student) = (self.run, self.student);
        let name = printable(&match &student.file {
            Some(file) if !student.student.is_empty() => format!("{}: {file}", student.student),
            Some(file) => file.clone(),
            None => student.student.clone(),
        });
        let total = student.total.map_or("not marked".into(), |total| format!("{total} / {}", run.max));
        let gap = (WIDTH - 6).saturating_sub(textwrap::core::display_width(&name) + total.len()).max(2);
        self.text += &format!("{}\n\n", self.paint(STRONG, &format!("{name}{}{total}", " ".repeat(gap))));

        let label = |task: &TaskScheme| printable(&task.label());
        let width = run.tasks.iter().map(|task| label(task).chars().count()).max().unwrap_or(0);
        let cell = |index: usize| {
            let (task, earned) = (run.tasks.get(index)?, student.tasks.get(index)?);
            let passed = earned.rules.iter().all(|rule| matches!(rule.verdict, Verdict::Passed));
            let word = if passed { self.paint(GOOD, "ok  ") } else { self.paint(BAD, "FAIL") };
            Some(format!("{word}  {:width$} {:>7}", label(task), format!("{}/{}", earned.marks, task.marks)))
        };
        let rows = if width <= 22 { student.tasks.len().div_ceil(2) } else { student.tasks.len() };
        let row = |index| {
            format!(
                "  {}\n",
                [cell(index), cell(index + rows)].into_iter().flatten().collect::<Vec<_>>().join("    ")
            )
        };
        self.text += &(0..rows).map(row).collect::<String>();
        if let Some(reason) = &student.reason {
            self.text += if rows > 0 { "\n" } else { "" };
            self.say(&format!(
                "{}: {reason}.",
                if student.total.is_some() { "Note" } else { "There is no mark yet" }
            ));
        }
    }

    fn compile_errors(&mut self) {
        let Some((first, others)) = self.student.errors.split_first() else { return };
        self.heading("Your file does not compile. Fix this first.");
        self.text.push('\n');
        self.diagnostic("", first);
        if first.line.is_some() && first.message.starts_with("expected") {
            self.say("If that line looks right, check the end of the line before it.");
        }
        for error in others.iter().take(SHOWN_ERRORS - 1) {
            self.text.push('\n');
            self.diagnostic("Also, ", error);
        }
        self.text.push('\n');
        if others.len() >= SHOWN_ERRORS {
            self.say(&format!(
                "There are {} after these.",
                plural(others.len() + 1 - SHOWN_ERRORS, "more error")
            ));
        }
        let broken = self
            .lines
            .iter()
            .filter(|line| matches!(line.verdict, Verdict::NotCalled { reason: Unavailable::Broken { .. } }));
        let mut names: Vec<_> =
            broken.filter(|line| line.task.sizes.is_empty()).map(|line| line.task.title.as_str()).collect();
        names.dedup();
        self.say(&match (self.student.status, &names[..]) {
            (Status::DoesNotCompile, _) => "Nothing could be marked.".into(),
            (_, []) => "The functions that do compile were still marked.".into(),
            _ => format!(
                "{} could not be marked. The functions that do compile still were.",
                names.join(" and ")
            ),
        });
    }

    fn diagnostic(&mut self, lead: &str, error: &Diagnostic) {
        self.say(&format!(
            "{lead}{}{}",
            if lead.is_empty() { "The compiler says: " } else { "" },
            error.message
        ));
        self.quote(error.line, error.code.as_ref());
    }

    fn functions_not_called(&mut self) {
        let mut lines = self.lines.clone();
        lines.dedup_by_key(|line| &line.task.id);
        for Line { task, verdict, .. } in lines {
            let (Some(required), Verdict::NotCalled { reason }) = (&task.prototype, verdict) else {
                continue;
            };
            match reason {
                Unavailable::Missing => {
                    self.heading(&format!("{} is missing ({})", task.title, plural(task.marks, "mark")));
                    self.text.push('\n');
                    self.say("Your file has no function of that name. Check the spelling and the capital letters, and define it as:");
                    self.text += &format!("\n    {required}\n");
                }
                Unavailable::Mismatched { found, line } => {
                    self.heading(&format!(
                        "{} has the wrong prototype ({})",
                        task.title,
                        plural(task.marks, "mark")
                    ));
                    self.text +=
                        &format!("\n    required  {required}\n    yours     {}\n\n", printable(found));
                    self.say(&format!("Its parameters or its return type (line {line}) are not the required ones, so it could not be called."));
                }
                Unavailable::OtherStruct { required } if !self.text.contains(required) => {
                    self.heading("Your struct is not the required one");
                    self.text.push('\n');
                    self.say(
                        "The functions that use it could not be called, and earn nothing. Define it as:",
                    );
                    self.text += &format!("\n    {required}\n");
                }
                Unavailable::OtherStruct { .. } | Unavailable::Broken { .. } => {}
            }
        }
    }

    fn failures(&mut self) {
        let mut shown: Vec<_> = self
            .lines
            .iter()
            .filter_map(|line| match line.verdict {
                Verdict::Failed(failure) if failure.same_as.is_none() => Some((*line, Some(&**failure))),
                Verdict::FailedHidden => Some((*line, None)),
                _ => None,
            })
            .collect();
        // A function comes after the faulty ones that it calls, and hidden rules come last.
        shown.sort_by_key(|(_, failure)| failure.map_or(usize::MAX, |failure| failure.faulty_callees.len()));
        for (line, failure) in shown {
            let is_hidden = failure.is_none_or(|failure| failure.hidden);
            self.rule_heading(line, if is_hidden { ", on a hidden case" } else { "" });
            match failure {
                Some(failure) => self.failure(line, failure),
                None => self.say("Your code breaks this rule on a case that is not shown."),
            }
            self.consequences(line);
            if failure.is_some() {
                let command = format!("{} --repro {} > repro.c", self.audience.command, line.rule.id);
                self.text += &format!("  Debug it: {}\n", self.paint(NOTE, &printable(&command)));
            }
        }
    }

    fn failure(&mut self, line: Line, failure: &Failure) {
        if !line.task.sizes.is_empty() {
            self.say(&format!("This is right at {} and wrong at {}, so look for a fixed number, or rows and columns mixed up.", self.run.size, failure.size));
            self.text.push('\n');
        }
        self.text.extend(failure.calls.iter().map(|call| format!("    {call}\n")));
        self.text.push('\n');
        self.say(&failure.summary);
        self.quote(failure.line, failure.code.as_ref());
        if !failure.evidence.is_empty() {
            self.text += &format!("\n{}", diff::render(&failure.evidence, self.audience.ink));
        }
        self.text.push('\n');
        if !failure.faulty_callees.is_empty() {
            self.say(&format!(
                "This function calls {}, which has a mistake of its own. Fix that first.",
                failure.faulty_callees.join(" and ")
            ));
        }
        if !failure.hint.is_empty() {
            self.say(&format!("Hint: {}", failure.hint));
        }
    }

    /// The other rules that this mistake costs, so that the marks add up without showing it again.
    fn consequences(&mut self, cause: Line<'a>) {
        let (mut ids, mut same, mut blocked) = (vec![&cause.rule.id], Vec::new(), Vec::new());
        for line in &self.lines {
            let list = match line.verdict {
                Verdict::Failed(failure) if failure.same_as.as_ref() == Some(&cause.rule.id) => &mut same,
                Verdict::Blocked { by }
                    if ids.contains(&by) && !ids.contains(&&line.rule.id) && self.is_first_loss(line) =>
                {
                    &mut blocked
                }
                _ => continue,
            };
            ids.push(&line.rule.id);
            list.push(*line);
        }
        let cost = |lines: &[Line]| {
            let names: Vec<_> = lines.iter().map(|line| line.rule.id.as_str()).collect();
            format!("{} ({})", names.join(", "), plural(worth(lines), "mark"))
        };
        if !same.is_empty() {
            self.say(&format!("Probably the same mistake also breaks {}.", cost(&same)));
        }
        if !blocked.is_empty() {
            self.say(&format!("Other rules only count once this one holds: {}.", cost(&blocked)));
        }
        let again = self
            .lines
            .iter()
            .find(|line| line.rule.id == cause.rule.id && matches!(line.verdict, Verdict::FailedAgain));
        if let Some(again) = again {
            self.say(&format!("It fails at other sizes too, which costs marks in {}.", again.task.id));
        }
    }

    fn is_first_loss(&self, line: &Line) -> bool {
        let first = self
            .lines
            .iter()
            .find(|other| other.rule.id == line.rule.id && !matches!(other.verdict, Verdict::Passed));
        first.is_some_and(|first| first.task.id == line.task.id)
    }

    fn source_rules(&mut self) {
        for line in self.lines.clone() {
            let Verdict::FailedInSource { hint } = line.verdict else { continue };
            self.rule_heading(line, "");
            self.list(line.found, "finding");
            if !hint.is_empty() {
                self.text.push('\n');
                self.say(&format!("Hint: {hint}"));
            }
        }
        let passed = self.lines.iter().filter(|line| matches!(line.verdict, Verdict::Passed));
        let evidence: Vec<_> = passed.flat_map(|line| line.found).cloned().collect();
        self.section("Judged leniently, on this evidence", &evidence);
    }

    fn rule_heading(&mut self, line: Line, remark: &str) {
        let own = self.lines.iter().find(|own| own.rule.id == line.rule.id).map_or(line.task, |own| own.task);
        let again = if own.id == line.task.id {
            String::new()
        } else {
            format!(" ({})", line.task.title.to_lowercase())
        };
        self.heading(&format!("{}{again}: {}", own.title, line.rule.title));
        let cost = format!("Rule {}, {}{remark}", line.rule.id, plural(worth(&[line]), "mark"));
        self.text += &format!("   {}\n\n", self.paint(FAINT, &cost));
    }

    fn section(&mut self, title: &str, notes: &[Diagnostic]) {
        if !notes.is_empty() {
            self.text += &format!("\n{}\n\n", self.paint(STRONG, title));
            self.list(notes, "note");
        }
    }

    fn list(&mut self, notes: &[Diagnostic], noun: &str) {
        for note in notes.iter().take(SHOWN_NOTES) {
            self.text += &paragraph("  - ", "    ", &note.message);
            self.quote(note.line, note.code.as_ref());
        }
        if notes.len() > SHOWN_NOTES {
            self.say(&format!(
                "There are {} after these.",
                plural(notes.len() - SHOWN_NOTES, &format!("more {noun}"))
            ));
        }
    }

    fn ending(&mut self) {
        let draws = |line: &Line| match line.verdict {
            Verdict::Failed(failure) => {
                failure.evidence.iter().any(|evidence| !matches!(evidence, Evidence::Value { .. }))
            }
            _ => false,
        };
        if self.lines.iter().any(draws) {
            let legend = format!("In the pictures, {BLANK} is a space and < marks a row that differs.");
            self.text += &format!("\n{}\n", self.paint(FAINT, &legend));
        } else if self.problems == 0 && self.student.total == Some(self.run.max) {
            let count: usize = self.lines.iter().map(|line| line.rule.scenarios).sum();
            self.text += &format!(
                "\n{}\n",
                self.paint(GOOD, &format!("Every rule holds, in all {count} scenarios. Well done."))
            );
        }
    }
}

/// Rounded once a task, as the task's own mark is.
fn worth(lines: &[Line]) -> Marks {
    let of_task = |lines: &[Line]| {
        let task = lines[0].task;
        task.marks.share(
            lines.iter().map(|line| line.rule.marks).sum(),
            task.rules.iter().map(|rule| rule.marks).sum(),
        )
    };
    lines.chunk_by(|one, other| one.task.id == other.task.id).map(of_task).sum()
}
