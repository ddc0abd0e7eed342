//! A report with one entry for each rule, as CI systems and Gradescope want it.

use anyhow::Result;
use askama::Template;
use serde_json::{Value, json};

use super::{
    ink::Ink,
    story::Story,
    text::{section, text},
};
use crate::{
    domain::{Marks, printable},
    results::{RuleScheme, Run, Student, TaskScheme, Verdict},
};

struct Entry<'a> {
    task: &'a TaskScheme,
    rule: &'a RuleScheme,
    /// A line, and then all that the report says of it.
    failure: Option<(String, String)>,
}

fn entries<'a>(run: &'a Run, student: &'a Student, story: &'a Story) -> impl Iterator<Item = Entry<'a>> {
    run.rules().zip(student.verdicts()).map(|((task, rule), found)| {
        let line = match &found.verdict {
            Verdict::Passed => return Entry { task, rule, failure: None },
            Verdict::Failed(failure) | Verdict::Undecided(failure) => failure.summary.clone(),
            Verdict::FailedInSource { .. } => "The source breaks this rule.".into(),
            Verdict::FailedAgain => "It fails at the main size too.".into(),
            Verdict::FailedHidden => "It fails on a hidden case.".into(),
            Verdict::Blocked { by } => format!("It only counts once {by} holds."),
            Verdict::NotCalled { .. } => {
                "The function is missing, does not compile or has the wrong prototype.".into()
            }
            Verdict::ByHand => "A person marks this.".into(),
            Verdict::NotCompiled => "The file does not compile.".into(),
        };
        let own = story.sections.iter().find(|section| section.rule == Some((&task.id, &rule.id)));
        let detail = own.map_or(printable(&line), |own| section(own, Ink::Plain).trim().into());
        Entry { task, rule, failure: Some((printable(&line), detail)) }
    })
}

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit {
    title: String,
    file: String,
    suites: Vec<(String, Vec<Case>)>,
}

struct Case {
    name: String,
    failure: Option<(String, String)>,
}

fn failures(cases: &[Case]) -> usize {
    cases.iter().filter(|case| case.failure.is_some()).count()
}

pub fn junit(run: &Run, student: &Student, story: &Story) -> Result<String> {
    let mut suites = Vec::<(String, Vec<Case>)>::new();
    if !student.errors.is_empty() {
        let failure = Some(("The file does not compile.".into(), text(story, Ink::Plain)));
        suites.push(("The file".into(), vec![Case { name: "it compiles".into(), failure }]));
    }
    for Entry { task, rule, failure } in entries(run, student, story) {
        let label = printable(&task.label());
        // GitLab drops a test whose name it has seen, and a repeated rule has its id twice.
        let case = Case { name: printable(&format!("{}/{}: {}", task.id, rule.id, rule.title)), failure };
        match suites.last_mut().filter(|(known, _)| *known == label) {
            Some((_, cases)) => cases.push(case),
            None => suites.push((label, vec![case])),
        }
    }
    let file = printable(student.file.as_deref().unwrap_or_default());
    Ok(Junit { title: printable(&run.title), file, suites }.render()? + "\n")
}

/// Gradescope's results.json. `student` is the student's own view.
pub fn gradescope(run: &Run, student: &Student, story: &Story) -> Value {
    let test = |Entry { task, rule, failure }: Entry| {
        let marks = task.marks.share(rule.marks, task.rules.iter().map(|rule| rule.marks).sum());
        json!({
            "name": printable(&format!("{}: {}", task.label(), rule.title)),
            "score": if failure.is_none() { marks } else { Marks::ZERO },
            "max_score": marks,
            "status": if failure.is_none() { "passed" } else { "failed" },
            "output": failure.map(|(_, detail)| detail).unwrap_or_default(),
            "visibility": if rule.hidden { "after_published" } else { "visible" },
        })
    };
    let general =
        story.sections.iter().filter(|section| section.rule.is_none()).map(|own| section(own, Ink::Plain));
    let output: String = story.remarks.iter().map(|remark| printable(remark) + "\n").chain(general).collect();
    if student.total.is_none() {
        // With no score, Gradescope shows that a person must mark it.
        return json!({ "output": text(story, Ink::Plain), "output_format": "text", "stdout_visibility": "hidden" });
    }
    json!({
        // It overrides the sum of the tests, whose shares of a task are rounded one by one.
        "score": student.total.unwrap_or_default(),
        "output": output.trim(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": entries(run, student, story).map(test).collect::<Vec<_>>(),
    })
}
