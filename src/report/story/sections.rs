//! The body of a student's report: what to fix, in order, and then the notes.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Block, Section, instructor};
use crate::{
    domain::Marks,
    report::ink::plural,
    results::{Failure, NotCalled, Place, Remark, RuleScheme, Run, Status, Student, TaskScheme, Verdict},
};

const SHOWN_ERRORS: usize = 3;
const SHOWN_NOTES: usize = 8;

/// One verdict, with the task and the rule that it is for.
#[derive(Clone, Copy)]
struct Line<'a> {
    task: &'a TaskScheme,
    rule: &'a RuleScheme,
    verdict: &'a Verdict,
    found: &'a [Remark],
}

struct Page<'a> {
    run: &'a Run,
    student: &'a Student,
    command: &'a str,
    lines: Vec<Line<'a>>,
    sections: Vec<Section<'a>>,
}

pub fn of<'a>(run: &'a Run, student: &'a Student, command: &'a str) -> Vec<Section<'a>> {
    let lines = run.rules().zip(student.verdicts());
    let lines = lines.map(|((task, rule), found)| match found.is_set_aside(rule.marks) {
        true => Line { task, rule, verdict: &Verdict::Passed, found: &[] },
        false => Line { task, rule, verdict: &found.verdict, found: &found.lines },
    });
    let mut page = Page { run, student, command, lines: lines.collect(), sections: Vec::new() };
    page.sections = instructor::sections(run, student);
    page.compile_errors();
    page.functions_not_called();
    page.failures();
    page.undecided();
    page.unwritten();
    page.source_rules();
    page.repeats();
    page.section("Notes (these cost no marks)", student.notes.iter().collect());
    page.sections
}

impl<'a> Page<'a> {
    fn add(&mut self, block: Block<'a>) {
        if let Some(section) = self.sections.last_mut() {
            section.blocks.push(block);
        }
    }

    fn say(&mut self, text: &str) {
        self.add(Block::Text(text.into()));
    }

    fn heading(&mut self, title: &str, cost: Option<String>) {
        let number = Some(1 + self.sections.iter().filter(|section| section.number.is_some()).count());
        self.sections.push(Section { number, title: title.into(), cost, rule: None, blocks: Vec::new() });
    }

    fn aside(&mut self, title: &str) {
        self.sections.push(Section {
            number: None,
            title: title.into(),
            cost: None,
            rule: None,
            blocks: Vec::new(),
        });
    }

    fn quote(&mut self, at: &Place, code: Option<&'a String>) {
        if let Some((line, place)) = self.student.listed_line(at).zip(self.student.name_of(at)) {
            self.add(Block::Quote { line, place, code: code.map_or("", |code| code) });
        }
    }

    fn compile_errors(&mut self) {
        let Some((first, others)) = self.student.errors.split_first() else { return };
        let whose = if self.student.included.is_empty() { "Your file" } else { "One of your files" };
        self.heading(&format!("{whose} does not compile. Fix this first."), None);
        self.diagnostic(first);
        for error in others.iter().take(SHOWN_ERRORS - 1) {
            self.add(Block::Gap);
            self.diagnostic(error);
        }
        self.add(Block::Gap);
        if others.len() >= SHOWN_ERRORS {
            self.more(others.len() + 1 - SHOWN_ERRORS, "error");
        }
        let broken = self
            .lines
            .iter()
            .filter(|line| matches!(line.verdict, Verdict::NotCalled { reason: NotCalled::Broken { .. } }));
        let mut names: Vec<_> =
            broken.filter(|line| line.task.sizes.is_empty()).map(|line| line.task.title.as_str()).collect();
        names.dedup();
        self.say(&match (self.student.status, &names[..]) {
            _ if self.student.tasks.is_empty() => "Nothing could be marked, which is not a mark of 0.".into(),
            (Status::DoesNotCompile, _) => "Nothing could be marked.".into(),
            (_, []) => "The functions that do compile were still marked.".into(),
            _ => format!(
                "{} could not be marked. The functions that do compile still were.",
                names.join(" and ")
            ),
        });
    }

    fn diagnostic(&mut self, error: &'a Remark) {
        let said = if error.is_ours() {
            error.message.clone()
        } else {
            format!("The compiler says: {}", error.message)
        };
        self.say(error.explanation.as_ref().unwrap_or(&said));
        self.quote(&error.at, error.code.as_ref());
        if error.explanation.is_some() {
            self.add(Block::Aside(said));
        }
    }

    fn more(&mut self, count: usize, noun: &str) {
        let verb = if count == 1 { "is" } else { "are" };
        self.say(&format!("There {verb} {} after these.", plural(count, &format!("more {noun}"))));
    }

    /// The tasks whose functions are still the starter's.
    fn is_unwritten(&self, task: &TaskScheme) -> bool {
        let mut own = self.lines.iter().filter(|line| line.task.id == task.id && task.sizes.is_empty());
        own.any(|line| matches!(line.verdict, Verdict::Failed(failure) if failure.is_unwritten))
    }

    fn unwritten(&mut self) {
        let lost = self.lines.iter().filter(|line| self.is_unwritten(line.task) && !line.verdict.holds());
        let lost: Vec<_> = lost.copied().collect();
        if !lost.is_empty() {
            let names = lost.iter().map(|line| line.task.function()).unique().join(", ");
            self.heading(&format!("Not written yet: {names} ({})", plural(worth(&lost), "mark")), None);
        }
    }

    fn functions_not_called(&mut self) {
        let mut lines = self.lines.clone();
        lines.dedup_by_key(|line| &line.task.id);
        let mut structs = HashSet::new();
        for Line { task, verdict, .. } in lines {
            let (Some(required), Verdict::NotCalled { reason }) = (&task.prototype, verdict) else {
                continue;
            };
            match reason {
                NotCalled::Missing => {
                    self.heading(
                        &format!("{} is missing ({})", task.function(), plural(task.marks, "mark")),
                        None,
                    );
                    let lack = if self.student.included.is_empty() {
                        "Your file has no"
                    } else {
                        "None of your files has a"
                    };
                    self.say(&format!("{lack} function of that name. Check the spelling and the capital letters, and define it as:"));
                    self.add(Block::Gap);
                    self.add(Block::Code(vec![required.clone()]));
                }
                NotCalled::Mismatched { found, at } => {
                    self.heading(
                        &format!(
                            "{} has the wrong prototype ({})",
                            task.function(),
                            plural(task.marks, "mark")
                        ),
                        None,
                    );
                    self.add(Block::Code(vec![
                        format!("required  {required}"),
                        format!("yours     {found}"),
                    ]));
                    self.add(Block::Gap);
                    self.say(&format!("Its parameters or its return type ({}) are not the required ones, so it could not be called.", self.student.name_of(at).unwrap_or_default()));
                }
                NotCalled::OtherStruct { required } if structs.insert(required) => {
                    self.heading("Your struct is not the required one", None);
                    self.say(
                        "The functions that use it could not be called, and earn nothing. Define it as:",
                    );
                    self.add(Block::Gap);
                    self.add(Block::Code(vec![required.clone()]));
                }
                NotCalled::OtherGlobal { required } if structs.insert(required) => {
                    self.heading("Your global variable is not the required one", None);
                    self.say("The functions could not be called, and earn nothing. Define it as:");
                    self.add(Block::Gap);
                    self.add(Block::Code(vec![required.clone()]));
                }
                NotCalled::OtherGlobal { .. } | NotCalled::OtherStruct { .. } | NotCalled::Broken { .. } => {}
            }
        }
    }

    fn failures(&mut self) {
        let mut shown: Vec<_> = self
            .lines
            .iter()
            .filter_map(|line| match line.verdict {
                Verdict::Failed(failure) if failure.is_unwritten => None,
                Verdict::Failed(failure) if failure.same_as.is_none() => Some((*line, Some(&**failure))),
                Verdict::FailedHidden if !self.is_unwritten(line.task) => Some((*line, None)),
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
            if let Some(start) = failure.filter(|failure| {
                failure.defined_at.is_some() && failure.at.line.is_none() && failure.clues.is_empty()
            }) {
                let at = start.nearest_place();
                self.add(Block::Link {
                    line: self.student.listed_line(&at).unwrap_or(1),
                    place: self.student.name_of(&at).unwrap_or_default(),
                });
            }
            self.consequences(line);
            // The repro of a file that does not compile would not compile either.
            if failure.is_some() && self.student.errors.is_empty() {
                self.add(Block::Command(
                    format!("{} --repro {} > repro.c", self.command, line.rule.id),
                    &line.rule.id,
                ));
            }
        }
    }

    /// The first such rule of each function speaks for the rest.
    fn undecided(&mut self) {
        let mut said = HashSet::new();
        for line in self.lines.clone() {
            let Verdict::Undecided(failure) = line.verdict else { continue };
            if said.insert(&failure.summary) {
                self.rule_heading(line, ", not decided");
                if !failure.calls.is_empty() {
                    self.add(Block::Code(failure.calls.clone()));
                    self.add(Block::Gap);
                }
                self.say(&failure.summary);
                self.quote(&failure.at, failure.code.as_ref());
                self.say("No mark has been taken for this. If it stays so, your instructor will decide.");
            }
        }
    }

    fn failure(&mut self, line: Line, failure: &'a Failure) {
        if !line.task.sizes.is_empty() {
            self.say(&format!("This is right at {} and wrong at {}, so look for a fixed number, or rows and columns mixed up.", self.run.size, failure.size));
            self.add(Block::Gap);
        }
        self.add(Block::Code(failure.calls.clone()));
        self.add(Block::Gap);
        self.say(&failure.summary);
        self.quote(&failure.at, failure.code.as_ref());
        // What is about a quoted line follows it. Other clues come after what they explain.
        let (near, far) =
            failure.clues.split_at(if failure.at.line.is_some() { failure.clues.len() } else { 0 });
        self.clues(near);
        if !failure.evidence.is_empty() {
            self.add(Block::Gap);
            self.add(Block::Evidence(&failure.evidence));
        }
        if !far.is_empty() {
            self.add(Block::Gap);
            self.clues(far);
        }
        self.add(Block::Gap);
        if !failure.faulty_callees.is_empty() {
            self.say(&match &failure.faulty_callees[..] {
                [only] => {
                    format!("This function calls {only}, which has a mistake of its own. Fix that first.")
                }
                several => format!(
                    "This function calls others that have mistakes of their own. Fix them first: {}.",
                    several.join(", ")
                ),
            });
        }
        if !failure.hint.is_empty() {
            self.say(&format!("Hint: {}", failure.hint));
        }
    }

    fn clues(&mut self, clues: &'a [Remark]) {
        for clue in clues {
            self.say(&clue.message);
            self.quote(&clue.at, clue.code.as_ref());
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
            self.say(&format!("It fails at other sizes too, which costs marks in {}.", again.task.label()));
        }
    }

    fn is_first_loss(&self, line: &Line) -> bool {
        let first = self
            .lines
            .iter()
            .find(|other| other.rule.id == line.rule.id && !matches!(other.verdict, Verdict::Passed));
        first.is_some_and(|first| first.task.id == line.task.id)
    }

    /// A task that repeats others loses marks for mistakes that are shown under those.
    fn repeats(&mut self) {
        for task in self.run.tasks.iter().filter(|task| !task.sizes.is_empty()) {
            let lost = self.lines.iter().filter(|line| line.task.id == task.id && !line.rule.hidden);
            let lost = lost.filter(|line| {
                !matches!(line.verdict, Verdict::Passed | Verdict::Undecided(_) | Verdict::NotCompiled)
            });
            let ids = lost.map(|line| line.rule.id.as_str()).collect_vec();
            if !ids.is_empty() {
                let more = if ids.len() > SHOWN_NOTES {
                    format!(" and {} more", ids.len() - SHOWN_NOTES)
                } else {
                    String::new()
                };
                self.aside(&format!("Why \"{}\" loses marks", task.label()));
                self.say(&format!(
                    "It tries the earlier rules again, at {}. These do not hold there: {}{more}.",
                    task.sizes.join(", "),
                    ids.iter().take(SHOWN_NOTES).join(", ")
                ));
            }
        }
    }

    fn source_rules(&mut self) {
        for line in self.lines.clone() {
            let Verdict::FailedInSource { hint } = line.verdict else { continue };
            self.rule_heading(line, "");
            self.list(line.found.iter().collect(), "finding");
            if !hint.is_empty() {
                self.add(Block::Gap);
                self.say(&format!("Hint: {hint}"));
            }
        }
        let passed = self.lines.iter().filter(|line| matches!(line.verdict, Verdict::Passed));
        self.section("Judged leniently, on this evidence", passed.flat_map(|line| line.found).collect());
    }

    fn rule_heading(&mut self, line: Line<'a>, remark: &str) {
        let own = self.lines.iter().find(|own| own.rule.id == line.rule.id).map_or(line.task, |own| own.task);
        let again = if own.id == line.task.id {
            String::new()
        } else {
            format!(" ({})", line.task.title.to_lowercase())
        };
        let cost = format!("Rule {}, {}{remark}", line.rule.id, plural(worth(&[line]), "mark"));
        self.heading(&format!("{}{again}: {}", own.title, line.rule.title), Some(cost));
        if let Some(section) = self.sections.last_mut() {
            section.rule = Some((&line.task.id, &line.rule.id));
        }
    }

    fn section(&mut self, title: &str, notes: Vec<&'a Remark>) {
        if !notes.is_empty() {
            self.aside(title);
            self.list(notes, "note");
        }
    }

    fn list(&mut self, notes: Vec<&'a Remark>, noun: &str) {
        for note in notes.iter().take(SHOWN_NOTES) {
            self.add(Block::Point(note.plain_words().into()));
            self.quote(&note.at, note.code.as_ref());
            if note.explanation.is_some() {
                self.add(Block::Aside(note.message.clone()));
            }
        }
        if notes.len() > SHOWN_NOTES {
            self.more(notes.len() - SHOWN_NOTES, noun);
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
