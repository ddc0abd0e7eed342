//! The model supplies the answers, so it must agree with those that came with a course's tests.

use anyhow::{Result, ensure};
use itertools::Itertools;
use similar::TextDiff;

use super::answer::Answer;
use crate::{
    compare::says_the_same,
    domain::{Leniency, printable_code},
    rubric::{Part, Test},
};

const SHOWN_LINES: usize = 20;
const SHOWN_CHARS: usize = 200;

pub fn check(test: &Test, answer: &Answer, leniency: &Leniency) -> Result<()> {
    let status = answer.status().to_string();
    for (part, path, expected) in &test.expected {
        let actual = match part {
            Part::Errors => &answer.effects.errors,
            Part::Status => status.as_bytes(),
            _ => &answer.output,
        };
        ensure!(
            says_the_same(expected, actual, leniency),
            "the model solution disagrees with {path}. Lines with - are that file's, and lines with + are the model's.\n\n{}\n\nCorrect one of them.",
            difference(expected, actual)
        );
    }
    Ok(())
}

/// From just before the first line that differs.
fn difference(expected: &[u8], actual: &[u8]) -> String {
    let texts = [expected, actual].map(String::from_utf8_lossy);
    let [expected, actual] =
        texts.each_ref().map(|text| text.trim_end().lines().map(str::trim_end).collect_vec());
    let from = expected.iter().zip(&actual).take_while(|(one, other)| one == other).count().saturating_sub(2);
    let [expected, actual] =
        [&expected, &actual].map(|lines| &lines[from..lines.len().min(from + SHOWN_LINES)]);
    let difference = TextDiff::from_slices(expected, actual);
    let line = |change: similar::Change<&str>| {
        format!(
            "    {} {}",
            change.tag(),
            printable_code(&change.value().chars().take(SHOWN_CHARS).collect::<String>())
        )
    };
    format!(
        "    from line {}:\n{}",
        from + 1,
        difference.iter_all_changes().take(SHOWN_LINES).map(line).join("\n")
    )
}
