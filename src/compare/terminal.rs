//! A run as a terminal would show it, with each line of input where the program asked for it.

use super::wrong_text::common_start;
use crate::domain::{Evidence, Observation, Shown, shown_lines};

const SHOWN_LINES: usize = 18;
/// Of those, how many may follow the line where it goes wrong.
const SHOWN_AFTER: usize = 5;

/// Of a long run, it has the part that leads to the first difference from `expected`. `None` if it read nothing.
pub fn terminal(input: &[u8], expected: &[u8], seen: &Observation) -> Option<Evidence> {
    let lines_of = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n');
    let (output, mut shown_up_to) = (&seen.output.start[..], 0);
    // Each part says whether it was typed.
    let mut parts = Vec::new();
    for (typed, at) in lines_of(input).zip(&seen.asked_at) {
        let at = (*at as usize).clamp(shown_up_to, output.len());
        parts.extend(lines_of(&output[shown_up_to..at]).map(|part| (part, false)).chain([(typed, true)]));
        shown_up_to = at;
    }
    parts.first()?;
    parts.extend(lines_of(&output[shown_up_to..]).map(|part| (part, false)));
    let lines: Vec<_> =
        parts.split_inclusive(|(part, is_typed)| *is_typed || part.ends_with(b"\n")).collect();
    let show = |line: &&[(&[u8], bool)]| {
        let part = |(part, is_typed): &(&[u8], bool)| {
            let text = shown_lines(part).concat().trim_end_matches('\n').to_owned();
            if *is_typed { Shown::Typed(text) } else { Shown::Printed(text) }
        };
        line.iter().map(part).collect()
    };
    let mut right_bytes = common_start(expected, output);
    let goes_wrong = lines.iter().position(|line| {
        let printed: usize = line.iter().filter(|(_, is_typed)| !is_typed).map(|(part, _)| part.len()).sum();
        right_bytes.checked_sub(printed).map(|left| right_bytes = left).is_none()
    });
    let end = goes_wrong
        .filter(|_| seen.stop.is_none() || seen.is_unfinished())
        .map_or(lines.len(), |at| (at + 1 + SHOWN_AFTER).max(SHOWN_LINES).min(lines.len()));
    let start = end.saturating_sub(SHOWN_LINES);
    let cut = |count: usize| (count > 0).then(|| vec![Shown::Remark(format!("[lines cut: {count}]"))]);
    let shown = cut(start)
        .into_iter()
        .chain(lines[start..end].iter().map(show))
        .chain(cut(lines.len() - end))
        .collect();
    Some(Evidence::Terminal { lines: shown })
}
