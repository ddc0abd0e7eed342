//! Whether two outputs say the same.

use itertools::Itertools;

use crate::domain::{Care, lines as rows};

pub fn accepts(care: Care, expected: &[u8], actual: &[u8]) -> bool {
    let lines = |text| <[u8]>::trim_ascii_end(text).split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let are_alike =
        |pair: itertools::EitherOrBoth<_>| pair.both().is_some_and(|(one, other)| is_alike(one, other));
    match care {
        _ if expected == actual => true,
        Care::Bytes => false,
        Care::Lines => lines(expected).zip_longest(lines(actual)).all(are_alike),
        Care::Words => {
            words(expected).zip_longest(words(actual)).all(are_alike)
                || accepts(Care::Lines, expected, actual)
        }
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
