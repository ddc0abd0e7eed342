//! A first draft of an assignment about a whole program, from the course's tests alone.

use std::sync::Arc;

use alphanumeric_sort::compare_str;
use itertools::Itertools;

use super::{MARKS_A_TASK, template::heading};
use crate::{
    assignments::custom::{Custom, answer::Answer, manner::Habit},
    compare::without_prompts,
    domain::{MAIN, Marks},
    source::Source,
};

const HEAD: &str = include_str!("../../../../templates/program.yaml");
/// A rule holds or fails as a whole, so more groups give finer marks and a longer file.
const MAX_GROUPS: usize = 5;
const LAYOUT_SHARE: f64 = 0.2;
const LEAKS_SHARE: f64 = 0.1;

/// Tests that follow one another in the order of their names.
type Group<'a> = Vec<(&'a str, &'a Answer)>;

pub struct ProgramDraft<'a> {
    pub title: &'a str,
    /// The lines that name the assignment's files.
    pub files: &'a str,
    pub model: &'a Source,
}

impl ProgramDraft<'_> {
    /// With one rule, which is enough to ask the model about every test.
    pub fn first_try(&self) -> String {
        self.rubric(&format!(
            "      - {{ id: all, title: all, marks: {MARKS_A_TASK}, tests: \"*\"{} }}\n",
            self.random(", ")
        ))
    }

    /// `asked` is the assignment that [`Self::first_try`] makes.
    pub fn finished(&self, asked: &Custom) -> String {
        let answered = asked
            .tests
            .iter()
            .filter_map(|(name, (_, answer))| Some((name.as_str(), Arc::as_ref(answer.get()?))));
        let groups = groups(answered.sorted_by(|one, other| compare_str(one.0, other.0)).collect());
        let has = |habit| asked.manners.iter().any(|manner| manner.has(habit));
        let those = |all: &[(Habit, &'static str)]| {
            all.iter().filter(|(habit, _)| has(*habit)).map(|(_, aspect)| *aspect).join(", ")
        };
        let answer = those(&[
            (Habit::Prints, "answer"),
            (Habit::WritesFiles, "files"),
            (Habit::PrintsErrors, "any-errors"),
            (Habit::Fails, "success"),
        ]);
        let layout = those(&[
            (Habit::Prints, "output-lines"),
            (Habit::PrintsErrors, "errors"),
            (Habit::Fails, "status"),
        ]);
        // Rounded so that the groups add up to the whole.
        let part = |share: f64, number: usize| {
            let up_to = |count: usize| {
                f64::from(Marks::nearest(share * (MARKS_A_TASK * count) as f64 / groups.len() as f64))
            };
            Marks::nearest(up_to(number) - up_to(number - 1))
        };
        let for_layout = if layout.is_empty() { 0.0 } else { LAYOUT_SHARE };
        let is_tidy = |(_, answer): &(&str, &Answer)| !answer.effects.memory.leaks(0);
        let for_leaks = if self.model.calls(MAIN, "free") && groups.iter().flatten().any(is_tidy) {
            LEAKS_SHARE
        } else {
            0.0
        };
        let rules = groups.iter().zip(1..).map(|(group, number)| {
            let (first, last) = (group[0].0, group[group.len() - 1].0);
            let (tests, called) = match group.len() {
                1 => (first.into(), format!("test {first}")),
                2 => (format!("{first}..{last}"), format!("tests {first} and {last}")),
                _ if stem(first) == stem(last) => (format!("{first}..{last}"), format!("tests {first} to {last}")),
 count => (format!("{first}..{last}"), format!("{count} tests, such as {first}")),
            };
            let rule = |id: &str, title: String, marks, compare: &str| {
                let (title, tests) = (serde_json::Value::from(title), serde_json::Value::from(&*tests));
                format!("      - id: {id}-{number}\n        title: {title}\n        marks: {marks}\n        tests: {tests}\n        compare: [{compare}]{}\n", self.random("\n        "))
            };
            let right = rule("answer", format!("the answer is right in {called}"), part(1.0 - for_layout - for_leaks, number), &answer);
            let laid_out = rule("layout", format!("every detail is as asked in {called}"), part(for_layout, number), &layout) + &format!("        requires: [answer-{number}]\n");
            right + if layout.is_empty() { "" } else { &laid_out }
        });
        let leaks = (for_leaks > 0.0).then(|| {
            format!(
                "      - id: leaks\n        title: it frees the memory that it allocates\n        marks: {}\n        tests: \"*\"\n        compare: [leaks]{}\n        requires: [{}]\n",
                Marks::nearest(for_leaks * MARKS_A_TASK as f64),
                self.random("\n        "),
                (1..=groups.len()).map(|number| format!("answer-{number}")).join(", ")
            )
        });
        self.rubric(&rules.chain(leaks).collect::<String>())
    }

    /// Whether the model does anything that can be compared.
    pub fn shows_its_work(asked: &Custom) -> bool {
        asked.manners.iter().any(|manner| !manner.habits().is_empty())
    }

    /// Students seed from the clock in many ways, and all must get the model's numbers.
    fn random(&self, before: &str) -> String {
        let calls = |names: [&str; 2]| names.iter().any(|name| self.model.calls(MAIN, name));
        if calls(["rand", "random"]) && calls(["time", "getpid"]) {
            format!("{before}random: []")
        } else {
            String::new()
        }
    }

    fn rubric(&self, rules: &str) -> String {
        HEAD.replace("@FILES@\n", self.files)
            .replace("@MARKS@", &MARKS_A_TASK.to_string())
            .replace("@TITLE@", &format!("{:?}", self.title))
            + rules
    }
}

/// For the model's file that has `main`. It gives away only the includes.
pub fn template(title: &str, source: &Source) -> String {
    let includes = source.includes().map(|each| {
        if each.is_quoted() {
            format!("#include \"{}\"\n", each.name)
        } else {
            format!("#include <{}>\n", each.name)
        }
    });
    let has_arguments = source.function(MAIN).is_some_and(|main| source.parameters(main).len() > 1);
    let (parameters, unused) = if has_arguments {
        ("int argc, char *argv[]", "    (void)argc;\n    (void)argv;\n")
    } else {
        ("void", "")
    };
    format!(
        "{}{}\nint main({parameters})\n{{\n{unused}    return 0;\n}}\n",
        heading(title),
        includes.collect::<String>()
    )
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| !c.is_alphabetic())
}

/// By what their names start with, as in `empty1` and `large2`, or else in equal runs.
fn groups(tests: Group) -> Vec<Group> {
    let mut groups = tests.chunk_by(|one, other| stem(one.0) == stem(other.0)).map(Vec::from).collect_vec();
    if !(2..=MAX_GROUPS).contains(&groups.len()) {
        let count = tests.len().min(MAX_GROUPS);
        groups = (0..count)
            .map(|nth| tests[nth * tests.len() / count..(nth + 1) * tests.len() / count].into())
            .collect();
    }
    // A program that always does the same must earn nothing, so each group needs two different answers.
    let result = |answer: &Answer| {
        (
            without_prompts(&answer.output, &answer.effects.prompts).trim_ascii().to_vec(),
            answer.status(),
            answer.effects.files.clone(),
        )
    };
    while let Some(at) = groups
        .iter()
        .position(|group| group.iter().map(|(_, answer)| result(answer)).all_equal())
        .filter(|_| groups.len() > 1)
    {
        let first = at.min(groups.len() - 2);
        let next = groups.remove(first + 1);
        groups[first].extend(next);
    }
    groups
}
