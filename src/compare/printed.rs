//! Whether two outputs say the same.

use std::{borrow::Cow, cmp::Reverse};

use itertools::Itertools;

use super::{
    prompts::{self, Labels},
    tokens::{are_alike, menu_entry, tokens, with_blanks},
};
use crate::domain::{Care, Leniency, Observation, Text, lines as rows};

/// `actual` is what the text's channel got.
pub fn accepts(wanted: &Text, care: Care, actual: &[u8], seen: &Observation) -> bool {
    let Text { expected, leniency, .. } = wanted;
    if **expected == *actual {
        return true;
    } else if care != Care::Answer {
        return reads_alike(care, expected, actual, leniency);
    }
    let answer = prompts::without(expected, &wanted.prompts);
    let care = if wanted.answers.is_spacing || is_drawing(&answer) { Care::Lines } else { Care::Answer };
    let is_alike = |expected: &[u8], actual: &[u8]| {
        let [expected, actual] = [expected, actual].map(from_first_row);
        reads_alike(care, expected, actual, leniency)
            || care == Care::Answer
                && !wanted.answers.reads_sentences
                && reads_alike(care, &without_fine_points(expected), &without_fine_points(actual), leniency)
    };
    is_alike(expected, actual)
        || own_answers(wanted, actual, seen).any(|own| is_alike(&answer, &own) || is_alike(expected, &own))
}

/// The actual output without its prompts, in each way of reading it.
fn own_answers<'a>(
    wanted: &Text,
    actual: &'a [u8],
    seen: &Observation,
) -> impl Iterator<Item = Cow<'a, [u8]>> {
    [Labels::Ask, Labels::StartAnswers]
        .into_iter()
        .map(move |labels| prompts::without(actual, &prompts::of_submission(seen, wanted, labels)))
}

/// Without a full stop that ends a line, and with `1) Add` as `1. Add`.
fn without_fine_points(text: &[u8]) -> Vec<u8> {
    let shortened = rows(text).map(|row| match row {
        [.., before, b'.' | b'!'] if before.is_ascii_alphanumeric() => &row[..row.len() - 1],
        _ => row,
    });
    let plain = |row| menu_entry(row).map_or(row.to_vec(), |(label, text)| [label, b". ", text].concat());
    shortened.map(plain).collect_vec().join(&b'\n')
}

/// Line by line, as a rule does by default.
pub fn says_the_same(expected: &[u8], actual: &[u8], leniency: &Leniency) -> bool {
    reads_alike(Care::Lines, expected, actual, leniency)
}

/// The expected output and the actual one, each without its prompts. Of two readings, it is the one that is right for longer.
pub fn answers<'a>(wanted: &'a Text, actual: &'a [u8], seen: &Observation) -> [Cow<'a, [u8]>; 2] {
    let answer = prompts::without(&wanted.expected, &wanted.prompts);
    let agreement = |own: &Cow<[u8]>| {
        Reverse(tokens(&answer).zip(tokens(own)).take_while(|(one, other)| one == other).count())
    };
    let own = own_answers(wanted, actual, seen).min_by_key(agreement).unwrap_or_default();
    [answer, own]
}

fn from_first_row(text: &[u8]) -> &[u8] {
    let blanks = &text[..text.len() - text.trim_ascii_start().len()];
    &text[blanks.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1)..]
}

/// Most of its lines have neither a letter nor a digit, so where each sign lies is the answer.
fn is_drawing(text: &[u8]) -> bool {
    let is_drawn = |row: &&[u8]| !String::from_utf8_lossy(row).contains(char::is_alphanumeric);
    2 * rows(text).filter(is_drawn).count() > rows(text).count()
}

/// The text as it is compared.
pub fn prepared<'a>(text: &'a [u8], leniency: &Leniency) -> Cow<'a, [u8]> {
    let mut text = Cow::Borrowed(text);
    if let Some(pattern) = &leniency.ignored {
        text = pattern.replace_all(&String::from_utf8_lossy(&text), "").as_bytes().to_vec().into();
    }
    if leniency.any_case {
        text = str::from_utf8(&text)
            .map_or_else(|_| text.to_ascii_lowercase(), |text| text.to_lowercase().into())
            .into();
    }
    if leniency.any_order {
        let lines = text.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        text = lines.sorted_by(|one, other| tokens(one).cmp(tokens(other))).collect_vec().join(&b'\n').into();
    }
    text
}

fn reads_alike(care: Care, expected: &[u8], actual: &[u8], leniency: &Leniency) -> bool {
    fn pairwise<'a>(
        one: impl Iterator<Item = &'a [u8]>,
        other: impl Iterator<Item = &'a [u8]>,
        holds: impl Fn(&[u8], &[u8]) -> bool,
    ) -> bool {
        one.zip_longest(other).all(|pair| pair.both().is_some_and(|(one, other)| holds(one, other)))
    }
    let (expected, actual) = (&*prepared(expected, leniency), &*prepared(actual, leniency));
    let lines = |text| <[u8]>::trim_ascii_end(text).split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let same_token = |one: &[u8], other: &[u8]| are_alike(one, other, leniency);
    let same_part = |one: &[u8], other: &[u8]| {
        is_alike(one, other)
            || leniency.tolerance.is_some() && pairwise(with_blanks(one), with_blanks(other), same_token)
    };
    let same_lines = || pairwise(lines(expected), lines(actual), same_part);
    match care {
        Care::Bytes => expected == actual,
        Care::Lines => same_lines(),
        Care::Words => pairwise(words(expected), words(actual), same_part) || same_lines(),
        Care::Answer => pairwise(tokens(expected), tokens(actual), same_token) || same_lines(),
        Care::Something => expected.trim_ascii().is_empty() || !actual.trim_ascii().is_empty(),
        Care::Rows => rows(expected).eq(rows(actual)),
        Care::RowEdges => actual
            .split_inclusive(|byte| *byte == b'\n')
            .all(|line| line.len() > 1 && line.strip_suffix(b"\n") == Some(line.trim_ascii())),
    }
}

/// `-0.00` is `0.00`. Its sign takes the place of a blank in a column, so those beside it may differ.
fn is_alike(one: &[u8], other: &[u8]) -> bool {
    one == other || {
        let ((one, first), (other, second)) = (without_signs_of_zero(one), without_signs_of_zero(other));
        (first || second) && one == other
    }
}

/// The text without the sign of any zero or NaN and the blanks round it, and whether it had a negative one.
fn without_signs_of_zero(text: &[u8]) -> (Vec<u8>, bool) {
    let (mut kept, mut rest, mut has_negative) = (Vec::new(), text, false);
    while let Some(first) = rest.first() {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        let is_nan = rest.get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"nan"));
        let (part, after) = rest.split_at(if is_nan { 3 } else { digits.max(1) });
        let is_zero = is_nan || *first == b'0' && part.iter().all(|byte| matches!(byte, b'0' | b'.'));
        // In `3-0` it is a dash.
        let is_dash = digits == 1 && matches!(kept[..], [.., b'0'..=b'9', b'-']);
        rest = after;
        if is_zero && !is_dash {
            has_negative |= kept.pop_if(|sign| matches!(sign, b'-' | b'+')) == Some(b'-');
            kept.truncate(kept.trim_ascii_end().len());
            kept.push(b' ');
            rest = after.trim_ascii_start();
        }
        kept.extend(part);
    }
    (kept, has_negative)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(care: Care, expected: &[u8], actual: &[u8]) -> bool {
        reads_alike(care, expected, actual, &Leniency::default())
    }

    #[test]
    fn a_zero_is_the_same_with_either_sign() {
        for (one, other) in [
            ("x = -0.00\n", "x = 0.00"),
            ("x=-0.0i", "x= 0.0i"),
            ("|-0 |", "|0  |"),
            ("1.0-0.0i", "1.0+0.0i"),
            ("-nan", "nan"),
        ] {
            for care in [Care::Lines, Care::Words] {
                assert!(
                    accepts(care, one.as_bytes(), other.as_bytes())
                        && accepts(care, other.as_bytes(), one.as_bytes()),
                    "{one}"
                );
            }
            assert!(!accepts(Care::Bytes, one.as_bytes(), other.as_bytes()));
        }
        for (one, other) in [
            ("-0.01", "0.01"),
            ("3-0", "30"),
            ("3-0", "3 0"),
            ("-0.0", "0.00"),
            ("-10", "10"),
            ("a  0", "a 0"),
        ] {
            assert!(!accepts(Care::Lines, one.as_bytes(), other.as_bytes()), "{one}");
        }
    }

    #[test]
    fn lines_forgive_only_blanks_at_an_end() {
        assert!(accepts(Care::Lines, b" #\n##\n", b" # \r\n##\t\n\n"));
        for other in ["#\n##\n", " # ##\n", "\n #\n##\n", " #\n\n##\n"] {
            assert!(
                !accepts(Care::Lines, b" #\n##\n", other.as_bytes())
                    && accepts(Care::Words, b" #\n##\n", other.as_bytes())
            );
        }
    }
}
