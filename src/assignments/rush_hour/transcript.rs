//! Reads what a program printed, in whatever words it chose.

use std::ops::Range;

use super::engine::SIDE;
use crate::domain::{Observation, lines};

/// A stretch of output, round the last board in it.
#[derive(Clone, Copy, Default)]
pub struct Screen<'a> {
    pub whole: &'a [u8],
    /// Empty if there is no board, and then everything comes `after`.
    pub board: &'a [u8],
    pub before: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Screen<'a> {
    pub fn of(whole: &'a [u8]) -> Self {
        let board = last_board(whole).unwrap_or(0..0);
        Self { whole, before: &whole[..board.start], after: &whole[board.end..], board: &whole[board] }
    }

    /// What was printed in answer to some typed lines, counted from 0. `None` if they were never read.
    pub fn answering(seen: &'a Observation, lines: Range<usize>) -> Option<Self> {
        let output = &seen.output.start;
        let start = *seen.asked_at.get(lines.start)? as usize;
        let end = seen.asked_at.get(lines.end).map_or(output.len(), |end| *end as usize);
        Some(Self::of(output.get(start..end.min(output.len())).unwrap_or_default()))
    }

    pub fn rows(&self) -> Vec<String> {
        let tiles: Vec<_> = self.board.iter().filter(|byte| !byte.is_ascii_whitespace()).copied().collect();
        tiles
            .chunks(SIDE)
            .map(|row| {
                row.iter().map(|byte| if byte.is_ascii_graphic() { char::from(*byte) } else { '?' }).collect()
            })
            .collect()
    }

    /// Whether it has a word that a `usual` screen does not.
    pub fn says_more_than(&self, usual: &Screen) -> bool {
        let words = |screen: &Screen| -> Vec<Vec<u8>> {
            let all = [screen.before, screen.after]
                .into_iter()
                .flat_map(|text| text.split(u8::is_ascii_whitespace));
            all.filter(|word| !word.is_empty()).map(shape).collect()
        };
        let mut known = words(usual);
        words(self).iter().any(|word| {
            known.iter().position(|other| other == word).map(|at| known.swap_remove(at)).is_none()
        })
    }

    /// Its text, without the lines that a `usual` screen also starts with, above and below the board.
    pub fn beyond(&self, usual: &Screen) -> Vec<u8> {
        let rest = |own: &[u8], usual: &[u8], counts_steps: bool| {
            let mut own: Vec<_> = lines(own).collect();
            let shared =
                own.iter().zip(lines(usual)).take_while(|(own, usual)| shape(own) == shape(usual)).count();
            if let (0, true, Some(first), Some(usual)) =
                (shared, counts_steps, own.first_mut(), lines(usual).next())
            {
                *first = past_step_count(first, usual).unwrap_or(first);
            }
            own[shared..].join(&b'\n')
        };
        let counts_below = !usual.before.iter().any(u8::is_ascii_digit);
        [rest(self.before, usual.before, false), rest(self.after, usual.after, counts_below)]
            .join(&b'\n')
            .trim_ascii()
            .to_vec()
    }
}

/// A step line with no line end runs into whatever is printed next. This is what follows it.
fn past_step_count<'a>(line: &'a [u8], usual: &[u8]) -> Option<&'a [u8]> {
    let number = |text: &[u8]| {
        let start = text.iter().position(u8::is_ascii_digit)?;
        Some(start..start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count())
    };
    let (own, other) = (number(line)?, number(usual)?);
    let rest = if usual[other.end..].starts_with(&line[own.end..]) { &[] } else { &line[own.end..] };
    (line[..own.start] == usual[..other.start]).then_some(rest)
}

/// Text with every number made alike.
fn shape(text: &[u8]) -> Vec<u8> {
    let mut shape: Vec<_> =
        text.iter().map(|byte| if byte.is_ascii_digit() { b'0' } else { *byte }).collect();
    shape.dedup_by(|one, other| (*one, *other) == (b'0', b'0'));
    shape
}

/// Sixty-four characters, whatever blanks lie between them, with a border above and below.
fn last_board(text: &[u8]) -> Option<Range<usize>> {
    let places: Vec<_> = (0..text.len()).filter(|at| !text[*at].is_ascii_whitespace()).collect();
    let is_wall = |places: &[usize]| places.iter().all(|at| text[*at] == b'#');
    // A row of # that only decorates must not shift the frame, so the frame starts and ends with a tile inside.
    let is_board = |tiles: &&[usize]| {
        let inside = SIDE + 1..SIDE * (SIDE - 1) - 1;
        is_wall(&tiles[..inside.start])
            && is_wall(&tiles[inside.end..])
            && !is_wall(&tiles[inside.start..][..1])
            && !is_wall(&tiles[..inside.end][inside.end - 1..])
    };
    places.windows(SIDE * SIDE).rfind(is_board).map(|tiles| tiles[0]..tiles[tiles.len() - 1] + 1)
}

pub fn has_number(text: &[u8], number: i32) -> bool {
    let mut start = 0;
    text.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()).any(|run| {
        let is_negative = text[..start]
            .strip_suffix(b"-")
            .is_some_and(|before| before.last().is_none_or(|byte| b" :=".contains(byte)));
        start += run.len();
        !is_negative && run[0].is_ascii_digit() && String::from_utf8_lossy(run).parse() == Ok(number)
    })
}

/// `{steps}` in the wording stands for the total.
pub fn has_wording(text: &[u8], wording: &str, steps: i32) -> bool {
    String::from_utf8_lossy(text).contains(&filled(wording, steps))
}

pub fn filled(wording: &str, steps: i32) -> String {
    wording.trim().replace("{steps}", &steps.to_string())
}
