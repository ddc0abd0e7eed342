//! Says where printed or written text goes wrong.

use itertools::{EitherOrBoth, Itertools};

use super::{
    Contents, contents,
    printed::{accepts, answers, prepared},
    tokens::{are_alike, tokens},
};
use crate::domain::{
    Care, Channel, Check, Evidence, Finding, Observation, Text, Trial, is_binary, printable, printable_bytes,
    shown_lines,
};

const SHOWN_LINES: usize = 30;
const QUOTED_BYTES: usize = 40;
/// A table shows this much of a line.
const VISIBLE_BYTES: usize = 72;

pub fn explain(wanted: &Text, trial: &Trial, seen: &Observation) -> Finding {
    let (found, expected) = (contents(&wanted.channel, trial, seen), &*wanted.expected);
    let actual = start_of(found.as_ref());
    let is_whole = found.as_ref().is_some_and(|found| found.whole().is_some());
    let would_do = |care| is_whole && accepts(wanted, care, actual, seen);
    let summary = match &wanted.channel {
        Channel::File(name) if found.is_none() => format!("It should leave a file called {}, and did not.", printable(name)),
        Channel::File(name) if is_binary(expected) => return wrong_bytes(&printable(name), expected, actual),
        Channel::File(name) if trial.plan.world.file(name) == Some(&wanted.expected) => format!("It changed {}, which should stay as it was.", printable(name)),
        Channel::File(name) => format!("It left the wrong contents in {}.", printable(name)),
        Channel::Errors if actual.trim_ascii().is_empty() => "It should print a message on standard error, with fprintf(stderr, ...), and printed none there.".into(),
        Channel::Errors if expected.is_empty() => "It should print nothing on standard error here.".into(),
        Channel::Errors => "It printed something else on standard error.".into(),
        Channel::Output if !is_whole => "It printed far more than it should.".into(),
        Channel::Output if wanted.care == Care::Answer => return wrong_answer(wanted, actual, seen),
        Channel::Output if would_do(Care::Words) => "It printed the right words, with the wrong spaces or line ends.".into(),
        Channel::Output if seen.read_input && would_do(Care::Answer) => "The answer is right, but it is not laid out as asked: compare the prompts, the spaces, the line ends and how numbers are written.".into(),
        Channel::Output => "It printed something else.".into(),
    };
    Finding {
        summary: summary + &far_along(expected, actual),
        evidence: vec![beside(&wanted.channel, expected, actual)],
    }
}

pub fn unmatched(channel: &Channel, pattern: &str, trial: &Trial, seen: &Observation) -> Finding {
    let place = if *channel == Channel::Errors { " on standard error" } else { "" };
    let summary =
        format!("What it prints{place} should match the pattern {}, and does not.", printable(pattern));
    Finding {
        summary,
        evidence: vec![beside(channel, &[], start_of(contents(channel, trial, seen).as_ref()))],
    }
}

fn start_of<'a>(found: Option<&Contents<'a>>) -> &'a [u8] {
    match found {
        Some(Contents::Observed(output)) => &output.start,
        Some(Contents::Untouched(bytes)) => bytes,
        None => &[],
    }
}

/// The first word or number of an answer that is wrong, after the one that belongs there.
pub fn wrong_word(check: &Check, seen: &Observation) -> Option<[Vec<u8>; 2]> {
    let Check::Prints(wanted) = check else { return None };
    let actual =
        seen.output.whole().filter(|_| wanted.channel == Channel::Output && wanted.care == Care::Answer)?;
    let [expected, actual] =
        answers(wanted, &actual, seen).map(|text| prepared(&text, &wanted.leniency).into_owned());
    Some(<[_; 2]>::from(first_difference(wanted, &expected, &actual)?.both()?).map(Vec::from))
}

fn first_difference<'a>(
    wanted: &Text,
    expected: &'a [u8],
    actual: &'a [u8],
) -> Option<EitherOrBoth<&'a [u8]>> {
    let mut pairs = tokens(expected).zip_longest(tokens(actual));
    pairs.find(|pair| pair.both().is_none_or(|(one, other)| !are_alike(one, other, &wanted.leniency)))
}

/// The prompts are left out, so that the difference that counts stands out.
fn wrong_answer(wanted: &Text, actual: &[u8], seen: &Observation) -> Finding {
    let [answer, own] = answers(wanted, actual, seen);
    let [expected, actual] = [&answer, &own].map(|text| prepared(text, &wanted.leniency));
    let summary = match first_difference(wanted, &expected, &actual) {
        _ if actual.trim_ascii().is_empty() => "It printed no answer.".into(),
        Some(EitherOrBoth::Both(one, other)) => {
            format!("It printed {} where {} belongs.", quote(other), quote(one))
        }
        Some(EitherOrBoth::Left(missing)) => {
            format!("Its answer stops short: {} should come next.", quote(missing))
        }
        Some(EitherOrBoth::Right(extra)) if expected.trim_ascii().is_empty() => {
            format!("It should print no answer here, but it printed {}.", quote(extra))
        }
        Some(EitherOrBoth::Right(extra)) => {
            format!("After the right answer it printed more, starting with {}.", quote(extra))
        }
        None => "The spaces and line ends are part of the answer here, and they differ.".into(),
    };
    let evidence = match beside(&Channel::Output, &answer, &own) {
        Evidence::Text { expected, actual } if own.len() < seen.output.start.len() => {
            Evidence::Written { name: "without prompts".into(), expected, actual }
        }
        plain => plain,
    };
    Finding { summary, evidence: vec![evidence] }
}

fn wrong_bytes(name: &str, expected: &[u8], actual: &[u8]) -> Finding {
    let at = common_start(expected, actual);
    let hex = |bytes: &[u8]| bytes[at..].iter().take(8).map(|byte| format!("{byte:02X}")).join(" ");
    let value = |name: String, show: &dyn Fn(&[u8]) -> String| Evidence::Value {
        name,
        expected: show(expected),
        actual: show(actual),
    };
    Finding {
        summary: format!("It left the wrong contents in {name}. The first {at} bytes are right."),
        evidence: vec![
            value("size in bytes".into(), &|bytes| bytes.len().to_string()),
            value(format!("from byte {at}"), &hex),
        ],
    }
}

pub fn common_start(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

fn quote(text: &[u8]) -> String {
    format!("`{}`", printable_bytes(&text[..text.len().min(QUOTED_BYTES)]))
}

/// A sentence, with a space before it, if the first difference lies beyond what a table shows of its line.
fn far_along(expected: &[u8], actual: &[u8]) -> String {
    let at = common_start(expected, actual);
    let (line, column) = (
        memchr::memchr_iter(b'\n', &expected[..at]).count() + 1,
        expected[..at].iter().rev().take_while(|byte| **byte != b'\n').count(),
    );
    if column < VISIBLE_BYTES {
        return String::new();
    }
    let [expected, actual] = [expected, actual].map(|text| quote(&text[at - QUOTED_BYTES / 4..]));
    format!(" At character {} of line {line} it has {actual} in place of {expected}.", column + 1)
}

/// The lines round the first difference.
fn beside(channel: &Channel, expected: &[u8], actual: &[u8]) -> Evidence {
    let lines = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n');
    let same = lines(expected)
        .zip(lines(actual))
        .take_while(|(one, other)| one.trim_ascii_end() == other.trim_ascii_end())
        .count();
    let window = |text| {
        lines(text)
            .skip(same.saturating_sub(SHOWN_LINES / 2))
            .take(SHOWN_LINES)
            .flat_map(shown_lines)
            .collect()
    };
    let (expected, actual) = (window(expected), window(actual));
    match channel {
        Channel::Output => Evidence::Text { expected, actual },
        Channel::Errors => Evidence::Written { name: "standard error".into(), expected, actual },
        Channel::File(name) => Evidence::Written { name: printable(name), expected, actual },
    }
}
