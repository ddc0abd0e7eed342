//! Printed text as numbers, words and single signs.

use crate::domain::Leniency;

/// A run of blanks is a token too.
pub fn with_blanks(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        // In `3-4` it is a dash.
        let may_be_signed = !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        let run = |belongs: fn(&u8) -> bool| {
            Some(rest.iter().take_while(|byte| belongs(byte)).count()).filter(|count| *count > 0)
        };
        let length = number(rest, may_be_signed)
            .or_else(|| run(is_letter))
            .or_else(|| run(u8::is_ascii_whitespace))
            .unwrap_or(1);
        at += length;
        Some(&rest[..length])
    })
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    with_blanks(text).filter(|token| !token[0].is_ascii_whitespace())
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(text).filter(|token| is_letter(&token[0]))
}

/// In lower case, with every number alike.
pub fn shape(line: &[u8]) -> Vec<Vec<u8>> {
    tokens(line)
        .map(|token| if is_number(token) { b"0".into() } else { token.to_ascii_lowercase() })
        .collect()
}

/// The label and the text of a line such as `1. Add`, `[2] Quit` or `q) Quit`.
pub fn menu_entry(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii();
    let line = line.strip_prefix(b"[").or(line.strip_prefix(b"(")).unwrap_or(line);
    let (label, rest) = line.split_at(line.iter().position(|byte| !byte.is_ascii_alphanumeric())?);
    let (signs, text) = rest.split_at(rest.iter().position(is_letter)?);
    let is_label = matches!(label, [_] | [b'0'..=b'9', b'0'..=b'9']);
    (is_label && matches!(signs.trim_ascii(), [b'.' | b')' | b']' | b':' | b'-'])).then_some((label, text))
}

/// In any alphabet.
pub fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

pub fn is_number(token: &[u8]) -> bool {
    token.last().is_some_and(u8::is_ascii_digit)
}

/// The length of the number that starts here. Only one with a point has an exponent, as `1e5` may be hexadecimal.
fn number(text: &[u8], may_be_signed: bool) -> Option<usize> {
    let digits = |from: usize| {
        Some(from + text.get(from..)?.iter().take_while(|byte| byte.is_ascii_digit()).count())
            .filter(|end| *end > from)
    };
    let whole = digits(usize::from(may_be_signed && text[0] == b'-'))?;
    let Some(fraction) = digits(whole + 1).filter(|_| text[whole] == b'.') else { return Some(whole) };
    let exponent = matches!(text[fraction..], [b'e' | b'E', b'+' | b'-', ..]).then(|| digits(fraction + 2));
    Some(exponent.flatten().unwrap_or(fraction))
}

/// Whole numbers must be written alike, since `007` may be a code. Where either has a point, their values count.
pub fn are_alike(expected: &[u8], actual: &[u8], leniency: &Leniency) -> bool {
    let value = |token: &[u8]| str::from_utf8(token).ok().filter(|_| is_number(token))?.parse::<f64>().ok();
    let is_near = |(expected, actual): (f64, f64)| {
        (expected - actual).abs() <= leniency.tolerance.unwrap_or(0.0) * expected.abs().max(1.0)
    };
    // So many digits say more than an `f64` holds.
    let is_measurable =
        leniency.tolerance.is_some() || expected.len().min(actual.len()) <= f64::DIGITS as usize;
    expected == actual
        || is_measurable
            && (expected.contains(&b'.') || actual.contains(&b'.'))
            && value(expected).zip(value(actual)).is_some_and(is_near)
}
